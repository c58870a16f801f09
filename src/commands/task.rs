//! What `run` and `scan` have in common, so that one batch serves both.

use super::subject::{Head, Subject};
use crate::{
    Result,
    assess::{Judging, Standing},
    engine::Dates,
    load::Fingerprint,
    result::{ListSummary, Span, Study, Tables},
    rule::Rule,
    settings::Settings,
    strategy::Strategy,
    warning::Warning,
};
use serde::{Serialize, de::DeserializeOwned};

/// Makes a fresh strategy of the user's own.
pub trait Maker: Sync {
    /// One that has seen nothing yet.
    fn make(&self) -> Result<Box<dyn Strategy>>;
}

impl<S: Strategy + 'static, F: Fn() -> Result<S> + Sync> Maker for F {
    fn make(&self) -> Result<Box<dyn Strategy>> {
        Ok(Box::new(self()?))
    }
}

/// A strategy in the user's own code.
#[derive(Clone, Copy)]
pub struct OwnStrategy<'a> {
    /// What reports call it.
    pub name: &'a str,
    /// Asked once for each symbol.
    pub maker: &'a dyn Maker,
}

/// What a command does with each symbol. It is plain data, to be hashed or sent to another machine.
pub trait Task: Clone + Serialize + DeserializeOwned + Send + Sync {
    type Draft: Draft;
    /// What is added up over a list's symbols.
    type Totals: Default + Send;

    /// `own` names a strategy in the user's code. The files that are read join `sources`.
    fn new(settings: &Settings, own: Option<&str>, sources: &mut Vec<Fingerprint>) -> Result<Self>;

    /// The task with only what concerns one symbol.
    fn for_symbol(&self, _symbol: &str) -> Result<Self> {
        Ok(self.clone())
    }

    /// Doubts about the task, given the symbols that it was done for, in lower case, if that was all of them.
    fn warnings(&self, _studied: Option<&[String]>) -> Vec<Warning> {
        vec![]
    }

    /// The rules that it matches on each symbol, as far as they may name an event or a series.
    fn rules(&self) -> Result<Vec<Rule>>;

    /// The dates that its file of calls covers. Both ends are open if it has none.
    fn called_dates(&self) -> Dates {
        Dates::default()
    }

    fn evaluate(&self, subject: &Subject, maker: Option<&dyn Maker>) -> Result<Self::Draft>;

    /// Takes a symbol's share of the totals out of its draft.
    fn gather(totals: &mut Self::Totals, draft: &mut Self::Draft) -> Result<()>;

    /// Sums up a list. A test across its symbols goes into the study itself.
    fn summarise(
        &self,
        totals: Self::Totals,
        study: &mut Study<<Self::Draft as Draft>::Result>,
        judging: Judging,
    ) -> Result<ListSummary>;
}

/// One symbol's figures, without the verdicts that depend on the other symbols.
pub trait Draft: Serialize + DeserializeOwned + Send + 'static {
    type Result: Send;

    fn head(&self) -> &Head;

    /// The days and the p-value of its out-of-sample record, if that has trades.
    fn trial(&self) -> Option<(Span, f64)> {
        None
    }

    /// Drops the tables and what the charts need.
    fn lighten(&mut self);

    fn judged(self, standing: &Standing) -> (Self::Result, Tables);
}
