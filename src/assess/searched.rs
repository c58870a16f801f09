//! What a rule's p-value would be, had it been picked from the usual rules. Most are.

use super::{backtest::Backtest, tested::Called};
use crate::{
    Result,
    engine::Calls,
    progress::Progress,
    resample::{Candidates, Matched, Purpose, Universe, flip_fortnights, resample},
    result::IfSearched,
    score::{
        pooled::Fortnights,
        significance::{MIN_TRADES, Sample, Signal},
    },
    threads::try_in_parallel,
};
use std::collections::{BTreeMap, HashSet};

/// So many symbols' sums are in hand at once.
const TOGETHER: usize = 32;

/// Its adjusted p-value in a scan of `classic` and itself.
pub fn if_searched(backtest: &Backtest, progress: &Progress) -> Result<IfSearched> {
    match backtest.only_symbol() {
        Some((calls, sample)) => on_one_symbol(backtest, calls, &sample, progress),
        None => pooled(backtest, progress),
    }
}

fn on_one_symbol(backtest: &Backtest, calls: &Calls, sample: &Sample, progress: &Progress) -> Result<IfSearched> {
    let (tape, called) = (&calls.tape, Called::new(calls.sides));
    let days = Universe::classic().matched(tape, progress)?.days;
    let candidates = Candidates::new(tape, &days, 0..tape.len(), sample.is_centred);
    let (mut signals, mut rules) = (candidates.signals(), candidates.list.len());
    let own = match candidates.list.iter().find(|candidate| called.is_one_side_on(&candidate.days)) {
        Some(same) => same.test,
        None => {
            rules += 1;
            signals.push(called.signal());
            signals.len() - 1
        }
    };
    let shuffles = backtest.setup.tests.shuffles.for_purpose(Purpose::Survival(own));
    let test = resample(sample, &signals, shuffles, progress)?;
    Ok(IfSearched { rules, p: test.p_adjusted[own] })
}

fn pooled(backtest: &Backtest, progress: &Progress) -> Result<IfSearched> {
    let mut by_rule: BTreeMap<String, Fortnights> = BTreeMap::new();
    for symbols in backtest.book.symbols().collect::<Vec<_>>().chunks(TOGETHER) {
        let sums = try_in_parallel(symbols, |&(leg, calls)| {
            let Matched { rules, days } = Universe::classic().matched(&calls.tape, progress)?;
            let (sample, weight) = backtest.pooled_sample(leg, calls);
            let sums = days.iter().map(|days| Fortnights::new(&sample, Signal::long(days), weight));
            Ok(rules.iter().map(ToString::to_string).zip(sums).collect::<BTreeMap<_, _>>())
        })?;
        for (rule, own) in sums.into_iter().flatten() {
            by_rule.entry(rule).or_default().add(&own);
        }
    }
    let (own, mut seen) = (backtest.pooled_sums(), HashSet::new());
    let others = by_rule.values().filter(|sums| sums.contrast(0.0).blocks >= MIN_TRADES);
    let distinct = [&own].into_iter().chain(others).filter(|sums| seen.insert(sums.fingerprint()));
    let signals: Vec<_> = distinct.map(|sums| (sums, 0.0)).collect();
    let shuffles = backtest.setup.tests.shuffles.for_purpose(Purpose::Survival(0));
    let test = flip_fortnights(&signals, shuffles, progress)?;
    Ok(IfSearched { rules: signals.len(), p: test.p_adjusted[0] })
}
