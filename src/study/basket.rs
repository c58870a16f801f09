//! The equal-weight basket of a list's symbols.

use super::{
    Evidence, Span,
    assess::Tested,
    job::{Job, Task},
};
use crate::{
    Result,
    calendar::{Calendar, Schedule},
    engine::{Hold, Tape, Window},
    market::{Bar, PriceSeries, rounded},
    progress::Progress,
    score::Bookmaker,
    strategy::Plan,
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// For each date, the sum of the symbols' returns and how many had one.
#[derive(Default)]
pub struct Basket(BTreeMap<NaiveDate, (f64, f64)>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BasketResult {
    pub scored: Span,
    pub bookmaker: Bookmaker,
    pub significance: Evidence,
}

impl Basket {
    /// One symbol's returns over its whole file, if the job is a rule on a list.
    pub fn of(job: &Job, series: &PriceSeries) -> Option<Self> {
        let Task::Run(calling) = &job.task else { return None };
        calling.plan.as_ref().filter(|plan| job.in_list && Plan::is_fixed(plan))?;
        let schedule = Schedule::default();
        let calendar = Calendar::of_file(&series.dates(), &schedule);
        let tape = Tape::new(series, &calendar, Window { from: None, to: None, ..job.setup.window }).ok()?;
        let returns = tape.scored().iter().map(|found| (tape.date(found), (found.total_return, 1.0)));
        Some(Self([(series.first().date, (0.0, 0.0))].into_iter().chain(returns).collect()))
    }

    pub fn join(&mut self, other: Self) {
        for (date, (sum, count)) in other.0 {
            let total = self.0.entry(date).or_default();
            *total = (total.0 + sum, total.1 + count);
        }
    }

    /// The job's rule, tested on each day's mean return.
    pub fn test(&self, job: &Job, progress: &Progress) -> Result<Option<BasketResult>> {
        let (Task::Run(calling), false) = (&job.task, self.0.is_empty()) else { return Ok(None) };
        // Each day gets a bar that opens at 1, so that no index has to be compounded.
        let bar = |(&date, &(sum, count)): (&NaiveDate, &(f64, f64))| {
            let close = rounded(1.0 + if count > 0.0 { sum / count } else { 0.0 })?;
            Ok(Bar { date, open: (count > 0.0).then_some(1.into()), close })
        };
        let series = PriceSeries::unadjusted(self.0.iter().map(bar).collect::<Result<_>>()?);
        let calendar = Calendar::of_file(&series.dates(), &job.setup.schedule);
        let tested = Tape::new(&series, &calendar, Window { hold: Hold::Day, ..job.setup.window }).and_then(|tape| {
            let Tested { bookmaker, evidence, .. } =
                Tested::new(&tape, &calling.record(&tape, job, None, progress)?.sides, &job.setup.tests, progress)?;
            Ok(BasketResult { scored: Span::whole(&tape), bookmaker, significance: evidence })
        });
        // A rule that needs each symbol's own schedule has no basket.
        progress.check().map(|()| tested.ok())
    }
}
