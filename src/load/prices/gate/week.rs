//! Where the day ends, in a market that trades round the clock from Sunday evening to Friday evening.

use super::findings::Findings;
use crate::{
    load::{
        cells::{Stamp, zones},
        options::{ReadOptions, Stamps},
        prices::{intraday::mode, rows::Rows},
    },
    market::{DAY, Point},
};
use chrono::{Datelike, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Weekday};
use chrono_tz::America::New_York;

/// No market pauses for so many seconds inside a session.
const PAUSE: i64 = 4 * 3_600;
const QUARTER_HOUR: u32 = 900;

/// The rows that follow a pause, the first among them. The rows are in order.
pub fn pauses(rows: &Rows) -> Vec<usize> {
    let (mut before, mut firsts) = (i64::MIN / 2, Vec::new());
    for row in 0..rows.len() {
        let now = rows.stamps.seconds(row);
        if now - before >= PAUSE {
            firsts.push(row);
        }
        before = now;
    }
    firsts
}

/// The last stamp before a weekend, and the first after it.
#[derive(Clone, Copy)]
struct Weekend {
    last: Stamp,
    first: Stamp,
}

/// When the week ends on some clock, and in how many weeks it does so then.
#[derive(Clone, Copy)]
struct WeekEnd {
    time: NaiveTime,
    weeks: usize,
}

/// Sets the day's end in the `options`, and the market's zone if the week keeps New York's time better than the stamps'.
/// The rows are on the market's clock, and each lasts `length` seconds. Says whether the clock was changed.
pub fn end_days_with_the_week(
    rows: &mut Rows,
    pauses: &[usize],
    length: u32,
    options: &mut ReadOptions,
    findings: &mut Findings,
) -> bool {
    let weekends = weekends(rows, pauses);
    let (zone, is_placed) = (options.tz, options.tz.is_some() || rows.stamps.has_offsets());
    // Stamps on a clock that is not known are tried as UTC.
    let offset = |stamp: Stamp| stamp.offset.or(zone.map(|zone| zones::offset_in(zone, stamp.local))).or(Some(0));
    let in_new_york = |stamp: Stamp| {
        Stamp { offset: offset(stamp), ..stamp }.instant().and_utc().with_timezone(&New_York).naive_local()
    };
    let marks_ends = options.stamps == Some(Stamps::End);
    let own = week_end(&weekends, |stamp| stamp.local, length, marks_ends);
    let new_york = week_end(&weekends, in_new_york, length, marks_ends).filter(|new_york| match own {
        Some(own) if is_placed => new_york.weeks > own.weeks,
        Some(own) => new_york.weeks * 10 > own.weeks * 12,
        None => is_placed,
    });
    let Some(end) = new_york.or(own) else {
        let ends_on_saturday =
            |weekend: &&Weekend| weekend.last.local.weekday() == Weekday::Sat && weekend.last.local.hour() < 8;
        if weekends.iter().filter(ends_on_saturday).count() * 2 > weekends.len() {
            findings.refuse("the week runs on into Saturday morning, so midnight on these stamps is not where the market's day ends. Give the market's zone with --tz and the file's with --file-tz, and the day's end with --day-ends");
        }
        return false;
    };

    options.day_ends = Some(end.time);
    findings.pin("day-ends", Point::Time(end.time));
    if new_york.is_some() {
        if !rows.stamps.has_offsets() {
            findings.pin("file-tz", zone.unwrap_or(chrono_tz::UTC));
            (0..rows.len()).for_each(|row| {
                rows.stamps.set(row, Stamp { offset: offset(rows.stamps.get(row)), ..rows.stamps.get(row) })
            });
        }
        options.tz = Some(New_York);
        findings.pin("tz", New_York);
    }
    let clock = match new_york {
        Some(_) if is_placed => " in New York",
        Some(_) => " in New York, if the stamps are UTC as their daylight saving shows",
        None => "",
    };
    findings.decisions.push(format!(
        "each day ends when the week does, at {}{clock}, so Sunday evening is part of Monday; --day-ends sets another time",
        Point::Time(end.time)
    ));
    new_york.is_some()
}

/// None in a market that trades through most of them. A file of one such week has its own two ends.
fn weekends(rows: &Rows, pauses: &[usize]) -> Vec<Weekend> {
    let stamps = &rows.stamps;
    let is_long = |&&row: &&usize| row > 0 && stamps.seconds(row) - stamps.seconds(row - 1) > i64::from(DAY);
    let has_saturday = |weekend: &Weekend| {
        let mut dates =
            weekend.last.local.date().iter_days().take(7).take_while(|date| *date <= weekend.first.local.date());
        dates.any(|date| date.weekday() == Weekday::Sat)
    };
    let around = |&row: &usize| Weekend { last: stamps.get(row - 1), first: stamps.get(row) };
    let found: Vec<Weekend> = pauses.iter().filter(is_long).map(around).filter(has_saturday).collect();
    let (last, days) = (rows.len() - 1, (stamps.seconds(rows.len() - 1) - stamps.seconds(0)) as f64 / f64::from(DAY));
    if found.is_empty() && (4.9..=5.0).contains(&days) && stamps.dates[0].weekday() == Weekday::Sun {
        return vec![Weekend { last: stamps.get(last), first: stamps.get(0) }];
    }
    let weeks = stamps.dates.chunk_by(|a, b| a == b).count() / 7;
    if found.len() * 2 >= weeks { found } else { vec![] }
}

/// None unless, on this `clock`, most weeks end on a Friday and start on a Sunday evening.
fn week_end(
    weekends: &[Weekend],
    clock: impl Fn(Stamp) -> NaiveDateTime,
    length: u32,
    marks_ends: bool,
) -> Option<WeekEnd> {
    let placed = weekends.iter().map(|weekend| (clock(weekend.last), clock(weekend.first)));
    let (lasts, firsts): (Vec<_>, Vec<_>) = placed
        .filter(|(last, first)| last.weekday() == Weekday::Fri && first.weekday() == Weekday::Sun && first.hour() >= 12)
        .unzip();
    if lasts.len() * 2 <= weekends.len() {
        return None;
    }
    // A stamp that marks an end has been moved a second back.
    let (to_start, to_end) = if marks_ends { (length - 1, 1) } else { (0, length) };
    let end = |last: &NaiveDateTime| (last.num_seconds_from_midnight() + to_end).next_multiple_of(QUARTER_HOUR);
    let start = |first: &NaiveDateTime| first.num_seconds_from_midnight().saturating_sub(to_start) / 60 * 60;
    let (usual_end, usual_start) = (mode(lasts.iter().map(end))?, mode(firsts.iter().map(start))?);
    Some(WeekEnd {
        time: NaiveTime::MIN + TimeDelta::seconds(usual_end.min(usual_start).into()),
        weeks: lasts.iter().filter(|last| end(last) == usual_end).count(),
    })
}
