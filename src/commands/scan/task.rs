//! A scan over any number of symbols.

use super::{draft::ScanDraft, heat::heat, search::Search};
use crate::{
    Result,
    assess::{Judging, Pool},
    commands::{
        subject::Subject,
        task::{Maker, Task},
    },
    load::Fingerprint,
    result::{ListSummary, ScanResult, Study},
    rule::Rule,
    settings::Settings,
};

impl Task for Search {
    type Draft = ScanDraft;
    type Totals = Pool;

    fn new(settings: &Settings, _own: Option<&str>, sources: &mut Vec<Fingerprint>) -> Result<Self> {
        Self::from_settings(settings, sources)
    }

    fn rules(&self) -> Result<Vec<Rule>> {
        // The built-in universes are large, and name no event or series.
        if self.universe.custom { self.universe.rules() } else { Ok(vec![]) }
    }

    fn evaluate(&self, subject: &Subject, _maker: Option<&dyn Maker>) -> Result<ScanDraft> {
        ScanDraft::new(self, subject)
    }

    fn gather(pool: &mut Pool, draft: &mut ScanDraft) -> Result<()> {
        pool.join(std::mem::take(&mut draft.members))
    }

    fn summarise(&self, pool: Pool, study: &mut Study<ScanResult>, judging: Judging) -> Result<ListSummary> {
        study.pooled = pool.of_scan(self.top, judging)?;
        Ok(ListSummary { heat: heat(study)?, ..ListSummary::default() })
    }
}
