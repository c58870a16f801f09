//! Intraday rows beyond an exchange's regular session.

use super::findings::Findings;
use crate::{
    calendar::Exchange,
    load::{
        cells::{Stamp, zones},
        layout::Field,
        options::{ReadOptions, Stamps},
        prices::{rows::Rows, source::Source},
    },
    market::{Point, Session},
    words::count,
};
use chrono::{NaiveDateTime, NaiveTime, Timelike};
use chrono_tz::Tz;

/// In seconds. An auction prints this soon after the close.
const GRACE: i64 = 15 * 60;
const HOUR: i64 = 3_600;

#[derive(Default)]
pub struct Regular {
    /// How many rows were dropped.
    pub dropped: usize,
    /// The market's zone has been set to the exchange's, since its session runs across the stamps' midnight.
    pub changed_clock: bool,
}

/// Drops the rows outside the session. None if the market has no exchange with a session inside the day.
///
/// The rows are in order, on the market's clock, and each lasts `length` seconds. `pauses` are those that start a session.
pub fn keep_regular_session(
    source: &Source,
    rows: &mut Rows,
    pauses: &[usize],
    length: u32,
    options: &mut ReadOptions,
    findings: &mut Findings,
) -> Option<Regular> {
    let own_zone = options.tz;
    let on_clock = |rows: &Rows, row: usize, zone: Tz| in_zone(rows.stamps.get(row), own_zone, zone);
    let dates_in = |zone| {
        let mut dates: Vec<_> = pauses.iter().map(|&row| on_clock(rows, row, zone).date()).collect();
        dates.sort_unstable();
        dates.dedup();
        dates.into()
    };
    let exchange = source.exchange().given().or_else(|| source.exchange().agreeing(dates_in, |_| false))?;
    let session = exchange.session;
    let is_round_the_clock = pauses.len() * 2 < rows.dates().chunk_by(|a, b| a == b).count();
    let usual = session.on(rows.date(rows.len() / 2));
    let is_another_session = options.session.is_some_and(|given| given != (usual.opens, usual.closes));
    if session.opens >= session.closes || is_round_the_clock || is_another_session {
        return None;
    }

    let times = |rows: &Rows, row: usize| on_clock(rows, row, session.zone);
    let (day, length) = (UsualDay::new(rows, pauses, times), i64::from(length));
    let (opens, closes) = (seconds(usual.opens), seconds(usual.closes));
    let is_placed = own_zone.is_some() || rows.stamps.has_offsets();
    let keeps_the_hours =
        (opens - GRACE..=opens + length).contains(&day.first) && (closes - length..=closes + GRACE).contains(&day.last);
    let starts_late = !rows.stamps.has_offsets() && day.first > opens + length + HOUR / 2 && day.last > closes + GRACE;
    if !is_placed && !keeps_the_hours || starts_late {
        if is_placed || day.span > closes - opens + 2 * GRACE {
            findings.refuse(unplaced(source, exchange));
        }
        return Some(Regular::default());
    }

    // How far a bar runs before its stamp and after it. A stamp that marks an end has been moved a second back.
    let extent = match options.stamps {
        Some(Stamps::End) => Some((length - 1, 1)),
        Some(Stamps::Start) => Some((0, length)),
        None if source.head.plan.lists_trades => Some((0, 1)),
        None if day.first == opens => Some((0, length)),
        None if keeps_the_hours && day.last == closes => Some((length, 0)),
        None => None,
    };
    let found = Outside::find(rows, session, extent.unwrap_or((length, length)), times);
    if extent.is_none() && found.days > 0 {
        findings.refuse(format!(
            "{}: it has bars beyond {}, and which of them lie inside depends on what the stamps mean. Give --stamps start or --stamps end",
            source.fingerprint.name,
            hours(exchange)
        ));
        return Some(Regular::default());
    }
    // A file of regular hours may have an auction after the close, which is the close. One of extended hours has trading then.
    let outside = if found.days * 10 > pauses.len() { found.all } else { found.on_those_days };
    if outside.len() == rows.len() {
        findings.refuse(unplaced(source, exchange));
        return Some(Regular::default());
    }
    if !outside.is_empty() {
        // A bar that began before the open has no true one.
        found.across_the_open.iter().for_each(|&row| rows.set(Field::Open, row, None));
        rows.remove(&outside);
        findings.decisions.push(format!(
            "{} beyond {}, early closes included, were left out; --session chooses other hours",
            count(outside.len(), "row"),
            hours(exchange)
        ));
    }
    let changed_clock =
        own_zone.is_none() && is_placed && (0..rows.len()).any(|row| times(rows, row).date() != rows.date(row));
    if changed_clock {
        options.tz = Some(session.zone);
        findings.pin("tz", session.zone);
        findings.decisions.push(format!("the days are those of {}, where the market is", session.zone));
    }
    Some(Regular { dropped: outside.len(), changed_clock })
}

