//! A run over any number of symbols.

use super::draft::RunDraft;
use crate::{
    Result,
    assess::{Member, Pools, if_pool_searched},
    book::{Calling, Maker},
    commands::{
        subject::Subject,
        task::{List, Task},
    },
    engine::Dates,
    load::Fingerprint,
    market::Money,
    result::{ListSummary, Pooled, RunResult, Study},
    rule::Rule,
    score::Verdict,
    settings::Settings,
    warning::Warning,
};
use std::collections::BTreeMap;

impl Task for Calling {
    type Draft = RunDraft;
    type Totals = Pools;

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

    fn gather(pools: &mut Pools, draft: &mut RunDraft) -> Result<()> {
        pools.join(std::mem::take(&mut draft.members))
    }

    fn summarise(&self, mut pools: Pools, study: &mut Study<RunResult>, list: &mut List) -> Result<ListSummary> {
        let judging = list.judging;
        if let Some(mut pooled) = pools.of_run(judging)? {
            if pooled.verdict == Verdict::Edge && !Calling::rules(self).is_empty() {
                let mut search = (list.pool_again)(&|subject| {
                    let mut member = Member::whole(subject.tape, subject.setup);
                    member.add_classic(subject.tape, subject.progress).map(|()| member)
                })?;
                search.copy_from(pools.whole(), &pools.whole().names[0])?;
                pooled.if_searched = Some(if_pool_searched(&search, judging.setup.tests.shuffles, judging.progress)?);
            }
            study.pooled = Some(Pooled::Run(pooled.into()));
        }
        let mut total_nets = BTreeMap::<String, Money>::new();
        for result in &study.results {
            let total = total_nets.entry(list.currencies.get(&result.symbol).cloned().unwrap_or_default()).or_default();
            *total = total.plus(result.pnl.net)?;
        }
        Ok(ListSummary { total_net: total_nets.remove(""), total_nets, ..ListSummary::default() })
    }
}
