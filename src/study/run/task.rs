//! A run over any number of symbols.

use super::{calling::Calling, draft::RunDraft};
use crate::{
    Result,
    engine::Dates,
    load::{Calls, Fingerprint, read_calls},
    market::Money,
    result::{ListSummary, RunResult, Study},
    rule::Rule,
    settings::{Settings, beside_prices, keys},
    strategy::Plan,
    study::{
        evidence::{Judging, Pool},
        subject::{Maker, Subject, Task},
    },
    warning::{Examples, Warning},
    words::{excerpt, some_of},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub calling: Calling,
    /// A file of calls, until one symbol's have been chosen from it.
    #[serde(skip)]
    calls: Option<Arc<Calls>>,
}

impl Task for Run {
    type Draft = RunDraft;
    type Totals = Pool;

    fn new(settings: &Settings, own: Option<&str>, sources: &mut Vec<Fingerprint>) -> Result<Self> {
        let mut run = Self { calling: Calling::new(settings, own, sources)?, calls: None };
        if let Some(path) = settings.get(&keys::CALLS)? {
            let (calls, source) = beside_prices(settings, |options| read_calls(&settings.file(&path), options))?;
            sources.push(source);
            run.calls = Some(calls.into());
        }
        Ok(run)
    }

    fn for_symbol(&self, symbol: &str) -> Result<Self> {
        let Some(calls) = &self.calls else { return Ok(self.clone()) };
        if let Some((column, values)) = &calls.unread
            && values.len() > 1
            && values.contains(&symbol.to_lowercase())
        {
            return Err(bad_data!(
                "the calls' column `{}` has this symbol among others, and is not read. Call it `symbol`, so that each takes its own calls",
                excerpt(column)
            ));
        }
        let own = calls.by_symbol.get(&symbol.to_lowercase()).or(calls.by_symbol.get("")).ok_or_else(|| {
            let others = some_of(calls.by_symbol.keys(), 5);
            bad_data!(
                "the calls file has no rows for this symbol, only for {others}. Add them, or choose with --symbols"
            )
        })?;
        Ok(Self { calling: Calling { plan: Some(Plan::Calls(own.clone())), ..self.calling.clone() }, calls: None })
    }

    fn warnings(&self, studied: Option<&[String]>) -> Vec<Warning> {
        let Some(calls) = &self.calls else { return vec![] };
        let is_unused = |name: &&String| !name.is_empty() && studied.is_some_and(|studied| !studied.contains(name));
        let unused = Examples::of(calls.by_symbol.keys().filter(is_unused), 5);
        let unused = unused.map(|symbols| Warning::SymbolsUnused { file: "calls".into(), symbols });
        unused
            .into_iter()
            .chain(calls.unread.iter().map(|(column, _)| Warning::CallsColumnUnread { column: column.clone() }))
            .collect()
    }

    fn rules(&self) -> Result<Vec<Rule>> {
        Ok(self.calling.rules().into_iter().cloned().collect())
    }

    fn called_dates(&self) -> Dates {
        let Some(Plan::Calls(calls)) = &self.calling.plan else { return Dates::default() };
        Dates { from: calls.keys().next().copied(), to: calls.keys().next_back().copied() }
    }

    fn evaluate(&self, subject: &Subject, maker: Option<&dyn Maker>) -> Result<RunDraft> {
        RunDraft::new(&self.calling, subject, maker)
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
