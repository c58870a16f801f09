//! One strategy on one symbol.

use super::{
    AcrossList, Data, Evidence, ScoreResult, Settings, Span,
    assess::{Assessment, Called},
    caveats::{clipping_note, notes, plan_warnings, trading_warnings},
    job::{Factory, Finished, Job, SymbolResult},
    run_detail::RunDetail,
    scorecard::Scoring,
    store::Tables,
};
use crate::{
    Result,
    engine::{Hold, Ledger, Record, Sizing, Tape, Terms, Window, replay},
    load::Fingerprint,
    progress::Progress,
    rule::Rule,
    score::{Bookmaker, CallCounts, Confusion, MoveCounts, Pnl, Verdict},
    strategy::{self, Call, Plan},
};
use serde::{Deserialize, Serialize};

/// How one strategy did on one symbol.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunResult {
    /// The symbol.
    pub symbol: String,
    /// The strategy's name, or its rules.
    pub strategy: String,
    /// What the evidence comes to. In a list it allows for the other symbols.
    pub verdict: Verdict,
    /// Doubts that bear on this result, each with a remedy.
    pub warnings: Vec<String>,
    /// What the result takes for granted.
    pub notes: Vec<String>,
    /// The whole file.
    pub data: Data,
    /// The days that were scored.
    pub scored: Span,
    /// The calls against the moves that followed.
    pub calls: CallCounts,
    /// The dollars.
    pub pnl: Pnl,
    /// The dollars from holding throughout, on the same terms. Its rates are compound ones.
    pub buy_and_hold: Option<Pnl>,
    /// The winnings at fair odds.
    pub bookmaker: Bookmaker,
    /// Whether luck could have done it.
    pub significance: Evidence,
    /// The p-value across a list of symbols, if this is one of several.
    pub across_list: Option<AcrossList>,
    /// Long, no call and short as predictions of up, flat and down.
    pub three_class: ScoreResult,
    /// The scores of the strategy's probabilities and expected returns, if it gives any.
    pub forecasts: Option<ScoreResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) detail: Option<RunDetail>,
}

/// Where a run's calls come from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calling {
    pub name: String,
    /// None for a strategy in the user's own code.
    pub plan: Option<Plan>,
    pub same_close: bool,
}

impl Calling {
    /// With `--calls`, the plan is filled in for each symbol. `own` names a strategy in the user's code.
    pub fn new(settings: &Settings, own: Option<&str>, sources: &mut Vec<Fingerprint>) -> Result<Self> {
        let (long, short): (Option<Rule>, Option<Rule>) = (settings.parsed("long")?, settings.parsed("short")?);
        let given = ["long", "short", "strategy", "calls"].into_iter().find(|flag| settings.given(flag));
        let (name, plan) = match (own, given, settings.text("strategy"), settings.text("calls")) {
            (Some(_), Some(flag), ..) => {
                return Err(bad_usage!("--{flag} cannot be used with a strategy of your own. Leave it out"));
            }
            (Some(name), ..) => (name.to_owned(), None),
            (None, None, ..) => {
                return Err(bad_usage!(
                    "say what to trade: --long RULE, --short RULE, --strategy NAME or --calls FILE"
                ));
            }
            (_, _, Some(name), _) => strategy::resolve(name, sources).map(|(name, plan)| (name, Some(plan)))?,
            (.., Some(path)) => (format!("calls from {path}"), None),
            _ => {
                let sides = [("long", &long), ("short", &short)]
                    .map(|(side, rule)| rule.as_ref().map(|rule| format!("{side} {rule}")));
                (sides.into_iter().flatten().collect::<Vec<_>>().join("; "), Some(Plan::Rules { long, short }))
            }
        };
        let same_close = settings.given("same-close");
        if plan.as_ref().is_some_and(Plan::needs_previous_close)
            && !same_close
            && settings.choice("hold")? != Some(Hold::Day)
        {
            return Err(bad_usage!(
                "{name} reacts to the very close at which it would trade, which is not known until that trade is done. \
                 Give --hold day to enter at the next open, or --same-close to assume that you could"
            ));
        }
        Ok(Self { name, plan, same_close })
    }

    pub fn record(&self, tape: &Tape, job: &Job, factory: Option<Factory>, progress: &Progress) -> Result<Record> {
        let run =
            |strategy: &mut dyn strategy::Strategy| replay(tape, strategy, &job.setup.terms, self.same_close, progress);
        match (&self.plan, factory) {
            (Some(plan), _) => run(&mut *plan.build(tape.calendar)?),
            (None, Some(factory)) => run(&mut *factory.make()?),
            (None, None) => Err(bad_usage!("the strategy {} is not available here", self.name)),
        }
    }
}

