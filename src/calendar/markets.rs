//! The hours, holidays and closures of each built-in exchange.

use super::exchange::{Exchange, Holiday};
use crate::{Result, market::Session, words};
use chrono::{
    NaiveTime,
    Weekday::{self, Mon, Thu, Tue},
};
use finance_dates::holiday::{
    HolidayRule,
    WeekendRoll::{self, ForwardMonday, NearestWeekday, SundayToMonday},
};
use std::ops::RangeInclusive;

const END: i32 = 9999;
const ALL: RangeInclusive<i32> = 0..=END;
const STAYS: WeekendRoll = WeekendRoll::None;

const fn at(hour: u32, minute: u32) -> NaiveTime {
    NaiveTime::from_hms_opt(hour, minute, 0).expect("a time of day")
}

const fn hours(zone: chrono_tz::Tz, opens: NaiveTime, closes: NaiveTime) -> Session {
    Session { zone, opens, closes, is_an_exchanges: true }
}

const fn on(month: u32, day: u32, roll: WeekendRoll) -> HolidayRule {
    HolidayRule::Fixed { month, day, roll, since_year: None, until_year: None }
}

const fn nth(n: i32, weekday: Weekday, month: u32) -> HolidayRule {
    HolidayRule::NthWeekday { month, weekday, n, since_year: None, until_year: None }
}

const fn easter(offset_days: i32) -> HolidayRule {
    HolidayRule::EasterOffset { offset_days, since_year: None, until_year: None }
}

const fn first_from(weekday: Weekday, month: u32, day: u32) -> HolidayRule {
    HolidayRule::WeekdayOnOrAfter { month, day, weekday, since_year: None, until_year: None }
}

const fn equinox(spring: bool) -> HolidayRule {
    HolidayRule::JapaneseEquinox { spring, since_year: None, until_year: None }
}

const fn only(table: &'static [(i32, u32, u32)]) -> HolidayRule {
    HolidayRule::Tabulated { table }
}

const CHRISTMAS_AND_BOXING_DAY: HolidayRule =
    HolidayRule::ConsecutivePair { month: 12, day: 25, roll: ForwardMonday, since_year: None, until_year: None };

pub(super) static EXCHANGES: [Exchange; 12] =
    [NEW_YORK, CHICAGO, TORONTO, LONDON, FRANKFURT, EURONEXT, LISBON, TOKYO, HONG_KONG, SHANGHAI, MUMBAI, SYDNEY];

pub fn exchange_named(code: &str) -> Result<&'static Exchange> {
    let has_code = |exchange: &&Exchange| exchange.codes.iter().any(|known| known.eq_ignore_ascii_case(code));
    EXCHANGES.iter().find(has_code).ok_or_else(|| {
        let known = words::some_of(EXCHANGES.iter().map(|exchange| exchange.codes[0]), 20);
        bad_usage!(
            "no schedule for the exchange `{}`. Choose from {known}, or list its holidays with --holidays FILE",
            words::excerpt(code)
        )
    })
}

