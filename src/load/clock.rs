//! Which trading day a timestamp belongs to.

use super::{ReadOptions, Table, dates::Stamp, layout::Layout, rows::Row};
use crate::Result;
use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike, Weekday};

/// From this hour in UTC, it is already tomorrow in some market.
const LATE_HOUR: u32 = 11;
/// A weekend with a holiday on each side.
const LONGEST_CLOSURE: i64 = 5;

impl Stamp {
    fn is_late(&self) -> bool {
        self.local.hour() >= LATE_HOUR
    }

    /// Whether this could be the start of the next day further east, which only `--tz` can settle.
    pub fn may_be_tomorrow(&self, options: &ReadOptions) -> bool {
        let settled = options.tz.is_some() || options.day_ends.is_some();
        !settled && self.offset == Some(0) && self.is_late() && self.local.minute() != 59
    }

    #[inline(always)]
    fn on_market_clock(&self, options: &ReadOptions) -> NaiveDateTime {
        match (options.tz, self.offset) {
            (Some(zone), Some(_)) => self.instant().and_utc().with_timezone(&zone).naive_local(),
            _ => self.local,
        }
    }

    pub fn has_time(&self) -> bool {
        self.local.time() != NaiveTime::MIN
    }

    /// Whether both fall on one date of the market, and on the same side of the day's end.
    #[inline(always)]
    pub fn shares_session(&self, other: &Self, options: &ReadOptions) -> bool {
        let (own, others) = (self.on_market_clock(options), other.on_market_clock(options));
        own.date() == others.date()
            && self.offset == other.offset
            && opens_next_day(own, options) == opens_next_day(others, options)
    }

    fn trading_date(&self, options: &ReadOptions) -> NaiveDate {
        let local = self.on_market_clock(options);
        local.date().succ_opt().filter(|_| opens_next_day(local, options)).unwrap_or(local.date())
    }
}

/// Dates calls or events as daily bars are dated. Stamps that are all at midnight are dates, on any clock.
pub fn dating<'a>(layout: &Layout, options: &'a ReadOptions) -> impl Fn(Stamp) -> NaiveDate + use<'a> {
    let has_times = layout.rows.clone().filter_map(|row| layout.stamp(row).ok()?).any(|stamp| stamp.has_time());
    move |stamp| if has_times { stamp.trading_date(options) } else { stamp.local.date() }
}

fn opens_next_day(local: NaiveDateTime, options: &ReadOptions) -> bool {
    options.day_ends.is_some_and(|end| end != NaiveTime::MIN && local.time() >= end)
}

/// Dates the rows, which are in order, and puts their stamps on the market's clock.
pub fn assign_dates(rows: &mut [Row], options: &ReadOptions, intraday: bool) {
    let (mut sessions, mut next_session) = ([false; 7], None);
    for row in rows.iter_mut() {
        row.bar.date = row.stamp.trading_date(options);
        row.stamp.local = row.stamp.on_market_clock(options);
        sessions[row.bar.date.weekday() as usize] |= !opens_next_day(row.stamp.local, options);
    }
    // Ticks after the day's end belong to the next day that trades, and must not make one of a holiday.
    let trades = |date: &NaiveDate| date.weekday().number_from_monday() <= 5 || sessions[date.weekday() as usize];
    for row in rows.iter_mut().rev().filter(|_| intraday) {
        let date = row.bar.date;
        if opens_next_day(row.stamp.local, options) {
            let near = next_session.filter(|next: &NaiveDate| (*next - date).num_days() <= LONGEST_CLOSURE);
            row.bar.date = near.or_else(|| date.iter_days().find(trades)).unwrap_or(date);
        } else {
            next_session = Some(date);
        }
    }
}

/// Daily bars may be stamped with the moment their day began or ended, on any clock. A wrong
/// reading moves every weekday by one, which shows as bars on a weekend.
pub fn refuse_shifted_dates(table: &Table, rows: &[Row], options: &ReadOptions) -> Result<()> {
    let has = |weekday| rows.iter().any(|row| row.bar.date.weekday() == weekday);
    // The last row may be a live quote from a Sunday evening.
    let late_on =
        |weekday| rows[..rows.len() - 1].iter().find(|row| row.bar.date.weekday() == weekday && row.stamp.is_late());
    let (shifted, message) = match options.day_ends {
        None => (
            late_on(Weekday::Sun)
                .filter(|_| !has(Weekday::Sat))
                .or(late_on(Weekday::Sat).filter(|_| !has(Weekday::Fri))),
            "this daily bar is stamped late on a weekend, so the dates may be a day early. If the stamps are UTC, give \
            the market's zone with --tz, such as Asia/Tokyo. If they mark the start of the next day, give that time with \
            --day-ends: for currencies, --tz America/New_York --day-ends 17:00. If the dates are right, give --day-ends 24:00",
        ),
        Some(_) => (
            late_on(Weekday::Sat).filter(|row| opens_next_day(row.stamp.local, options) && !has(Weekday::Mon)),
            "--day-ends moves this daily bar from a Friday to a Saturday. The stamps mark each day's close, so leave it out",
        ),
    };
    shifted.map_or(Ok(()), |row| Err(table.error_at(row.index as usize, message)))
}
