//! A universe of rules on one symbol.

use super::{
    AcrossList, Data, OutOfSample, Settings, Span,
    job::{self, Finished, Job, SymbolResult},
    leaderboard::{Board, Group, ScannedRule},
    scan_detail::{self, ScanDetail},
    setup::{self, required},
    store::Tables,
    unseen,
};
use crate::{
    Result,
    bits::Bits,
    engine::{Tape, Window},
    load::Fingerprint,
    progress::Progress,
    rule::{Matcher, Rule},
    scan::Universe,
    score::{Verdict, significance::LONG_TRADE},
    words::{count, grouped},
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

/// The test's tables take about a third of a byte for each rule and day.
const MAX_RULE_DAYS: usize = 10_000_000_000;

/// What a search of one symbol found.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScanResult {
    /// The symbol.
    pub symbol: String,
    /// Doubts that bear on this result, each with a remedy.
    pub warnings: Vec<String>,
    /// What the result takes for granted.
    pub notes: Vec<String>,
    /// The whole file.
    pub data: Data,
    /// The days that were searched.
    pub scored: Span,
    /// The distinct rules that had enough trades.
    pub rules_tried: usize,
    /// The tests that those came to: a rule and its exact opposite share one.
    pub tests: usize,
    /// Rules left out because they match the same days as an earlier one.
    pub duplicates: usize,
    /// Rules left out for having fewer than ten trades, or fewer than ten other days.
    pub too_few_trades: usize,
    /// Rules whose own p-value reaches alpha.
    pub significant_alone: usize,
    /// Rules whose p-value reaches alpha after allowing for the search of this symbol.
    pub survivors: usize,
    /// The probability that the best rule's Sharpe ratio beats what the search would find by luck.
    pub deflated_sharpe: Option<f64>,
    /// How often the best rule of one half of the history fails in the other.
    pub overfitting: Option<f64>,
    /// The best rule's p-value across a list of symbols, if this is one of several.
    pub across_list: Option<AcrossList>,
    /// How the picks did on days that they were not picked on.
    pub out_of_sample: Option<OutOfSample>,
    /// The best rules, best first.
    pub rules: Vec<ScannedRule>,
    pub(crate) groups: Vec<Group>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) detail: Option<ScanDetail>,
}

