//! A market's days in usual moves, summed once for each year. No day's figures depend on a later one, after the first sixty.

use super::cells::{CELLS, Cells};
use crate::{
    calendar::TradingDay,
    market::{Fading, USUAL, known_sizes},
};
use chrono::{Datelike, NaiveDate};
use nalgebra::{DMatrix, DVector};
use std::{borrow::Cow, ops::Range};

/// In usual moves, either way.
const LARGEST_MOVE: f64 = 5.0;
const UNIT_HALF_LIFE: f64 = 250.0;

/// One day's return.
#[derive(Clone, Copy)]
pub struct Observed {
    pub day: TradingDay,
    pub change: f64,
    /// A position can stay open into it from the day before.
    pub joins: bool,
}

pub(super) struct Day {
    pub date: NaiveDate,
    pub cells: Cells,
    /// Its return in usual moves.
    pub moved: f64,
    /// What a usual move was worth as a return, once the day had ended.
    pub unit: f64,
    /// The place of its year.
    pub year: usize,
    pub joins: bool,
}

/// One calendar year, or its start. All is centred within it, so that drift is left out.
#[derive(Clone)]
pub(super) struct Year {
    pub number: i32,
    pub days: Range<usize>,
    pub mean_move: f64,
    /// The share of its days that each cell has.
    pub shares: DVector<f64>,
    /// The sums of each cell times each other, and of each cell times the move.
    pub products: DMatrix<f64>,
    pub earned: DVector<f64>,
}

pub struct Past {
    pub(super) days: Vec<Day>,
    years: Vec<Year>,
}

impl Past {
    pub fn new(observed: &[Observed]) -> Self {
        let sizes: Vec<f64> = observed.iter().map(|one| one.change.abs()).collect();
        let (recent, mut lately) = (known_sizes(&sizes), Fading::new(UNIT_HALF_LIFE));
        let mut past = Self { days: Vec::with_capacity(observed.len()), years: vec![] };
        for year in observed.chunk_by(|a, b| a.day.date().year() == b.day.date().year()) {
            let start = past.days.len();
            for (one, recent) in year.iter().zip(&recent[start..]) {
                let moved = if *recent > 0.0 { one.change / (USUAL * recent) } else { 0.0 };
                lately.add(one.change.abs());
                past.days.push(Day {
                    date: one.day.date(),
                    cells: Cells::of(&one.day),
                    moved: moved.clamp(-LARGEST_MOVE, LARGEST_MOVE),
                    unit: USUAL * lately.mean(),
                    year: past.years.len(),
                    joins: one.joins,
                });
            }
            past.years.push(past.summed(start..past.days.len()));
        }
        past
    }

    pub fn len(&self) -> usize {
        self.days.len()
    }

    /// The days of each calendar year.
    pub fn years(&self) -> impl Iterator<Item = Range<usize>> {
        self.years.iter().map(|year| year.days.clone())
    }

    /// The years of the days before `end`, of which there is one at least.
    pub(super) fn years_before(&self, end: usize) -> Vec<Cow<'_, Year>> {
        let mut years: Vec<_> = self.years[..=self.days[end - 1].year].iter().map(Cow::Borrowed).collect();
        if let Some(last) = years.last_mut().filter(|last| last.days.end > end) {
            *last = Cow::Owned(self.summed(last.days.start..end));
        }
        years
    }

    fn summed(&self, days: Range<usize>) -> Year {
        let (own, count) = (&self.days[days.clone()], days.len() as f64);
        let mean_move = own.iter().map(|day| day.moved).sum::<f64>() / count;
        let (mut products, mut earned) = (DMatrix::zeros(CELLS, CELLS), DVector::zeros(CELLS));
        for day in own {
            for cell in day.cells.numbers() {
                earned[cell] += day.moved - mean_move;
                day.cells.numbers().for_each(|other| products[(cell, other)] += 1.0);
            }
        }
        let shares: DVector<f64> = products.diagonal() / count;
        products.ger(-count, &shares, &shares, 1.0);
        Year { number: own[0].date.year(), days, mean_move, shares, products, earned }
    }
}