pub fn evaluate(
    job: &Job,
    calling: &Calling,
    tape: &Tape,
    mut warnings: Vec<String>,
    factory: Option<Factory>,
    progress: &Progress,
) -> Result<Finished> {
    let (setup, tests) = (&job.setup, &job.setup.tests);
    let record = calling.record(tape, job, factory, progress)?;
    let scores = Assessment::new(tape, &record.sides, setup, progress)?;
    warnings.extend(calling.plan.as_ref().map(|plan| plan_warnings(plan, tape)).transpose()?.into_iter().flatten());
    warnings.extend(trading_warnings(&scores.ledger, record.sides.len()));
    let held = Tape::new(
        tape.series,
        tape.calendar,
        Window { hold: Hold::Close, from: Some(Span::whole(tape).first), ..tape.window },
    )
    .ok();
    // Holding is one trade, which compounding would only cut short.
    let sizing = Some(setup.terms.sizing).filter(|sizing| *sizing != Sizing::Compound);
    let holding = Terms { sizing: sizing.unwrap_or(Sizing::Stake(setup.terms.capital.to_decimal())), ..setup.terms };
    let held = held.and_then(|held| Some((Ledger::new(&held, &holding, &vec![1; held.scored().len()]).ok()?, held)));
    let refine = || {
        scores.tested.permuted.refined(
            &scores.tested.sample,
            &[Called::new(&record.sides).signal()],
            tests.shuffles,
            tests.most_shuffles,
            progress,
        )
    };
    let result = RunResult {
        symbol: job.symbol.clone(),
        strategy: calling.name.clone(),
        verdict: scores.verdict,
        warnings,
        notes: clipping_note(tape, &record.sides, &scores.tested.evidence, tests)
            .into_iter()
            .chain(notes(calling, tape))
            .collect(),
        data: Data::of(tape.series),
        scored: Span::whole(tape),
        calls: scores.calls,
        pnl: scores.pnl.clone(),
        buy_and_hold: held.as_ref().and_then(|(ledger, held)| held_pnl(ledger, held, &setup.terms)),
        bookmaker: scores.tested.bookmaker,
        significance: scores.tested.evidence,
        across_list: job.in_list.then(refine).transpose()?.map(|(p, shuffles)| AcrossList::alone(p[0], shuffles)),
        three_class: three_class(&scores.calls)?,
        forecasts: forecasts(tape, &record, job.has_charts())?,
        detail: job
            .has_charts()
            .then(|| RunDetail::new(tape, &record.sides, &scores, held.as_ref(), calling.plan.as_ref(), setup))
            .transpose()?,
    };
    let tables =
        if job.detailed { Tables::of_record(tape, &record, &scores.ledger, &setup.terms)? } else { Tables::default() };
    Ok(Finished { result: SymbolResult::Run(Box::new(result)), tables })
}

/// A position that is never closed grows with the price, so its rates are taken over the equity
/// of the day. Over the starting capital, a century of shares would show 400% a year.
/// Once the equity has been below zero there are no such rates.
fn held_pnl(ledger: &Ledger, tape: &Tape, terms: &Terms) -> Option<Pnl> {
    let solvent = ledger.marks.iter().all(|mark| mark.net.to_f64() > -terms.capital.to_f64());
    let terms = Terms { sizing: if solvent { Sizing::Compound } else { Sizing::Units(1.into()) }, ..*terms };
    let pnl = Pnl::of(ledger, &terms, tape.days_a_year()).ok()?;
    Some(if solvent { pnl } else { Pnl { yearly_return: None, volatility: None, sharpe: None, sortino: None, ..pnl } })
}

fn three_class(calls: &CallCounts) -> Result<ScoreResult> {
    let row = |moves: MoveCounts| vec![moves.up, moves.flat, moves.down];
    let table = Confusion::new(vec![row(calls.long), row(calls.none), row(calls.short)])?;
    let mut result = ScoreResult::named("calls");
    result.add_table(table, ["up", "flat", "down"].map(String::from).into(), &Scoring::new(&Settings::new())?)?;
    Ok(result)
}

/// Probabilities are scored on the days that moved, and expected returns on all days.
fn forecasts(tape: &Tape, record: &Record, detailed: bool) -> Result<Option<ScoreResult>> {
    let paired = || record.forecasts.iter().map(|(day, call): &(usize, Call)| (tape.scored()[*day], call));
    let moved = || paired().filter(|(found, _)| found.direction != 0);
    let (rose, probabilities): (Vec<bool>, Vec<f64>) =
        moved().filter_map(|(found, call)| Some((found.direction > 0, call.probability?))).unzip();
    let (returns, expected): (Vec<f64>, Vec<f64>) =
        paired().filter_map(|(found, call)| Some((found.total_return, call.expected_return?))).unzip();
    let (mut result, scoring) =
        (ScoreResult::named("forecasts"), Scoring { detailed, ..Scoring::new(&Settings::new())? });
    if !rose.is_empty() {
        result.add_probabilities(&rose, &probabilities, ["up".into(), "down".into()], &scoring)?;
    } else if let (rose, expected) = moved()
        .filter_map(|(found, call)| Some((found.direction > 0, call.expected_return?)))
        .unzip::<_, _, Vec<_>, Vec<_>>()
        && !rose.is_empty()
    {
        result.add_ranking(&crate::score::Ranking::new(&rose, &expected)?, &scoring);
    }
    if !returns.is_empty() {
        result.add_forecasts(&returns, &expected, &scoring)?;
    }
    Ok((result.cases > 0).then_some(result))
}
