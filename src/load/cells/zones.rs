//! What follows a time of day: an offset, a zone's name, or its usual letters.

use crate::load::options::FileClock;
use chrono::{
    NaiveDateTime, Offset, TimeDelta, TimeZone,
    format::{Parsed, StrftimeItems},
};
use chrono_tz::{America, Tz};

/// Minutes east of UTC. `CST` is Chicago's, `PST` California's and `IST` India's, unless the market's own zone uses those letters.
#[rustfmt::skip]
const LETTERS: [(&str, i32); 28] = [
    ("EST", -300), ("EDT", -240), ("CST", -360), ("CDT", -300), ("MST", -420), ("MDT", -360), ("PST", -480), ("PDT", -420),
    ("BRT", -180), ("WET", 0), ("WEST", 60), ("BST", 60), ("CET", 60), ("CEST", 120), ("MEZ", 60), ("MESZ", 120),
    ("EET", 120), ("EEST", 180), ("MSK", 180), ("IST", 330), ("HKT", 480), ("SGT", 480), ("JST", 540), ("KST", 540),
    ("AEST", 600), ("AEDT", 660), ("NZST", 720), ("NZDT", 780),
];

/// Seconds east of UTC.
pub fn offset(text: &str, local: NaiveDateTime) -> Option<i32> {
    // Java writes the zone's name in brackets, after the offset.
    let text = text.split_once('[').map_or(text, |(offset, _)| offset);
    match text.strip_prefix("GMT").or(text.strip_prefix("UTC")).unwrap_or(text) {
        "" | "Z" => Some(0),
        signed if signed.starts_with(['+', '-', '−']) => {
            let mut parsed = Parsed::new();
            chrono::format::parse(&mut parsed, signed.split(' ').next()?, StrftimeItems::new("%#z")).ok()?;
            parsed.offset()
        }
        name => match LETTERS.iter().find(|(letters, _)| *letters == name) {
            Some((_, minutes)) => Some(minutes * 60),
            None => Some(offset_in(named(name)?, local)),
        },
    }
}

/// A zone whose offset changes with the season.
pub fn named(name: &str) -> Option<Tz> {
    match name {
        "ET" => Some(America::New_York),
        "CT" => Some(America::Chicago),
        "PT" => Some(America::Los_Angeles),
        _ => {
            if name.contains(|c: char| c.is_lowercase()) {
                name.parse().ok()
            } else {
                None
            }
        }
    }
}

/// The first offset of a time that comes twice, and the old one of a time that is skipped.
pub fn offset_in(zone: Tz, local: NaiveDateTime) -> i32 {
    let before = || zone.offset_from_utc_datetime(&(local - TimeDelta::days(1)));
    zone.offset_from_local_datetime(&local).earliest().unwrap_or_else(before).fix().local_minus_utc()
}

impl FileClock {
    pub fn offset(self, local: NaiveDateTime) -> i32 {
        const AHEAD: i32 = 7 * 3_600;
        match self {
            Self::Zone(zone) => offset_in(zone, local),
            Self::MetaTrader => offset_in(America::New_York, local - TimeDelta::seconds(AHEAD.into())) + AHEAD,
        }
    }
}

/// Letters that stand for different zones in different places.
pub const SHARED_LETTERS: [&str; 3] = ["CST", "IST", "PST"];
