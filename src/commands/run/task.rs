//! A run over any number of symbols.

use super::draft::RunDraft;
use crate::{
    Result,
    assess::{Judging, Pool},
    book::Calling,
    commands::{
        subject::Subject,
        task::{Maker, Task},
    },
    engine::Dates,
    load::Fingerprint,
    market::Money,
    result::{ListSummary, RunResult, Study},
    rule::Rule,
    settings::Settings,
    warning::Warning,
};

impl Task for Calling {
    type Draft = RunDraft;
    type Totals = Pool;

    fn new(settings: &Settings, own: Option<&str>, sources: &mut Vec<Fingerprint>) -> Result<Self> {
        Calling::new(settings, own, sources)
    }

    fn for_symbol(&self, symbol: &str) -> Result<Self> {
        Calling::for_symbol(self, symbol)
    }

    fn warnings(&self, studied: Option<&[String]>) -> Vec<Warning> {
        Calling::warnings(self, studied)
    }

    fn called_dates(&self) -> Dates {
        Calling::called_dates(self)
    }

    fn rules(&self) -> Result<Vec<Rule>> {
        Ok(Calling::rules(self).into_iter().cloned().collect())
    }

    fn evaluate(&self, subject: &Subject, maker: Option<&dyn Maker>) -> Result<RunDraft> {
        RunDraft::new(self, subject, maker)
    }

    fn gather(pool: &mut Pool, draft: &mut RunDraft) -> Result<()> {
        pool.join(std::mem::take(&mut draft.members))
    }

    fn summarise(&self, pool: Pool, study: &mut Study<RunResult>, judging: Judging) -> Result<ListSummary> {
        study.pooled = pool.of_run(judging)?;
        let total_net = Money::total(study.results.iter().map(|result| result.pnl.net))?;
        Ok(ListSummary { total_net: Some(total_net), ..ListSummary::default() })
    }
}