/// A stamp on a clock that is not known stays as it is.
fn in_zone(stamp: Stamp, own_zone: Option<Tz>, zone: Tz) -> NaiveDateTime {
    let offset = stamp.offset.or_else(|| Some(zones::offset_in(own_zone.filter(|own| *own != zone)?, stamp.local)));
    match offset {
        Some(_) if own_zone != Some(zone) => {
            Stamp { offset, ..stamp }.instant().and_utc().with_timezone(&zone).naive_local()
        }
        _ => stamp.local,
    }
}

fn seconds(time: NaiveTime) -> i64 {
    time.num_seconds_from_midnight().into()
}

fn hours(exchange: &Exchange) -> String {
    let Session { opens, closes, .. } = exchange.session;
    format!("{}'s regular session of {}..{}", exchange.codes[0], Point::Time(opens), Point::Time(closes))
}

fn unplaced(source: &Source, exchange: &Exchange) -> String {
    format!(
        "{}: it has bars beyond {}, and the stamps' clock is not known, so nor is the open or the close. Give --tz {} with \
         --stamps, and --file-tz if the stamps are on another clock; or give --session, or --exchange none to take every bar",
        source.fingerprint.name,
        hours(exchange),
        exchange.session.zone
    )
}

/// The middle value over the sessions of each of these, in seconds.
struct UsualDay {
    first: i64,
    last: i64,
    span: i64,
}

impl UsualDay {
    fn new(rows: &Rows, pauses: &[usize], time: impl Fn(&Rows, usize) -> NaiveDateTime) -> Self {
        let lasts: Vec<usize> = pauses[1..].iter().chain([&rows.len()]).map(|next| next - 1).collect();
        let median = |mut values: Vec<i64>| {
            values.sort_unstable();
            values[values.len() / 2]
        };
        let of_day = |among: &[usize]| median(among.iter().map(|&row| seconds(time(rows, row).time())).collect());
        let span = |(&first, &last): (&usize, &usize)| rows.stamps.seconds(last) - rows.stamps.seconds(first);
        Self {
            first: of_day(pauses),
            last: of_day(&lasts),
            span: median(pauses.iter().zip(&lasts).map(span).collect()),
        }
    }
}

#[derive(Default)]
struct Outside {
    all: Vec<usize>,
    /// How many days have a bar that is well outside, and the rows outside on those.
    days: usize,
    on_those_days: Vec<usize>,
    across_the_open: Vec<usize>,
}

impl Outside {
    fn find(
        rows: &Rows,
        session: Session,
        (before, after): (i64, i64),
        time: impl Fn(&Rows, usize) -> NaiveDateTime,
    ) -> Self {
        let (mut found, mut opens) = (Self::default(), 0);
        let (mut date, mut closes, mut listed, mut is_extended) = (None, 0, 0, false);
        for row in 0..rows.len() {
            let local = time(rows, row);
            if date != Some(local.date()) {
                date = Some(local.date());
                opens = seconds(session.on(local.date()).opens);
                closes = seconds(session.closes_on(local.date()));
                listed = found.all.len();
                is_extended = false;
            }
            let (start, end) = (seconds(local.time()) - before, seconds(local.time()) + after);
            if end <= opens || start >= closes {
                found.all.push(row);
                if !is_extended && (end <= opens - GRACE || start >= closes + GRACE) {
                    is_extended = true;
                    found.days += 1;
                }
                if is_extended {
                    found.on_those_days.extend(&found.all[listed..]);
                    listed = found.all.len();
                }
            } else if start < opens && is_extended {
                found.across_the_open.push(row);
            }
        }
        found
    }
}
