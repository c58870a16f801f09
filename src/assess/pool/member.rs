//! One symbol's part in a pool. It keeps the days and not their sums, which take far more room in a search.

use crate::{
    Result,
    assess::{
        periods::{periods_of, recent_start},
        tested::{Called, returns_sample},
    },
    engine::Tape,
    market::Money,
    score::{blocks::Blocks, controls::Controls, significance::Sample},
    settings::Setup,
};
use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Which of a symbol's days.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Subperiod {
    Whole,
    /// One of the periods of `--split`, by its number.
    Period(usize),
    /// The latest days of a symbol that ends in this year.
    Recent(i32),
}

/// A part, with its returns as a run over those days would test them.
#[derive(Serialize, Deserialize)]
pub struct Stretch {
    pub part: Subperiod,
    pub days: Range<usize>,
    values: Vec<f64>,
    is_centred: bool,
    unit: f64,
    controls: Controls,
}

/// What calls came to in one stretch.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Traded {
    pub trades: usize,
    pub net: Money,
    /// The net of the opposite calls. Only a search needs it.
    pub opposite_net: Money,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub rule: String,
    pub called: Called,
    /// One for each stretch.
    pub traded: Vec<Traded>,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    pub(super) hold: String,
    pub(super) dates: Vec<NaiveDate>,
    pub(super) stretches: Vec<Stretch>,
    pub(super) records: Vec<Record>,
}

impl Member {
    pub fn new(tape: &Tape, setup: &Setup) -> Self {
        Self::of(tape, setup, |tape| returns_sample(tape, &setup.tests))
    }

    /// `sample` gives the values that are tested on some of the days.
    pub fn of(tape: &Tape, setup: &Setup, sample: impl Fn(&Tape) -> Sample) -> Self {
        let dates = tape.dates();
        let mut parts = vec![
            (Subperiod::Whole, 0..dates.len()),
            (Subperiod::Recent(tape.last().date.year()), recent_start(&dates)..dates.len()),
        ];
        parts.extend((0..).map(Subperiod::Period).zip(periods_of(&dates, &setup.splits)));
        let stretch = |(part, days): (Subperiod, Range<usize>)| {
            let Sample { centred, is_centred, unit, controls, .. } = sample(&tape.slice(days.clone()));
            Stretch { part, days, values: centred, is_centred, unit, controls }
        };
        let stretches = parts.into_iter().filter(|(_, days)| !days.is_empty()).map(stretch).collect();
        Self { hold: tape.moves.hold.to_string(), dates, stretches, records: vec![] }
    }

    /// `trade` trades the calls afresh on some of the days.
    pub fn add(&mut self, rule: String, called: Called, trade: impl Fn(Range<usize>) -> Result<Traded>) -> Result<()> {
        let traded = self.stretches.iter().map(|stretch| trade(stretch.days.clone())).collect::<Result<_>>()?;
        self.records.push(Record { rule, called, traded });
        Ok(())
    }

    pub(super) fn sample(&self, stretch: &Stretch) -> Sample {
        let blocks = Blocks::fortnights(&self.dates[stretch.days.clone()]);
        let mut sample = Sample::of(&stretch.values, stretch.is_centred, blocks);
        sample.unit = stretch.unit;
        sample.controls = stretch.controls.clone();
        sample
    }
}
