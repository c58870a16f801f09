//! When a price printed, in a form that compares between markets.

use super::{point::Point, quote::Moment};
use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, collections::HashMap, sync::LazyLock};

/// By the exchange's zone and the date.
static EARLY_CLOSES: LazyLock<HashMap<(Tz, NaiveDate), NaiveTime>> = LazyLock::new(|| {
    let mut closes = HashMap::new();
    for mut words in include_str!("early_closes.txt").lines().map(|line| line.split(' ')) {
        if let (Some(Ok(zone)), Some(Ok(time))) = (words.next().map(str::parse), words.next().map(str::parse)) {
            closes.extend(words.filter_map(|date| Some(((zone, date.parse().ok()?), time))));
        }
    }
    closes
});

/// The hours of a trading day. One that opens at or after its closing time opens on the evening before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Session {
    pub zone: Tz,
    pub opens: NaiveTime,
    pub closes: NaiveTime,
    /// They are the hours of the built-in exchange in that zone, which closes early on some days.
    pub is_an_exchanges: bool,
}

impl Session {
    pub fn closes_on(self, date: NaiveDate) -> NaiveTime {
        self.early_close(date).unwrap_or(self.on(date).closes)
    }

    /// The regular hours as they were on a date.
    pub fn on(self, date: NaiveDate) -> Self {
        let is_before =
            |year, month, day| self.is_an_exchanges && Some(date) < NaiveDate::from_ymd_opt(year, month, day);
        let hour = |hour| NaiveTime::MIN + TimeDelta::hours(hour);
        match self.zone {
            Tz::Asia__Tokyo if is_before(2024, 11, 5) => Self { closes: hour(15), ..self },
            Tz::Asia__Hong_Kong if is_before(2011, 3, 7) => Self { opens: hour(10), ..self },
            _ => self,
        }
    }

    /// The day that an instant belongs to.
    pub fn trading_day(self, time: DateTime<Utc>) -> NaiveDate {
        let local = time.with_timezone(&self.zone).naive_local();
        local.date() + TimeDelta::days((self.opens >= self.closes && local.time() >= self.opens).into())
    }

    pub fn early_close(self, date: NaiveDate) -> Option<NaiveTime> {
        if self.is_an_exchanges { EARLY_CLOSES.get(&(self.zone, date)).copied() } else { None }
    }
}

/// What is known of the times of a market's prices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Clock {
    #[default]
    Unknown,
    /// Daily bars, whose open and close are the session's.
    Session(Session),
    /// Intraday bars, whose stamps are on this zone's clock.
    Stamped { zone: Tz, day_start: NaiveTime },
}

/// When a price printed.
#[derive(Clone, Copy, Debug)]
pub struct Instant {
    /// Its trading day.
    pub date: NaiveDate,
    /// None if its market's clock is not known.
    pub utc: Option<NaiveDateTime>,
}

impl Clock {
    pub fn session(self) -> Option<Session> {
        match self {
            Self::Unknown => None,
            Self::Session(session) => Some(session),
            Self::Stamped { zone, day_start } => {
                let closes = if day_start == NaiveTime::MIN { day_start - TimeDelta::seconds(1) } else { day_start };
                Some(Session { zone, opens: day_start, closes, is_an_exchanges: false })
            }
        }
    }
    pub fn instant(self, moment: Moment) -> Instant {
        let (zone, local) = match self {
            Self::Unknown => return Instant { date: moment.date, utc: None },
            Self::Session(session) if moment == Moment::open(moment.date) => {
                let days_before = TimeDelta::days((session.opens >= session.closes).into());
                (session.zone, moment.date.and_time(session.on(moment.date).opens) - days_before)
            }
            Self::Session(session) => (session.zone, moment.date.and_time(session.closes_on(moment.date))),
            Self::Stamped { zone, day_start } => {
                let start = Point::date_on_clock(moment.date, 0, day_start).and_time(day_start);
                (zone, start + TimeDelta::seconds(moment.place.into()))
            }
        };
        // A time that the clocks skip is taken as the same time in the hour after.
        let placed = |local| zone.from_local_datetime(&local).latest().map(|time| time.naive_utc());
        Instant { date: moment.date, utc: placed(local).or_else(|| placed(local + TimeDelta::hours(1))) }
    }
}

impl Instant {
    /// Which came first. On one date that cannot be said unless both clocks are known.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        match (self.utc, other.utc) {
            (Some(own), Some(other)) => Some(own.cmp(&other)),
            _ if self.date == other.date => None,
            _ => Some(self.date.cmp(&other.date)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono_tz::America::{Chicago, New_York};

    #[test]
    fn instants_follow_daylight_saving_and_evening_opens() {
        let time = |text: &str| text.parse::<NaiveTime>().unwrap();
        let globex = Clock::Session(Session {
            zone: Chicago,
            opens: time("17:00"),
            closes: time("16:00"),
            is_an_exchanges: true,
        });
        let currency = Clock::Stamped { zone: New_York, day_start: time("17:00") };
        let (winter, summer) = ("2024-01-10".parse().unwrap(), "2024-07-10".parse().unwrap());
        for (clock, moment, utc) in [
            (globex, Moment::open(winter), "2024-01-09 23:00:00"),
            (globex, Moment::close(summer), "2024-07-10 21:00:00"),
            // The day after Thanksgiving ends at noon.
            (globex, Moment::close("2024-11-29".parse().unwrap()), "2024-11-29 18:00:00"),
            (currency, Moment { date: summer, place: 3 * 3_600 }, "2024-07-10 00:00:00"),
        ] {
            assert_eq!(clock.instant(moment).utc.unwrap().to_string(), utc);
        }
    }
}
