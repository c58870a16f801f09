//! The days that may be splits or crashes, on which a trade would have been held.

use crate::{
    Error, Result,
    assess::cents,
    engine::{Record, position_value},
    load::{Jump, Loaded},
    market::Side,
    panel::{Scored, maybe_splits},
    result::DoubtfulPart,
    strategy::{Plan, called_days},
};

/// Each such day with the side that would have held it. Only rules say what they would have called, so any other
/// strategy is taken to hold the day if it holds one beside it.
fn held<'a>(plan: Option<&Plan>, scored: &'a Scored, record: &Record) -> Result<Vec<(&'a Jump, Side)>> {
    let (tape, mut held) = (&scored.tape, Vec::new());
    if !tape.moves.hold.starts_the_day_before() {
        return Ok(held);
    }
    for jump in maybe_splits(scored.loaded).filter(|jump| scored.period.contains(jump.date)) {
        let side = match (plan, tape.calendar().index(jump.date)) {
            (Some(Plan::Rules { long, short }), Some(day)) if plan.is_some_and(Plan::is_fixed) => {
                called_days(long.as_ref(), short.as_ref(), &mut tape.moves.matcher())?(day)
            }
            (Some(Plan::Calls(calls)), _) if calls.get(&jump.date).is_none_or(|call| call.gives_side) => {
                calls.get(&jump.date).and_then(|call| call.side)
            }
            _ => {
                let next = tape.days_in(&(jump.date..=jump.date)).start;
                record.sides[next.saturating_sub(1)..record.sides.len().min(next + 1)].iter().find_map(|side| *side)
            }
        };
        held.extend(side.map(|side| (jump, side)));
    }
    Ok(held)
}

/// What those days would have made at the usual size, had they been real. A lone symbol is refused, since its user can
/// say which they were. None if no trade holds one.
pub fn unscored_part(plan: Option<&Plan>, scored: &Scored, record: &Record) -> Result<Option<DoubtfulPart>> {
    let (held, setup) = (held(plan, scored, record)?, scored.setup);
    let Some((jump, _)) = held.first() else { return Ok(None) };
    if !setup.is_in_list && !setup.drops_doubtful {
        return Err(split_refusal(scored.loaded, jump));
    }
    let earned: f64 = held.iter().map(|(jump, side)| side.sign() * jump.size).sum();
    let value = position_value(&setup.terms, &scored.tape)?.unwrap_or(0.0);
    Ok(Some(DoubtfulPart { days: held.len(), net: cents(value * earned)? }))
}

fn split_refusal(loaded: &Loaded, jump: &Jump) -> Error {
    let (instrument, ratio) = (&loaded.instrument, 1.0 + jump.size);
    let day = instrument.dates().partition_point(|date| *date < jump.date);
    let [before, close] = [day - 1, day].map(|day| instrument.close(day).unwrap_or_default());
    let terms = if ratio < 1.0 { format!("{:.0}-for-1", 1.0 / ratio) } else { format!("1-for-{ratio:.0}") };
    bad_data!(
        "{}: on {} the close goes from {before} to {close} and stays there, as after a {terms} split that the file does not list. \
         Add a column `split` or an adjusted close, or give --actions; or give --drop-doubtful to leave the day unscored, or --keep-doubtful if the move was real",
        loaded.source.name,
        jump.date
    )
}
