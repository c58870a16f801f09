//! A leg's promise, frozen on the days before a date, against what it has earned since.

use crate::{
    assess::{curves::thinned, past_of},
    bits::Bits,
    book::{CalledLeg, CalledSymbol},
    market::{Side, USUAL, known_sizes},
    outlook::{
        Model,
        alarm::{Alarm, GOES_OFF_AT, VARIANCE},
    },
    result::{TrackCurves, TrackStatus, TrackedLeg},
    score::{significance::MIN_TRADES, stats},
};
use chrono::NaiveDate;
use std::collections::BTreeMap;

/// One symbol's called day, with its returns signed by the call.
struct CalledDay {
    promised: f64,
    /// The standard error of the promise.
    error: f64,
    realised: f64,
    usual_move: f64,
    starts_a_trade: bool,
}

/// None if it has under five years of daily prices before `since`.
fn called_days(symbol: &CalledSymbol, since: NaiveDate) -> Option<Vec<(NaiveDate, CalledDay)>> {
    let (tape, sides) = (&symbol.scored.tape, &symbol.record.sides);
    let start = tape.scored().partition_point(|price_move| price_move.date < since);
    let before = past_of(&tape.slice(0..start.max(1)));
    let model = Model::fit(&before, before.len())?;
    let [long, short] = [Side::Long, Side::Short].map(|side| Bits::from_fn(start, |day| sides[day] == Some(side)));
    // Calls that never change earn the drift alone.
    let expected = model.of_rule(&[(Side::Long, &long), (Side::Short, &short)]);
    let effect = expected.map(|expected| expected.effect).unwrap_or_default();
    let (returns, mean_call) = (tape.returns(), (long.count() as f64 - short.count() as f64) / start as f64);
    let drift = stats::mean(&returns[..start])?;
    let drift_error = stats::deviation(&returns[..start])? / (start as f64).sqrt();
    let sizes = known_sizes(&returns.iter().map(|change| change.abs()).collect::<Vec<_>>());
    let called = |day: usize| {
        let sign = sides[day]?.sign();
        let share = 1.0 - sign * mean_call;
        let called = CalledDay {
            promised: effect.mean * share + sign * drift,
            error: drift_error.hypot(effect.error * share),
            realised: sign * returns[day],
            usual_move: USUAL * sizes[day],
            starts_a_trade: day == start || sides[day - 1] != sides[day] || !tape.joins_next(day - 1),
        };
        Some((tape.scored()[day].date, called))
    };
    Some((start..tape.len()).filter_map(called).collect())
}

/// A date's calls count as one day, since the symbols of a leg may move together. Also gives the symbols that have no promise.
pub fn tracked<'a>(leg: &CalledLeg<'a>, since: NaiveDate) -> (TrackedLeg, Vec<&'a str>) {
    let (mut by_date, mut unpromised) = (BTreeMap::<NaiveDate, Vec<CalledDay>>::new(), Vec::new());
    for symbol in &leg.symbols {
        match called_days(symbol, since) {
            Some(days) => days.into_iter().for_each(|(date, day)| by_date.entry(date).or_default().push(day)),
            None => unpromised.push(symbol.name),
        }
    }
    let (mut alarm, mut broken_on) = (Alarm::default(), None);
    let (mut so_far, mut path, mut usual_moves) = (Totals::default(), vec![Totals::default()], 0.0);
    let mut errors = 0.0;
    for (date, calls) in &by_date {
        let mean = |figure: &dyn Fn(&CalledDay) -> f64| calls.iter().map(figure).sum::<f64>() / calls.len() as f64;
        // A promise that is a little too high by luck would otherwise set the alarm off, though nothing had changed.
        alarm.add(mean(&|day| stats::ratio(day.promised - day.error - day.realised, day.usual_move).unwrap_or(0.0)));
        if alarm.level() >= GOES_OFF_AT {
            broken_on = broken_on.or(Some(*date));
        }
        so_far.promised += mean(&|day| day.promised);
        so_far.realised += mean(&|day| day.realised);
        so_far.variance += VARIANCE * mean(&|day| day.usual_move).powi(2);
        usual_moves += mean(&|day| day.usual_move);
        errors += mean(&|day| day.error);
        path.push(so_far);
    }

    let (days, trades) = (by_date.len(), by_date.values().flatten().filter(|day| day.starts_a_trade).count());
    let a_day = |total: f64| stats::ratio(total, days as f64);
    let curve = |figure: fn(&Totals) -> f64| {
        thinned(path.iter().zip(0..).map(|(totals, day)| (f64::from(day), figure(totals))))
    };
    let tracked = TrackedLeg {
        name: leg.loaded.name.clone(),
        days,
        trades,
        promised: a_day(so_far.promised),
        realised: a_day(so_far.realised),
        alarm: (unpromised.len() < leg.symbols.len()).then(|| alarm.level()),
        status: match broken_on {
            Some(_) => TrackStatus::Broken,
            None if trades < MIN_TRADES => TrackStatus::TooEarly,
            None => TrackStatus::OnTrack,
        },
        broken_on,
        detectable: Alarm::detectable(days).and_then(|shortfall| a_day(shortfall * usual_moves + errors)),
        curves: TrackCurves {
            realised: curve(|totals| totals.realised),
            promised: curve(|totals| totals.promised),
            low: curve(|totals| totals.promised - stats::Z_95 * totals.variance.sqrt()),
            high: curve(|totals| totals.promised + stats::Z_95 * totals.variance.sqrt()),
        },
    };
    (tracked, unpromised)
}

#[derive(Clone, Copy, Default)]
struct Totals {
    promised: f64,
    realised: f64,
    variance: f64,
}
