//! One symbol's work as plain data, so that it can be hashed for resuming or sent to another machine.

use super::{
    RunResult, ScanResult, checks,
    run::{self, Calling},
    search::{self, Search},
    setup::Setup,
    store::Tables,
};
use crate::{
    Result,
    calendar::Calendar,
    engine::{Hold, Tape},
    load::Loaded,
    progress::Progress,
    rule::Rule,
    strategy::Strategy,
    words::{count, some_of},
};
use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

/// Makes a fresh strategy of the user's own.
pub trait Maker: Sync {
    fn make(&self) -> Result<Box<dyn Strategy>>;
}

impl<S: Strategy + 'static, F: Fn() -> Result<S> + Sync> Maker for F {
    fn make(&self) -> Result<Box<dyn Strategy>> {
        Ok(Box::new(self()?))
    }
}

pub type Factory<'a> = &'a dyn Maker;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    Run(Calling),
    Scan(Search),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub symbol: String,
    pub task: Task,
    pub setup: Setup,
    pub in_list: bool,
    /// Whether a report will be wanted.
    pub detailed: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum SymbolResult {
    Run(Box<RunResult>),
    Scan(Box<ScanResult>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finished {
    pub result: SymbolResult,
    pub tables: Tables,
}

impl Job {
    /// A lone symbol's result always holds its charts, so that any saved copy can be drawn.
    pub fn has_charts(&self) -> bool {
        self.detailed || !self.in_list
    }

    pub fn evaluate(&self, loaded: &Loaded, factory: Option<Factory>, progress: &Progress) -> Result<Finished> {
        progress.check()?;
        let series = &loaded.series;
        if series.from_returns && self.setup.terms.counts_units() {
            return Err(bad_usage!(
                "a file of returns has no price for a unit. Size trades with --stake or --compound, and give costs in bp"
            ));
        }
        let calendar = Calendar::of_file(&series.dates(), &self.setup.schedule);
        let tape = Tape::new(series, &calendar, self.setup.window)?;
        let span = super::Span::whole(&tape);
        if let Some(exchange) = self.setup.schedule.exchange() {
            exchange.check_covers(span.first, span.last)?;
        }
        let warnings = [loaded.reading.warnings.clone(), data_warnings(&tape)].concat();
        match &self.task {
            Task::Run(calling) => run::evaluate(self, calling, &tape, warnings, factory, progress),
            Task::Scan(search) => search::evaluate(self, search, &tape, warnings, progress),
        }
    }
}

fn data_warnings(tape: &Tape) -> Vec<String> {
    let (scored, span) = (tape.scored(), super::Span::whole(tape));
    let bars = (scored[0].bar as usize).saturating_sub(1)..scored[scored.len() - 1].bar as usize + 1;
    let mut warnings = checks::findings(tape.series, tape.calendar, bars, tape.window.hold != Hold::Close);
    if !tape.voided.is_empty() {
        let (days, dates) = (count(tape.voided.len(), "day"), some_of(&tape.voided, 3));
        warnings.push(format!("{days} voided for a zero entry price, a missing open or a closed market: {dates}. Correct those rows to have them scored."));
    }
    if let Some(years) = tape
        .calendar
        .schedule
        .years()
        .filter(|years| !years.contains(&span.first.year()) || !years.contains(&span.last.year()))
    {
        warnings.push(format!("The holidays file covers {} to {}. In other years the file's dates are the schedule; list more holidays to change that.", years.start(), years.end()));
    }
    warnings
}

/// Warns of events that the rules use but whose list stops well short of the scored days, or has closed days in it.
pub fn event_warnings<'a>(tape: &Tape, rules: impl Iterator<Item = &'a Rule>) -> Vec<String> {
    let span = super::Span::whole(tape);
    let used: std::collections::HashSet<&Rule> =
        rules.flat_map(Rule::terms).filter(|term| matches!(term, Rule::Event(_))).collect();
    let short = |(name, dates): (&String, &Vec<NaiveDate>)| {
        let (first, last) = (*dates.first()?, *dates.last()?);
        (used.contains(&Rule::Event(name.clone())) && (first - span.first).max(span.last - last).num_days() > 366)
            .then(|| format!("The dates of event:{name} run from {first} to {last}, so days outside that count as having none. Match them with --from and --to."))
    };
    let closed = |(name, dates): (&String, &Vec<NaiveDate>)| {
        let is_open = |date| tape.calendar.index(date).is_some_and(|day| tape.calendar.trades(day));
        let closed: Vec<_> =
            dates.iter().filter(|&&date| (span.first..=span.last).contains(&date) && !is_open(date)).collect();
        (used.contains(&Rule::Event(name.clone())) && !closed.is_empty())
            .then(|| format!("event:{name} has {} on which the market was closed: {}. Those match only through an offset, such as @1.", count(closed.len(), "date"), some_of(closed, 3)))
    };
    tape.calendar.schedule.events.iter().flat_map(|event| [short(event), closed(event)]).flatten().collect()
}

/// What a result takes for granted about the calendar.
pub fn schedule_note(tape: &Tape) -> String {
    match (&tape.calendar.schedule.exchange, tape.calendar.schedule.years()) {
        (Some(exchange), _) => format!("Trading days and holidays follow the announced {exchange} schedule."),
        (None, Some(_)) => "Trading days follow the holidays file.".into(),
        (None, None) => {
            "The file's dates are the schedule, so a surprise closure counts as a holiday; --exchange avoids that."
                .into()
        }
    }
}
