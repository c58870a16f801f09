//! How much of its forecasts the following years delivered.

use super::{model::Model, past::Past, rule::Estimate};
use chrono::Datelike;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Errors may be dependent within so many calendar days, and among the symbols of a list.
const BLOCK_DAYS: i32 = 14;

/// Sums over days, in usual moves.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Delivery {
    /// The forecast times itself, and times the move.
    pub promised: f64,
    pub delivered: f64,
}

impl Delivery {
    fn add(&mut self, other: Self) {
        self.promised += other.promised;
        self.delivered += other.delivered;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub days: usize,
    pub by_year: BTreeMap<i32, Delivery>,
    by_block: BTreeMap<i32, Delivery>,
}

impl Record {
    /// Forecasts each year from those before it. `known_before` says how many days had ended when a day was entered.
    pub fn of(past: &Past, known_before: impl Fn(usize) -> usize) -> Self {
        let mut record = Self::default();
        for days in past.years() {
            let Some(model) = Model::fit(past, known_before(days.start)) else { continue };
            let days = &past.days[days];
            let forecasts: Vec<f64> = days.iter().map(|day| model.forecast(day.cells)).collect();
            // Centred forecasts earn nothing from the drift, in part of a year too.
            let mean = forecasts.iter().sum::<f64>() / days.len() as f64;
            for (day, forecast) in days.iter().zip(forecasts) {
                let own = Delivery { promised: (forecast - mean).powi(2), delivered: (forecast - mean) * day.moved };
                record.by_year.entry(day.date.year()).or_default().add(own);
                record.by_block.entry(day.date.num_days_from_ce() / BLOCK_DAYS).or_default().add(own);
            }
            record.days += days.len();
        }
        record
    }

    pub fn add(&mut self, other: &Self) {
        self.days += other.days;
        other.by_year.iter().for_each(|(year, own)| self.by_year.entry(*year).or_default().add(*own));
        other.by_block.iter().for_each(|(block, own)| self.by_block.entry(*block).or_default().add(*own));
    }

    /// What was delivered over what was promised. None under half a year, which gives no usable error.
    pub fn ratio(&self) -> Option<Estimate> {
        let mut total = Delivery::default();
        self.by_block.values().for_each(|block| total.add(*block));
        if self.by_block.len() < 13 || total.promised <= 0.0 {
            return None;
        }
        let mean = total.delivered / total.promised;
        let squares: f64 = self.by_block.values().map(|block| (block.delivered - mean * block.promised).powi(2)).sum();
        Some(Estimate { mean, error: squares.sqrt() / total.promised })
    }
}
