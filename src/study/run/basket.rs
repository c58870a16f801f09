//! The equal-weight basket of a list's symbols.

use super::calling::Calling;
use crate::{
    Result,
    calendar::Calendar,
    engine::{Calls, Hold, Moves, Tape},
    market::{Instrument, Returns, rounded},
    progress::Progress,
    study::{
        evidence::{Backtest, Informedness, span},
        result::{BasketResult, Evidence},
        settings::{Against, Setup},
    },
};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Sum {
    total: f64,
    symbols: u32,
}

/// For each date, the sum of the symbols' returns and how many had one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Basket(BTreeMap<NaiveDate, Sum>);

impl Basket {
    /// One symbol's returns over its whole file.
    pub fn of(moves: &Moves) -> Self {
        let returns = moves.all.iter().map(|found| (found.date, Sum { total: moves.total_return(found), symbols: 1 }));
        Self([(moves.dates[0], Sum::default())].into_iter().chain(returns).collect())
    }

    pub fn join(&mut self, other: Self) {
        for (date, added) in other.0 {
            let sum = self.0.entry(date).or_default();
            sum.total += added.total;
            sum.symbols += added.symbols;
        }
    }

    fn instrument(&self) -> Option<Instrument> {
        let mean = |sum: &Sum| Some(rounded(1.0 + sum.total / f64::from(sum.symbols)).ok()? - Decimal::ONE);
        let dates: Vec<NaiveDate> = self.0.keys().copied().collect();
        let start = dates.first()?.pred_opt()?;
        Some(Instrument::Returns(Returns {
            listing: Default::default(),
            start,
            dates,
            values: self.0.values().map(mean).collect(),
            spreads: None,
        }))
    }

    /// The rule, tested on each day's mean return.
    pub fn test(&self, calling: &Calling, setup: &Setup, progress: &Progress) -> Result<Option<BasketResult>> {
        let Some(instrument) =
            self.instrument().filter(|_| setup.tests.against != Against::Hours && setup.given.is_none())
        else {
            return Ok(None);
        };
        let calendar = Calendar::of_file(instrument.dates(), &setup.schedule);
        let moves = Moves::new(&instrument, &calendar, Hold::CLOSE, setup.flat_band, &setup.knowledge);
        let tested = Tape::new(&moves, setup.period).and_then(|tape| {
            let record = calling.record(&tape, &setup.terms, None, progress)?;
            let returns = Backtest::of_run(Calls::of_record(&tape, &record), setup).test(progress)?.significance;
            let Informedness { bookmaker, significance } =
                Informedness::new(&tape, &record.sides, &setup.tests, progress)?;
            Ok(BasketResult {
                scored: span(&tape),
                bookmaker,
                significance: Evidence { returns, informedness: significance },
            })
        });
        // A rule that needs each symbol's own schedule has no basket.
        progress.check().map(|()| tested.ok())
    }
}