const NEW_YORK: Exchange = Exchange {
    codes: &["XNYS", "NYSE"],
    currency: "USD",
    session: hours(chrono_tz::America::New_York, at(9, 30), at(16, 0)),
    years: 1953..=2040,
    holidays: &[
        Holiday("new-year", ALL, on(1, 1, SundayToMonday)),
        Holiday("mlk", 1998..=END, nth(3, Mon, 1)),
        Holiday("lincoln", 0..=1953, on(2, 12, SundayToMonday)),
        Holiday("presidents", 0..=1963, on(2, 22, SundayToMonday)),
        Holiday("presidents", 1964..=1970, on(2, 22, NearestWeekday)),
        Holiday("presidents", 1971..=END, nth(3, Mon, 2)),
        Holiday("good-friday", ALL, easter(-2)),
        Holiday("memorial", 0..=1963, on(5, 30, SundayToMonday)),
        Holiday("memorial", 1964..=1969, on(5, 30, NearestWeekday)),
        Holiday("memorial", 1971..=END, nth(-1, Mon, 5)),
        Holiday("juneteenth", 2022..=END, on(6, 19, NearestWeekday)),
        Holiday("independence", 0..=1953, on(7, 4, SundayToMonday)),
        Holiday("independence", 1954..=END, on(7, 4, NearestWeekday)),
        Holiday("labor", ALL, nth(1, Mon, 9)),
        Holiday("columbus", 0..=1953, on(10, 12, SundayToMonday)),
        Holiday("election", 0..=1968, first_from(Tue, 11, 2)),
        Holiday("election", ALL, only(&[(1972, 11, 7), (1976, 11, 2), (1980, 11, 4)])),
        Holiday("veterans", 0..=1953, on(11, 11, SundayToMonday)),
        Holiday("thanksgiving", ALL, nth(4, Thu, 11)),
        Holiday("christmas", ALL, on(12, 25, NearestWeekday)),
    ],
    tabulated: "",
    announced: "1956-12-24 1958-12-26 1961-05-29 1968-02-12 1968-04-09 1968-07-05 1968-11-11 \
        1968-06-12 1968-06-19 1968-06-26 1968-07-10 1968-07-17 1968-07-24 1968-07-31 1968-08-07 \
        1968-08-14 1968-08-21 1968-08-28 1968-09-11 1968-09-18 1968-09-25 1968-10-02 1968-10-09 \
        1968-10-16 1968-10-23 1968-10-30 1968-11-20 1968-12-04 1968-12-11 1968-12-18 \
        1969-07-21 1972-12-28 1973-01-25 1994-04-27 2004-06-11 2007-01-02 2018-12-05 2025-01-09",
    sudden: "1963-11-25 1969-02-10 1969-03-31 1977-07-14 1985-09-27 \
        2001-09-11 2001-09-12 2001-09-13 2001-09-14 2012-10-29 2012-10-30",
};

const LONDON: Exchange = Exchange {
    codes: &["XLON", "LSE"],
    currency: "GBP",
    session: hours(chrono_tz::Europe::London, at(8, 0), at(16, 30)),
    years: 2000..=2040,
    holidays: &[
        Holiday("new-year", ALL, on(1, 1, ForwardMonday)),
        Holiday("good-friday", ALL, easter(-2)),
        Holiday("easter-monday", ALL, easter(1)),
        Holiday("early-may", 0..=2019, nth(1, Mon, 5)),
        Holiday("early-may", ALL, only(&[(2020, 5, 8)])),
        Holiday("early-may", 2021..=END, nth(1, Mon, 5)),
        Holiday("spring", 0..=2001, nth(-1, Mon, 5)),
        Holiday("spring", 2003..=2011, nth(-1, Mon, 5)),
        Holiday("spring", 2013..=2021, nth(-1, Mon, 5)),
        Holiday("spring", 2023..=END, nth(-1, Mon, 5)),
        Holiday("spring", ALL, only(&[(2002, 6, 4), (2012, 6, 4), (2022, 6, 2)])),
        Holiday("royal", ALL, only(&[(2002, 6, 3), (2011, 4, 29), (2012, 6, 5), (2022, 6, 3), (2023, 5, 8)])),
        Holiday("summer", ALL, nth(-1, Mon, 8)),
        Holiday("christmas", ALL, CHRISTMAS_AND_BOXING_DAY),
    ],
    tabulated: "",
    announced: "2022-09-19",
    sudden: "",
};

const FRANKFURT: Exchange = Exchange {
    codes: &["XETR"],
    currency: "EUR",
    session: hours(chrono_tz::Europe::Berlin, at(9, 0), at(17, 30)),
    years: 2003..=2040,
    holidays: &[
        Holiday("new-year", ALL, on(1, 1, STAYS)),
        Holiday("good-friday", ALL, easter(-2)),
        Holiday("easter-monday", ALL, easter(1)),
        Holiday("labour", ALL, on(5, 1, STAYS)),
        Holiday("whit-monday", 2007..=2007, easter(50)),
        Holiday("whit-monday", 2015..=2021, easter(50)),
        Holiday("unity", 2014..=2021, on(10, 3, STAYS)),
        Holiday("reformation", 2017..=2017, on(10, 31, STAYS)),
        Holiday("christmas", ALL, on(12, 24, STAYS)),
        Holiday("christmas", ALL, on(12, 25, STAYS)),
        Holiday("christmas", ALL, on(12, 26, STAYS)),
        Holiday("new-year", ALL, on(12, 31, STAYS)),
    ],
    tabulated: "",
    announced: "",
    sudden: "",
};

