//! Which trading day each row belongs to.

use super::rows::Rows;
use crate::{
    Result,
    load::{cells::Stamp, options::ReadOptions, table::Origin},
};
use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta, Weekday};

/// A weekend with a holiday on each side.
const LONGEST_CLOSURE: i64 = 5;

/// Whether the rows, which are in order, are mostly hours apart or less.
pub fn is_intraday(rows: &Rows) -> bool {
    let is_close = |&row: &usize| rows.stamps.seconds(row) - rows.stamps.seconds(row - 1) < 20 * 3_600;
    let needed = (rows.len().max(2) - 1).div_ceil(3);
    rows.stamps.has_times() && (1..rows.len()).filter(is_close).take(needed).count() == needed
}

/// A bar is dated by a moment inside it, so that one stamped at the day's end is in the day that it closes.
pub fn move_inside_bars(rows: &mut Rows) {
    for row in 0..rows.len() {
        let stamp = rows.stamps.get(row);
        rows.stamps.set(row, Stamp { local: stamp.local - TimeDelta::seconds(1), ..stamp });
    }
}

/// Puts the stamps on the market's clock.
pub fn to_market_clock(rows: &mut Rows, options: &ReadOptions) {
    if options.tz.is_none() || rows.stamps.offsets.is_empty() {
        return;
    }
    for row in 0..rows.len() {
        let stamp = rows.stamps.get(row);
        let local = stamp.on_market_clock(options);
        let offset = stamp.offset.map(|_| (local - stamp.instant()).num_seconds() as i32);
        rows.stamps.set(row, Stamp { local, offset });
    }
}

/// Gives each row the date of its trading day. The rows are in order, and on the market's clock.
pub fn assign_dates(rows: &mut Rows, options: &ReadOptions, is_intraday: bool) {
    if options.day_ends.is_none_or(|end| end == NaiveTime::MIN) {
        return;
    }
    let (stamps, mut sessions, mut next_session) = (&mut rows.stamps, [false; 7], None);
    for (date, time) in stamps.dates.iter().zip(&stamps.times) {
        sessions[date.weekday() as usize] |= !options.opens_next_day(*time);
    }
    // Ticks after the day's end belong to the next day that trades, and must not make one of a holiday.
    let trades = |date: &NaiveDate| date.weekday().number_from_monday() <= 5 || sessions[date.weekday() as usize];
    for (date, time) in stamps.dates.iter_mut().zip(&stamps.times).rev() {
        if !options.opens_next_day(*time) {
            next_session = Some(*date);
            continue;
        }
        *date = date.succ_opt().unwrap_or(*date);
        if is_intraday {
            let near = next_session.filter(|next: &NaiveDate| (*next - *date).num_days() <= LONGEST_CLOSURE);
            *date = near.or_else(|| date.iter_days().find(trades)).unwrap_or(*date);
        }
    }
}

/// Daily bars may be stamped with the moment their day began or ended, on any clock. A wrong
/// reading moves every weekday by one, which shows as bars on a weekend.
pub fn refuse_shifted_dates(origin: &Origin, rows: &Rows, options: &ReadOptions) -> Result<()> {
    let has = |weekday| rows.dates().iter().any(|date| date.weekday() == weekday);
    // The last row may be a live quote from a Sunday evening.
    let late_on = |weekday| {
        (0..rows.len() - 1).find(|&row| rows.date(row).weekday() == weekday && rows.stamps.get(row).is_late())
    };
    let (shifted, message) = match options.day_ends {
        None => (
            [Weekday::Sun, Weekday::Sat].into_iter().filter(|day| !has(day.pred())).find_map(late_on),
            "this daily bar is stamped late on a weekend, so the dates may be a day early. If the stamps are UTC, give \
            the market's zone with --tz, such as Asia/Tokyo. If they mark the start of the next day, give that time with \
            --day-ends: for currencies, --tz America/New_York --day-ends 17:00. If the dates are right, give --day-ends 24:00",
        ),
        Some(_) => (
            late_on(Weekday::Sat).filter(|&row| options.opens_next_day(rows.stamps.time(row)) && !has(Weekday::Mon)),
            "--day-ends moves this daily bar from a Friday to a Saturday. The stamps mark each day's close, so leave it out",
        ),
    };
    if let Some(row) = shifted {
        return Err(origin.error_on_line(rows.line(row), message));
    }
    // In a market that trades on every day, nothing shows such a shift.
    if has(Weekday::Sun) && (0..rows.len()).all(|row| rows.stamps.get(row).may_be_tomorrow(options)) {
        return Err(origin.error(
            "the daily bars are stamped late in the UTC day, which is tomorrow further east. Give the market's zone with --tz, or --tz UTC if the dates are right",
        ));
    }
    Ok(())
}

/// No market trades five days a week with Saturday among them and Monday not.
pub fn refuse_shifted_week(origin: &Origin, rows: &Rows, options: &ReadOptions) -> Result<()> {
    let mut counts = [0; 7];
    rows.dates().iter().for_each(|date| counts[date.weekday() as usize] += 1);
    let trades = |weekday: Weekday| counts[weekday as usize] * 10 > rows.len();
    let days = counts.iter().filter(|&&count| count * 10 > rows.len()).count();
    if days == 5 && trades(Weekday::Sat) && !trades(Weekday::Mon) && options.day_ends != Some(NaiveTime::MIN) {
        return Err(origin.error("the week has five days, with Saturday and without Monday, so the dates look shifted. If they are stamps from another zone, give the market's with --tz. If they are counts of days, give --date-format days-since-1970, days-since-1960 or days-since-1904. If they are right, give --day-ends 24:00"));
    }
    Ok(())
}

pub fn refuse_disorder(origin: &Origin, rows: &Rows) -> Result<()> {
    let fault = "the timestamps' offsets put their dates out of order. Give --tz to use one zone";
    match rows.dates().array_windows().position(|[date, next]| date > next) {
        Some(row) => Err(origin.error_on_line(rows.line(row + 1), fault)),
        None => Ok(()),
    }
}
