//! A timestamp, and the trading day that it belongs to.

use crate::load::options::ReadOptions;
use chrono::{FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};

/// From this hour in UTC, it is already tomorrow in some market.
const LATE_HOUR: u32 = 11;

/// A moment as the file gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub local: NaiveDateTime,
    /// Seconds east of UTC, if the file says.
    pub offset: Option<i32>,
}

impl Stamp {
    /// A value that orders stamps, also across a change of offset.
    #[inline]
    pub fn instant(&self) -> NaiveDateTime {
        match self.offset {
            None | Some(0) => self.local,
            Some(offset) => self.local - TimeDelta::seconds(offset.into()),
        }
    }

    pub fn is_late(&self) -> bool {
        self.local.hour() >= LATE_HOUR
    }

    /// Whether this could be the start of the next day further east, which only `--tz` can settle.
    pub fn may_be_tomorrow(&self, options: &ReadOptions) -> bool {
        let settled = options.tz.is_some() || options.day_ends.is_some();
        !settled && self.offset == Some(0) && self.is_late() && self.local.minute() != 59
    }

    #[inline]
    pub fn on_market_clock(&self, options: &ReadOptions) -> NaiveDateTime {
        match (options.tz, self.offset) {
            (Some(zone), Some(_)) => self.instant().and_utc().with_timezone(&zone).naive_local(),
            _ => self.local,
        }
    }

    #[inline]
    pub fn has_time(&self) -> bool {
        self.local.time() != NaiveTime::MIN
    }

    pub fn trading_date(&self, options: &ReadOptions) -> NaiveDate {
        let local = self.on_market_clock(options);
        if options.opens_next_day(local.time()) {
            local.date().succ_opt().unwrap_or(local.date())
        } else {
            local.date()
        }
    }
}

impl std::fmt::Display for Stamp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.offset.and_then(FixedOffset::east_opt) {
            Some(offset) => write!(f, "{}{offset}", self.local),
            None if self.has_time() => write!(f, "{}", self.local),
            None => write!(f, "{}", self.local.date()),
        }
    }
}