const TORONTO: Exchange = Exchange {
    codes: &["XTSE", "TSX"],
    currency: "CAD",
    session: hours(chrono_tz::America::Toronto, at(9, 30), at(16, 0)),
    years: 2000..=2040,
    holidays: &[
        Holiday("new-year", ALL, on(1, 1, ForwardMonday)),
        Holiday("family", 2008..=END, nth(3, Mon, 2)),
        Holiday("good-friday", ALL, easter(-2)),
        Holiday("victoria", ALL, first_from(Mon, 5, 18)),
        Holiday("canada", ALL, on(7, 1, ForwardMonday)),
        Holiday("civic", ALL, nth(1, Mon, 8)),
        Holiday("labour", ALL, nth(1, Mon, 9)),
        Holiday("thanksgiving", ALL, nth(2, Mon, 10)),
        Holiday("christmas", ALL, CHRISTMAS_AND_BOXING_DAY),
    ],
    tabulated: "",
    announced: "",
    sudden: "2001-09-11 2001-09-12 2008-12-17",
};

const TOKYO: Exchange = Exchange {
    codes: &["XJPX", "XTKS"],
    currency: "JPY",
    session: hours(chrono_tz::Asia::Tokyo, at(9, 0), at(15, 30)),
    years: 2000..=2040,
    holidays: &[
        Holiday("new-year", ALL, on(1, 1, STAYS)),
        Holiday("new-year", ALL, on(1, 2, STAYS)),
        Holiday("new-year", ALL, on(1, 3, STAYS)),
        Holiday("coming-of-age", ALL, nth(2, Mon, 1)),
        Holiday("foundation", ALL, on(2, 11, SundayToMonday)),
        Holiday("emperor", 2020..=END, on(2, 23, SundayToMonday)),
        Holiday("spring-equinox", ALL, equinox(true)),
        Holiday("showa", ALL, on(4, 29, SundayToMonday)),
        Holiday("golden-week", ALL, on(5, 3, STAYS)),
        Holiday("golden-week", ALL, on(5, 4, STAYS)),
        Holiday("golden-week", ALL, on(5, 5, SundayToMonday)),
        // In lieu of a Sunday the 3rd or 4th.
        Holiday("golden-week", ALL, only(&[(2008, 5, 6), (2009, 5, 6), (2014, 5, 6), (2015, 5, 6), (2020, 5, 6)])),
        Holiday("golden-week", ALL, only(&[(2025, 5, 6), (2026, 5, 6), (2031, 5, 6), (2036, 5, 6), (2037, 5, 6)])),
        Holiday("enthronement", 2019..=2019, on(4, 30, STAYS)),
        Holiday("enthronement", 2019..=2019, on(5, 1, STAYS)),
        Holiday("enthronement", 2019..=2019, on(5, 2, STAYS)),
        Holiday("enthronement", 2019..=2019, on(10, 22, STAYS)),
        Holiday("marine", 0..=2002, on(7, 20, SundayToMonday)),
        Holiday("marine", 2003..=2019, nth(3, Mon, 7)),
        Holiday("marine", ALL, only(&[(2020, 7, 23), (2021, 7, 22)])),
        Holiday("marine", 2022..=END, nth(3, Mon, 7)),
        Holiday("mountain", 2016..=2019, on(8, 11, SundayToMonday)),
        Holiday("mountain", ALL, only(&[(2020, 8, 10), (2021, 8, 9)])),
        Holiday("mountain", 2022..=END, on(8, 11, SundayToMonday)),
        Holiday("aged", 0..=2002, on(9, 15, SundayToMonday)),
        Holiday("aged", 2003..=END, nth(3, Mon, 9)),
        Holiday("citizens", ALL, only(&[(2009, 9, 22), (2015, 9, 22), (2026, 9, 22), (2032, 9, 21), (2037, 9, 22)])),
        Holiday("autumn-equinox", ALL, equinox(false)),
        Holiday("sports", 0..=2019, nth(2, Mon, 10)),
        Holiday("sports", ALL, only(&[(2020, 7, 24), (2021, 7, 23)])),
        Holiday("sports", 2022..=END, nth(2, Mon, 10)),
        Holiday("culture", ALL, on(11, 3, SundayToMonday)),
        Holiday("labour-thanksgiving", ALL, on(11, 23, SundayToMonday)),
        Holiday("emperor", 0..=2018, on(12, 23, SundayToMonday)),
        Holiday("new-year", ALL, on(12, 31, STAYS)),
    ],
    tabulated: "",
    announced: "",
    sudden: "2020-10-01",
};

