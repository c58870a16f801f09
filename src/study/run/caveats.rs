//! What a run's reader should know before believing it.

use super::calling::Calling;
use crate::{
    Result,
    engine::{Ledger, Sight, Tape},
    load::CallRow,
    market::Side,
    rule::Rule,
    score::{Significance, significance::LONG_TRADE},
    strategy::Plan,
    study::{
        evidence::{Called, returns_sample},
        settings::Tests,
        subject::{Subject, event_warnings},
    },
    warning::{Examples, Warning},
};
use chrono::NaiveDate;
use std::collections::{BTreeMap, HashSet};

pub fn notes(calling: &Calling, subject: &Subject, sides: &[Option<Side>], returns: Significance) -> Vec<String> {
    let mut notes = Vec::from_iter(clipping_note(subject, sides, returns));
    notes.push(
        "The p-value holds only for a rule chosen before looking at these prices; to search, use `fairodds scan`."
            .into(),
    );
    notes.push(subject.scored.schedule_note());
    if subject.setup.knowledge.sight == Sight::SameClose {
        notes.push(
            "With --same-close the strategy saw the close at which it traded, which a real order cannot quite do."
                .into(),
        );
    }
    if !calling.is_fixed() {
        notes.push("The test holds the calls fixed; for calls that depend on prices that is an approximation.".into());
    }
    let rules = calling.plan.iter().flat_map(Plan::rules);
    notes.extend(subject.scored.condition_notes(&rules.collect::<Vec<_>>()));
    if let Some(Plan::Calls(_)) = calling.plan {
        notes.push(
            "A row's date is the day whose move it earns, so the call must have been made before that move began."
                .into(),
        );
    }
    notes
}

/// Says so if clipping moved the effect by a quarter of its interval's half-width or more.
fn clipping_note(subject: &Subject, sides: &[Option<Side>], returns: Significance) -> Option<String> {
    let (effect, (_, high)) = (returns.effect.filter(|_| subject.setup.tests.clip)?, returns.interval?);
    let whole = returns_sample(subject.tape, &Tests { clip: false, ..subject.setup.tests });
    let unclipped = whole.contrast(Called::new(sides).signal()).effect()?;
    ((unclipped - effect).abs() >= (high - effect) / 4.0).then(|| {
        let basis_points = unclipped * 1e4;
        format!("The test clips the most extreme returns. With them the effect is {basis_points:.1}bp a day; --no-clip tests that.")
    })
}

pub fn plan_warnings(plan: &Plan, subject: &Subject) -> Result<Vec<Warning>> {
    let tape = subject.tape;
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
            warnings.extend(calls_end(calls, tape).into_iter().chain(unused_calls(calls, subject)))
        }
        _ => {}
    }
    Ok(warnings)
}

fn calls_end(calls: &BTreeMap<NaiveDate, CallRow>, tape: &Tape) -> Option<Warning> {
    let (first, last) = (*calls.keys().next()?, *calls.keys().next_back()?);
    let outside = tape.scored().iter().filter(|found| !(first..=last).contains(&found.date)).count();
    (outside * 10 > tape.len()).then_some(Warning::CallsEnd { first, last })
}

fn unused_calls(calls: &BTreeMap<NaiveDate, CallRow>, subject: &Subject) -> Option<Warning> {
    let tape = subject.tape;
    let used: HashSet<NaiveDate> = tape.moves.all.iter().map(|found| tape.day(found).date()).collect();
    let unused = calls.keys().filter(|&&date| subject.setup.period.contains(date) && !used.contains(&date));
    Examples::of(unused, 3).map(Warning::CallsUnused)
}

pub fn trading_warnings(ledger: &Ledger, days: usize) -> Vec<Warning> {
    let (held, trades) = (ledger.days_held(), ledger.trades.len());
    let always_one_way = trades == 1 && held == days;
    let long = (held > LONG_TRADE * trades && !always_one_way).then(|| Warning::LongTrades { days: held / trades });
    ledger.ruin.map(|date| Warning::Ruin { date }).into_iter().chain(long).collect()
}
