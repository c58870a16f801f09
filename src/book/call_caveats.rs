//! What a reader should know before believing a run, or a book's leg.

use super::calling::Calling;
use crate::{
    Result,
    assess::{Called, returns_sample},
    calendar::BarLength,
    engine::{Record, Sight, Tape, Totals},
    load::CallRow,
    market::Side,
    panel::{Scored, event_warnings},
    rule::Rule,
    score::{CallCounts, Significance},
    settings::Tests,
    strategy::Plan,
    warning::{Examples, Warning},
};
use chrono::NaiveDate;
use std::collections::{BTreeMap, HashSet};

pub fn notes(calling: &Calling, scored: &Scored, sides: &[Option<Side>], returns: Significance) -> Vec<String> {
    let mut notes = Vec::from_iter(clipping_note(scored, sides, returns));
    notes.push(
        "The p-value holds only for a rule chosen before looking at these prices; to search, use `fairodds scan`."
            .into(),
    );
    notes.push(scored.schedule_note());
    if !calling.is_fixed() {
        notes.push("The test holds the calls fixed; for calls that depend on prices that is an approximation.".into());
    }
    notes.extend(call_notes(calling.plan.as_ref(), scored));
    notes
}

/// What the calls were taken to know.
pub fn call_notes(plan: Option<&Plan>, scored: &Scored) -> Vec<String> {
    let mut notes = Vec::new();
    if scored.setup.knowledge.sight == Sight::SameClose {
        notes.push(
            "With --same-close the strategy saw the close at which it traded, which a real order cannot quite do."
                .into(),
        );
    }
    notes.extend(scored.condition_notes(&plan.map(Plan::rules).unwrap_or_default()));
    if let Some(Plan::Calls(_)) = plan {
        notes.push(
            "A row's date is the day whose move it earns, so the call must have been made before that move began."
                .into(),
        );
    }
    notes
}

/// How the outlook was traded, which its user did not choose.
pub fn size_note(plan: Option<&Plan>, record: &Record) -> Option<String> {
    let Some(Plan::Outlook) = plan else { return None };
    let held = record.sizes.iter().zip(&record.sides).filter(|(_, side)| side.is_some());
    Some(match held.map(|(size, _)| *size).reduce(f64::max) {
        Some(largest) => format!(
            "Each call is sized by what the outlook expects, and the largest was {largest:.1} times the usual size."
        ),
        None => "The outlook made no call. It needs five earlier years of prices, and forecasts that clear the costs."
            .into(),
    })
}

/// Says so if clipping moved the effect by a quarter of its interval's half-width or more.
fn clipping_note(scored: &Scored, sides: &[Option<Side>], returns: Significance) -> Option<String> {
    if !scored.setup.tests.clip {
        return None;
    }
    let (effect, (_, high)) = (returns.effect?, returns.interval?);
    let whole = returns_sample(&scored.tape, &Tests { clip: false, ..scored.setup.tests });
    let unclipped = whole.contrast(Called::new(sides).signal()).effect()?;
    ((unclipped - effect).abs() >= (high - effect) / 4.0).then(|| {
        let (basis_points, bar) = (unclipped * 1e4, BarLength::of(scored.tape.moves.dates).word());
        format!("The test clips the most extreme returns. With them the effect is {basis_points:.1}bp a {bar}; --no-clip tests that.")
    })
}

/// The doubts about one symbol's calls, and about the trades that they came to.
pub fn warnings(plan: Option<&Plan>, scored: &Scored, sides: &[Option<Side>], totals: &Totals) -> Result<Vec<Warning>> {
    let mut warnings = plan.map_or(Ok(vec![]), |plan| plan_warnings(plan, scored))?;
    if let Some(Plan::Calls(_)) = plan {
        warnings.extend(knows_the_move(&scored.tape, sides));
    }
    if totals.under_a_lot > 0 {
        warnings.push(Warning::UnderALot { entries: totals.under_a_lot });
    }
    Ok(warnings)
}

fn plan_warnings(plan: &Plan, scored: &Scored) -> Result<Vec<Warning>> {
    let tape = &scored.tape;
    let mut warnings = event_warnings(tape, plan.rules().into_iter());
    let (mut matcher, mut matched) = (tape.moves.matcher(), Vec::new());
    for rule in plan.rules() {
        let days = tape.select(&matcher.days(rule)?);
        if days.count() == 0 {
            warnings.push(Warning::RuleMatchesNothing {
                rule: rule.to_string(),
                is_holiday: matches!(rule, Rule::Holiday(_)),
            });
        }
        matched.push(days);
    }
    match (plan, &matched[..]) {
        (Plan::Rules { .. }, [long, short]) if long.shared(short) > 0 => {
            warnings.push(Warning::RulesClash { days: long.shared(short) });
        }
        (Plan::Calls(calls), _) => {
            warnings.extend(calls_end(calls, tape).into_iter().chain(unused_calls(calls, scored)))
        }
        _ => {}
    }
    Ok(warnings)
}

/// Calls that agree with their own day's move, or oppose it, far beyond both luck and the best honest models.
fn knows_the_move(tape: &Tape, sides: &[Option<Side>]) -> Option<Warning> {
    let scores = CallCounts::tally(sides, &tape.winners()).bookmaker();
    let (informedness, edge_per_bet) = (scores.informedness?, scores.edge_per_bet?.abs());
    let errors = edge_per_bet * (sides.iter().flatten().count() as f64).sqrt();
    // Passes dilute informedness, so a model that seldom calls is judged on its bets.
    let is_too_good = informedness.abs() > 0.3 && errors > 4.0 || edge_per_bet > 0.6 && errors > 6.0;
    is_too_good.then_some(Warning::CallsKnowTheMove { informedness })
}

fn calls_end(calls: &BTreeMap<NaiveDate, CallRow>, tape: &Tape) -> Option<Warning> {
    let (first, last) = (*calls.keys().next()?, *calls.keys().next_back()?);
    let outside = tape.scored().iter().filter(|price_move| !(first..=last).contains(&price_move.date)).count();
    (outside * 10 > tape.len()).then_some(Warning::CallsEnd { first, last })
}

fn unused_calls(calls: &BTreeMap<NaiveDate, CallRow>, scored: &Scored) -> Option<Warning> {
    let tape = &scored.tape;
    let used: HashSet<NaiveDate> = tape.moves.all.iter().map(|price_move| tape.day(price_move).date()).collect();
    let unused = calls.keys().filter(|&&date| scored.setup.period.contains(date) && !used.contains(&date));
    Examples::of(unused, 3).map(Warning::CallsUnused)
}
