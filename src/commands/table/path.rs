//! The mean return added up over the days around an event.

use crate::{
    bits::Bits,
    result::PathPoint,
    score::{blocks::Blocks, significance::quantile_95},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Returns {
    sum: f64,
    days: f64,
}

/// Each offset's returns by fortnight. Events on the same dates share their luck, and so count as one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Path(BTreeMap<i32, BTreeMap<i32, Returns>>);

impl Path {
    pub fn add_offset(&mut self, offset: i32, days: &Bits, returns: &[f64], fortnights: &Blocks) {
        let own = self.0.entry(offset).or_default();
        for day in days.ones() {
            let fortnight = fortnights.first_fortnight.unwrap_or(0) + fortnights.of_day[day] as i32;
            let total = own.entry(fortnight).or_default();
            total.sum += returns[day];
            total.days += 1.0;
        }
    }

    pub fn add(&mut self, other: &Self) {
        for (offset, fortnights) in &other.0 {
            for (fortnight, returns) in fortnights {
                let total = self.0.entry(*offset).or_default().entry(*fortnight).or_default();
                total.sum += returns.sum;
                total.days += returns.days;
            }
        }
    }

    /// By offset. There are none unless each offset has days in two fortnights, which a band takes.
    pub fn points(&self) -> BTreeMap<i32, PathPoint> {
        let count = self.0.values().map(BTreeMap::len).min().unwrap_or(0);
        let Some(quantile) = quantile_95(count.saturating_sub(1)) else { return BTreeMap::new() };
        // How far each fortnight's own luck has moved the path so far.
        let (mut so_far, mut luck, mut points) = (0.0, BTreeMap::<i32, f64>::new(), BTreeMap::new());
        for (&offset, fortnights) in &self.0 {
            let days: f64 = fortnights.values().map(|returns| returns.days).sum();
            let mean = fortnights.values().map(|returns| returns.sum).sum::<f64>() / days;
            for (fortnight, returns) in fortnights {
                *luck.entry(*fortnight).or_default() += (returns.sum - mean * returns.days) / days;
            }
            so_far += mean;
            let variance = luck.values().map(|own| own * own).sum::<f64>() * count as f64 / (count - 1) as f64;
            points.insert(offset, PathPoint(offset, so_far, quantile * variance.sqrt()));
        }
        points
    }
}
