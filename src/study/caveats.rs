//! What a run's reader should know before believing it.

use super::{Evidence, Span, assess::Called, job, run::Calling, setup::Tests};
use crate::{
    Result,
    engine::{Ledger, Tape},
    rule::{Matcher, Rule},
    score::significance::{LONG_TRADE, Sample},
    strategy::Plan,
    words::{count, some_of},
};

pub fn notes(calling: &Calling, tape: &Tape) -> Vec<String> {
    let chosen =
        "The p-value holds only for a rule chosen before looking at these prices; to search, use `fairodds scan`.";
    let conditional = [
        (
            calling.same_close,
            "With --same-close the strategy saw the close at which it traded, which a real order cannot quite do.",
        ),
        (
            !calling.plan.as_ref().is_some_and(Plan::is_fixed),
            "The test holds the calls fixed; for calls that depend on prices that is an approximation.",
        ),
        (
            matches!(calling.plan, Some(Plan::Calls(_))),
            "A row's date is the day whose move it earns, so the call must have been made before that move began.",
        ),
    ];
    [chosen.to_owned(), job::schedule_note(tape)]
        .into_iter()
        .chain(conditional.into_iter().filter(|note| note.0).map(|note| note.1.to_owned()))
        .collect()
}

pub fn plan_warnings(plan: &Plan, tape: &Tape) -> Result<Vec<String>> {
    let mut warnings = job::event_warnings(tape, plan.rules().into_iter());
    let mut matcher = Matcher::new(tape.calendar);
    let mut matched = Vec::new();
    for rule in plan.rules() {
        let days = tape.select(&matcher.days(rule)?);
        if days.count() == 0 {
            let hint = if matches!(rule, Rule::Holiday(_)) {
                "A holiday is closed: the day before it is holiday@-1."
            } else {
                "Check it with `fairodds dates`."
            };
            warnings.push(format!(
                "The rule `{}` matches no day that is scored. {hint}",
                crate::words::excerpt(&rule.to_string())
            ));
        }
        matched.push(days);
    }
    match (plan, &matched[..]) {
        (Plan::Rules { .. }, [long, short]) if long.shared(short) > 0 => {
            warnings.push(format!(
                "{} matched both the long and the short rule, and got no call. Add `and not` to one of them.",
                count(long.shared(short), "day")
            ));
        }
        (Plan::Calls(calls), _) => {
            let ends = calls.keys().next().zip(calls.keys().next_back());
            let outside = |(first, last)| tape.dates().iter().filter(|date| *date < first || *date > last).count();
            if let Some((first, last)) = ends.filter(|&ends| outside(ends) * 10 > Span::whole(tape).days) {
                warnings.push(format!("The calls run from {first} to {last}, and the days outside that count as passes, which dilutes the scores. Match them with --from and --to."));
            }
            let span =
                tape.window.from.unwrap_or(chrono::NaiveDate::MIN)..=tape.window.to.unwrap_or(chrono::NaiveDate::MAX);
            let used: std::collections::HashSet<_> = tape.scored().iter().map(|found| tape.day(found).date()).collect();
            let unused: Vec<_> = calls.range(span).map(|(date, _)| date).filter(|date| !used.contains(date)).collect();
            if !unused.is_empty() {
                let (rows, dates) = (count(unused.len(), "call"), some_of(&unused, 3));
                warnings.push(format!("{rows} matched no bar with a move, and went unused: {dates}. Date each call by the day whose move it earns."));
            }
        }
        _ => {}
    }
    Ok(warnings)
}

pub fn trading_warnings(ledger: &Ledger, days: usize) -> Vec<String> {
    let held: usize = ledger.trades.iter().map(|trade| trade.days.len()).sum();
    let ruin = ledger.ruin.map(|date| format!("Ruin: the equity ran out on {date}, and trading stopped. Later calls are still scored; size with --stake to trade them."));
    let always_one_way = ledger.trades.len() == 1 && held == days;
    let long = (held > LONG_TRADE * ledger.trades.len() && !always_one_way).then(|| {
        format!("The average trade lasts {} days. Past {LONG_TRADE} the test raises false alarms more often than it should; ask for a smaller p-value.", held / ledger.trades.len())
    });
    ruin.into_iter().chain(long).collect()
}

/// Says so if clipping moved the effect by a quarter of its interval's half-width or more.
pub fn clipping_note(tape: &Tape, sides: &[i8], evidence: &Evidence, tests: &Tests) -> Option<String> {
    let (effect, (_, high)) = (evidence.returns.effect.filter(|_| tests.clip)?, evidence.returns.interval?);
    let whole = Sample::new(&tape.returns()).contrast(Called::new(sides).signal());
    let unclipped = whole.significance(None, whole.weight).effect?;
    ((unclipped - effect).abs() >= (high - effect) / 4.0).then(|| {
        format!(
            "The test clips the most extreme returns. With them the effect is {:.1}bp a day; --no-clip tests that.",
            unclipped * 1e4
        )
    })
}