impl ScanResult {
    /// The strongest listed rule that is an edge, or else the strongest.
    pub(crate) fn best(&self) -> Option<&ScannedRule> {
        let mut listed = self.rules.iter().chain(self.groups.iter().map(|group| &group.leader));
        listed.find(|rule| rule.verdict == Verdict::Edge).or(self.rules.first())
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.best().map_or(Verdict::NoEvidence, |best| best.verdict)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    Returns,
    Informedness,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Trial {
    Holdout(NaiveDate),
    WalkForward { train_years: i32, rolling: bool },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    pub universe: Universe,
    pub by: By,
    pub top: usize,
    pub trial: Option<Trial>,
    pub pick: Option<usize>,
}

impl Search {
    pub fn new(settings: &Settings, sources: &mut Vec<Fingerprint>) -> Result<Self> {
        settings.needs("pick", &["holdout", "walk-forward"])?;
        ["rolling", "train-years"].into_iter().try_for_each(|name| settings.needs(name, &["walk-forward"]))?;
        let universe = Universe::new(settings.text("universe"), settings.list("rule"), sources)?;
        universe.rules()?;
        let train_years = required(settings.number("train-years", 1..=500, "from 1 to 500"))?;
        let walk = settings
            .given("walk-forward")
            .then_some(Trial::WalkForward { train_years, rolling: settings.given("rolling") });
        Ok(Self {
            universe,
            by: required(settings.choice("by"))?,
            top: required(settings.number("top", .., "a whole number"))?,
            trial: setup::date(settings, "holdout")?.map(Trial::Holdout).or(walk),
            pick: settings.number("pick", 1.., "1 or more")?,
        })
    }
}

/// The universe's rules, each with the scored days that it matches.
pub struct Matched {
    pub rules: Vec<Rule>,
    pub days: Vec<Bits>,
}

impl Matched {
    fn new(universe: &Universe, tape: &Tape, warnings: &mut Vec<String>, progress: &Progress) -> Result<Self> {
        let mut rules = universe.rules()?;
        if !tape.calendar.daily && !universe.custom {
            rules.retain(|rule| !rule.needs_daily_bars());
            warnings.push("These bars are weekly or monthly, so rules about single days were left out. Use daily prices to try them.".into());
        }
        if rules.len() * tape.scored().len() > MAX_RULE_DAYS {
            return Err(bad_data!(
                "{} rules on {} days is past the limit of 10^10 rule-days. Try fewer of either",
                grouped(rules.len()),
                grouped(tape.scored().len())
            ));
        }
        warnings.extend(job::event_warnings(tape, rules.iter()));
        let mut matcher = Matcher::new(tape.calendar);
        let days = rules
            .iter()
            .map(|rule| progress.check().and_then(|()| matcher.days(rule)).map(|days| tape.select(&days)))
            .collect::<Result<_>>()?;
        Ok(Self { rules, days })
    }
}

pub fn evaluate(
    job: &Job,
    search: &Search,
    whole: &Tape,
    mut warnings: Vec<String>,
    progress: &Progress,
) -> Result<Finished> {
    let (setup, span) = (&job.setup, Span::whole(whole));
    let matched = Matched::new(&search.universe, whole, &mut warnings, progress)?;
    let to = match search.trial {
        Some(Trial::Holdout(date)) if date <= span.first || date > span.last => {
            return Err(bad_data!(
                "--holdout {date} leaves no days on one side: they run from {} to {}. Choose a date well inside",
                span.first,
                span.last
            ));
        }
        Some(Trial::Holdout(date)) => date.pred_opt(),
        _ => whole.window.to,
    };
    let tape = Tape::new(whole.series, whole.calendar, Window { to, ..whole.window })?;
    let board = Board::new(&tape, &matched, search.by, job, progress)?;
    let (out_of_sample, mut tables) = match search.trial {
        Some(Trial::Holdout(_)) => unseen::holdout(job, search, whole, &tape, &matched, &board, progress)
            .map(|(trial, tables)| (Some(trial), tables))?,
        Some(Trial::WalkForward { train_years, rolling }) => {
            unseen::walk_forward(job, search, whole, &matched, (train_years, rolling), progress)
                .map(|(trial, tables)| (Some(trial), tables))?
        }
        None => (None, Tables::default()),
    };
    let long_trades = board
        .rows
        .iter()
        .zip(&board.order)
        .filter(|(row, at)| board.candidates.list[**at].days.count() > (LONG_TRADE + 3) * row.trades)
        .count();
    if long_trades > 0 && search.universe.custom {
        warnings.push(format!("The average trade passes {LONG_TRADE} days in {}. For such rules the test raises false alarms more often than it should; leave them out.", count(long_trades, "rule")));
    }
    let reaching = |p: fn(&ScannedRule) -> f64| board.rows.iter().filter(|row| p(row) <= setup.tests.alpha).count();
    let (deflated_sharpe, overfitting) = scan_detail::selection(&board);
    let top = if search.top == 0 { usize::MAX } else { search.top };
    let result = ScanResult {
        symbol: job.symbol.clone(),
        warnings,
        notes: vec![job::schedule_note(&tape)],
        data: Data::of(tape.series),
        scored: Span::whole(&tape),
        rules_tried: board.rows.len(),
        tests: board.candidates.signals().len(),
        duplicates: board.candidates.duplicates,
        too_few_trades: board.candidates.too_rare,
        significant_alone: reaching(|row| row.p),
        survivors: reaching(|row| row.p_adjusted),
        deflated_sharpe,
        overfitting,
        across_list: board.across_list,
        out_of_sample,
        rules: board.rows.iter().take(top).cloned().collect(),
        groups: board.groups(top),
        detail: job.has_charts().then(|| ScanDetail::new(&tape, &board, &setup.tests)),
    };
    tables.rules = board.rows;
    Ok(Finished {
        result: SymbolResult::Scan(Box::new(result)),
        tables: if job.detailed { tables } else { Tables::default() },
    })
}