const SYDNEY: Exchange = Exchange {
    codes: &["XASX", "ASX"],
    currency: "AUD",
    session: hours(chrono_tz::Australia::Sydney, at(10, 0), at(16, 0)),
    years: 2000..=2040,
    holidays: &[
        Holiday("new-year", ALL, on(1, 1, ForwardMonday)),
        Holiday("australia", ALL, on(1, 26, ForwardMonday)),
        Holiday("good-friday", ALL, easter(-2)),
        Holiday("easter-monday", ALL, easter(1)),
        Holiday("anzac", ALL, on(4, 25, STAYS)),
        Holiday("anzac", ALL, only(&[(2010, 4, 26), (2011, 4, 26)])),
        Holiday("kings-birthday", ALL, nth(2, Mon, 6)),
        Holiday("christmas", ALL, CHRISTMAS_AND_BOXING_DAY),
    ],
    tabulated: "",
    announced: "2022-09-22",
    sudden: "",
};

/// The days without any session. On other US holidays it trades short hours.
const CHICAGO: Exchange = Exchange {
    codes: &["CMES", "XCME", "CME"],
    currency: "USD",
    session: hours(chrono_tz::America::Chicago, at(17, 0), at(16, 0)),
    years: 2003..=2040,
    holidays: &[
        Holiday("new-year", ALL, on(1, 1, SundayToMonday)),
        Holiday("good-friday", ALL, easter(-2)),
        Holiday("christmas", ALL, on(12, 25, NearestWeekday)),
    ],
    tabulated: "",
    announced: "2004-06-11 2007-01-02 2018-12-05 2025-01-09",
    sudden: "",
};

const EURONEXT: Exchange = Exchange {
    codes: &["XPAR", "XAMS", "XBRU", "EURONEXT"],
    currency: "EUR",
    session: hours(chrono_tz::Europe::Paris, at(9, 0), at(17, 30)),
    years: 2003..=2040,
    holidays: &[
        Holiday("new-year", ALL, on(1, 1, STAYS)),
        Holiday("good-friday", ALL, easter(-2)),
        Holiday("easter-monday", ALL, easter(1)),
        Holiday("labour", ALL, on(5, 1, STAYS)),
        Holiday("christmas", ALL, on(12, 25, STAYS)),
        Holiday("christmas", ALL, on(12, 26, STAYS)),
    ],
    tabulated: "",
    announced: "",
    sudden: "",
};

/// It keeps Euronext's days and hours, on a clock that is an hour behind Paris.
const LISBON: Exchange =
    Exchange { codes: &["XLIS"], session: hours(chrono_tz::Europe::Lisbon, at(8, 0), at(16, 30)), ..EURONEXT };

const HONG_KONG: Exchange = Exchange {
    codes: &["XHKG", "HKEX"],
    currency: "HKD",
    session: hours(chrono_tz::Asia::Hong_Kong, at(9, 30), at(16, 0)),
    years: 2001..=2040,
    holidays: &[],
    tabulated: include_str!("holidays/XHKG.txt"),
    announced: "",
    // Typhoons and rainstorms.
    sudden: "2001-07-06 2001-07-25 2008-08-06 2008-08-22 2011-09-29 2013-08-14 2016-08-02 2016-10-21 2017-08-23 \
        2020-10-13 2021-10-13 2023-07-17 2023-09-01 2023-09-08 2024-09-06",
};

const SHANGHAI: Exchange = Exchange {
    codes: &["XSHG", "SSE"],
    currency: "CNY",
    session: hours(chrono_tz::Asia::Shanghai, at(9, 30), at(15, 0)),
    years: 2001..=2027,
    holidays: &[],
    tabulated: include_str!("holidays/XSHG.txt"),
    announced: "",
    // The New Year's closure was lengthened after it had begun.
    sudden: "2020-01-31",
};

const MUMBAI: Exchange = Exchange {
    codes: &["XNSE", "NSE", "XBOM"],
    currency: "INR",
    session: hours(chrono_tz::Asia::Kolkata, at(9, 15), at(15, 30)),
    years: 2001..=2026,
    holidays: &[],
    tabulated: include_str!("holidays/XNSE.txt"),
    announced: "",
    sudden: "",
};
