//! The parsers, for the targets in `fuzz/`. Each may refuse its input, and none may panic.

use crate::{
    calendar::{Calendar, Schedule},
    load::{Input, Mark, ReadOptions, read_events, read_prices},
    rule::{Family, Matcher},
};
use chrono::NaiveDate;

/// The length of the input picks the flags.
pub fn table(bytes: &[u8]) {
    let options = match bytes.len() % 4 {
        0 => ReadOptions { returns: Some(rust_decimal::Decimal::new(1, 2)), ..ReadOptions::default() },
        1 => ReadOptions {
            tz: Some(chrono_tz::America::New_York),
            day_ends: "17:00".parse().ok(),
            ..ReadOptions::default()
        },
        _ => ReadOptions::default(),
    };
    let _ = read_prices(&Input::bytes("x", bytes), &options, &|_| true);
}

/// A cell to a line.
pub fn date(text: &str) {
    let options = ReadOptions { tz: Some(chrono_tz::Asia::Shanghai), ..ReadOptions::default() };
    let cells: String = text.lines().map(|cell| format!("\"{cell}\",x\n")).collect();
    let _ = read_events(&Input::bytes("x", format!("date,name\n{cells}")), &options);
}

/// A number that is read prints as one that reads the same.
pub fn number(text: &str) {
    for mark in [Mark::Point, Mark::Comma] {
        assert!(mark.parse_float(text).is_none_or(f64::is_finite));
        if let Some(number) = mark.parse(text) {
            assert_eq!(Mark::Point.parse(&number.to_string()), Some(number));
        }
    }
}

/// A rule that parses prints as one that parses the same, and can be matched.
pub fn rule(text: &str) {
    let (Ok(family), schedule, day) = (Family::parse(text), Schedule::default(), NaiveDate::default()) else { return };
    for rule in family.rules().take(2).flatten() {
        assert_eq!(rule.to_string().parse().ok().as_ref(), Some(&rule));
        let _ = Matcher::new(&Calendar::new(&[], day, day, &schedule)).days(&rule);
    }
}
