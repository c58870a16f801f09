//! Asks a strategy for each day's call, showing it only what was known by then.

use super::{Hold, Tape, Terms};
use crate::{
    Result,
    market::to_f64,
    progress::Progress,
    strategy::{Call, History, Outcome, PastBar, Side, Strategy},
};

/// A strategy's calls, one for each scored day.
#[derive(Debug, Default)]
pub struct Record {
    /// 1 long, -1 short, 0 none.
    pub sides: Vec<i8>,
    /// The calls that came with a probability or an expected return, by scored day.
    pub forecasts: Vec<(usize, Call)>,
}

/// With `same_close`, the close being traded at is known too.
pub fn replay(
    tape: &Tape,
    strategy: &mut dyn Strategy,
    terms: &Terms,
    same_close: bool,
    progress: &Progress,
) -> Result<Record> {
    let (series, hold) = (tape.series, tape.window.hold);
    // How many bars before a day's own are still unknown when its call is made.
    let hidden_bars = usize::from(hold != Hold::Day && !same_close);
    let hidden_moves = u32::from(hold == Hold::Close && !same_close);
    // A vendor scales its adjusted close by dividends that came later, so the scale is set afresh.
    let first = series.close(0);
    let scale = if first.adjusted == first.traded { 1.0 } else { to_f64(first.traded) / to_f64(first.adjusted) };
    let estimate = terms.estimate(series);
    let mut past: Vec<PastBar> = Vec::with_capacity(series.bars.len());
    let mut unlearnt = tape.moves.iter().peekable();
    let mut record = Record { sides: Vec::with_capacity(tape.scored().len()), forecasts: vec![] };
    for (at, found) in tape.scored().iter().enumerate() {
        progress.check()?;
        while let Some(known) = unlearnt.next_if(|known| known.bar + hidden_moves < found.bar) {
            strategy.learn(
                tape.day(known),
                &Outcome { total_return: known.total_return, winner: Side::of(known.direction.into()) },
            );
        }
        for bar in past.len()..found.bar as usize - hidden_bars {
            let open = series.open(bar).map(|open| to_f64(open.adjusted) * scale);
            past.push(PastBar { date: series.bars[bar].date, open, close: to_f64(series.close(bar).adjusted) * scale });
        }
        let call = strategy
            .call(tape.day(found), &History { bars: &past, round_trip_cost: estimate(past.len().checked_sub(1)) });
        record.sides.push(call.sign());
        if call.probability.is_some() || call.expected_return.is_some() {
            if call.probability.is_some_and(|p| !(0.0..=1.0).contains(&p))
                || call.expected_return.is_some_and(|r| !(-1e6..=1e6).contains(&r))
            {
                return Err(bad_data!(
                    "the strategy's call for {} is {call:?}. A probability runs from 0 to 1, and an expected return is a finite fraction",
                    tape.date(found)
                ));
            }
            record.forecasts.push((at, call));
        }
    }
    Ok(record)
}
