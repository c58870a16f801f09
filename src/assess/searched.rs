//! What a rule's p-value would be, had it been picked from the usual rules. Most are.

use super::{
    backtest::Backtest,
    pool::{OWN_CALLS, Pool},
    tested::Called,
};
use crate::{
    Result,
    engine::Calls,
    progress::Progress,
    resample::{Candidates, Purpose, Shuffles, Universe, resample},
    result::IfSearched,
    score::significance::{MIN_TRADES, Sample},
};
use std::collections::HashSet;

/// Its adjusted p-value in a scan of `classic` and itself.
pub fn if_searched(backtest: &Backtest, progress: &Progress) -> Result<IfSearched> {
    match backtest.only_symbol() {
        Some((calls, sample)) => on_one_symbol(backtest, calls, sample, progress),
        None => {
            let pool = backtest.pool(|member, tape| member.add_classic(tape, progress))?;
            if_pool_searched(&pool, backtest.setup.tests.shuffles, progress)
        }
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

/// The same for a pool that has its own calls and the rules of `classic`.
pub fn if_pool_searched(pool: &Pool, shuffles: Shuffles, progress: &Progress) -> Result<IfSearched> {
    let mut names = Vec::from_iter(&pool.names);
    names.sort_by_key(|name| &name.rule);
    let mut seen = HashSet::new();
    names.retain(|name| {
        let is_tested = name.rule == OWN_CALLS || pool.contrast(name).blocks >= MIN_TRADES;
        is_tested && pool.total(name).is_some_and(|total| seen.insert(total.sums.fingerprint()))
    });
    let test = pool.test(&names, shuffles.for_purpose(Purpose::Survival(0)), progress)?;
    Ok(IfSearched { rules: names.len(), p: test.p_adjusted[0] })
}
