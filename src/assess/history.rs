//! Whether an edge lasted: each period of `--split`, and the latest days.

use super::assessment::Traded;
use crate::{
    result::PeriodResult,
    score::{
        significance::{Contrast, MIN_TRADES},
        verdict::Status,
    },
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    pub recent: Option<PeriodResult>,
    pub periods: Vec<PeriodResult>,
}

/// One record on some of its days.
#[derive(Clone, Copy)]
pub struct ScoredPeriod {
    pub result: PeriodResult,
    pub traded: Traded,
    pub contrast: Contrast,
    /// Its contrast on all the days before, if the period is a last one.
    pub earlier: Option<Contrast>,
}

/// Each record on one part of the days. One that has no day there is none.
pub type ScoredPart = Vec<Option<ScoredPeriod>>;

/// The history of so many `records`, from their `periods` in order and their `recent` days.
pub fn assemble(records: usize, periods: &[ScoredPart], recent: &ScoredPart, alpha: f64) -> Vec<History> {
    let with_status = |period: &ScoredPeriod| {
        let status = |earlier| Status::of(&earlier, &period.contrast, period.result.p, period.traded.net, alpha);
        PeriodResult { status: period.earlier.map(status), ..period.result }
    };
    let mut histories = vec![History::default(); records];
    for (record, history) in histories.iter_mut().enumerate() {
        let mut before: Option<Contrast> = None;
        for period in periods.iter().map(|part| part[record]) {
            if let Some(period) = period {
                let change = period.result.effect.and(before).and_then(|before| period.contrast.change_from(&before));
                history.periods.push(PeriodResult { change, ..with_status(&period) });
            }
            before = period.map(|period| period.contrast);
        }
        let recent = recent.get(record).copied().flatten();
        history.recent = recent.filter(|recent| recent.traded.trades >= MIN_TRADES).as_ref().map(with_status);
    }
    histories
}
