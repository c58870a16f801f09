//! Dates and times, in one spelling decided over a whole column.

use super::{clock::Stamp, zones};
use crate::{Result, words::excerpt};
use chrono::{
    DateTime, Datelike, Months, NaiveDate, NaiveTime, Utc, Weekday,
    format::{Item, Parsed, StrftimeItems, parse_and_remainder},
};
use std::sync::LazyLock;

const ISO: &str = "%Y-%m-%d";
pub const YEARS: std::ops::RangeInclusive<i32> = 1600..=2400;
const DATE_PATTERNS: &str = "%Y-%m-%d|%Y/%m/%d|%Y.%m.%d|%Y%m%d|%Y年%m月%d日|%m/%d/%Y|%d/%m/%Y|%m-%d-%Y|%d-%m-%Y|%d.%m.%Y|\
    %m.%d.%Y|%m/%d/%y|%d/%m/%y|%m-%d-%y|%d-%m-%y|%d.%m.%y|%y/%m/%d|%y-%m-%d|%B %d, %Y|%B %d %Y|%B-%d-%Y|%d-%B-%Y|%d %B %Y|\
    %d/%B/%Y|%d-%B-%y|%d %B %y|%Y-%B-%d|%A, %B %d, %Y|%A, %d %B %Y|%Y-%m|%Y%m";
const TIME_PATTERNS: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

static KNOWN: LazyLock<Vec<Spelling>> =
    LazyLock::new(|| DATE_PATTERNS.split('|').filter_map(|pattern| Spelling::custom(pattern).ok()).collect());
static THIS_YEAR: LazyLock<i32> = LazyLock::new(|| Utc::now().year());

#[derive(Clone, Debug)]
pub enum Spelling {
    Pattern(String, Vec<Item<'static>>),
    /// Ticks since 1970, so many to the second. Without that number each cell's size decides, as
    /// some vendors change unit within a file.
    Epoch(Option<i64>),
    /// Whole or fractional days since a start.
    Days(DayZero),
    /// `2024.01` to `2024.12`, kept as a number, so that `2024.1` is October.
    YearDotMonth,
    /// Taiwan's, whose year 1 is 1912.
    Minguo,
}

/// A way of counting days, by its name for `--date-format`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DayZero {
    name: &'static str,
    days_before_1970: f64,
}

impl DayZero {
    pub const SPREADSHEET: Self = Self { name: "spreadsheet", days_before_1970: 25_569.0 };
    pub const OLD_MAC: Self = Self { name: "days-since-1904", days_before_1970: 24_107.0 };
    const SAS: Self = Self { name: "days-since-1960", days_before_1970: 3_653.0 };
    const UNIX: Self = Self { name: "days-since-1970", days_before_1970: 0.0 };
}

impl Spelling {
    pub fn custom(pattern: &str) -> Result<Self> {
        let counts = [DayZero::SPREADSHEET, DayZero::OLD_MAC, DayZero::SAS, DayZero::UNIX];
        if let Some(zero) = counts.into_iter().find(|zero| zero.name == pattern) {
            return Ok(Self::Days(zero));
        }
        if pattern.eq_ignore_ascii_case("minguo") {
            return Ok(Self::Minguo);
        }
        let items = StrftimeItems::new(pattern).parse_to_owned();
        let items = items.map_err(|_| {
            bad_usage!("--date-format `{}` is not a strftime pattern such as %d/%m/%Y", excerpt(pattern))
        })?;
        Ok(Self::Pattern(pattern.to_owned(), items))
    }

    pub fn iso() -> Self {
        KNOWN[0].clone()
    }

    /// Whether the cell is a date that could hardly be a price.
    pub fn recognises(cell: &str) -> bool {
        let digits = cell.strip_prefix('-').unwrap_or(cell).trim_end_matches(".0");
        (digits.len() >= 9 && digits.bytes().all(|byte| byte.is_ascii_digit()))
            || KNOWN.iter().any(|known| known.parse(cell).is_some())
    }

    /// The spelling that reads most of the column, or none if nothing in it is a date.
    pub fn survey<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Result<Option<Self>> {
        let cells = cells.filter(|cell| cell.bytes().any(|byte| byte.is_ascii_digit()));
        let sample: Vec<_> = cells.clone().take(20).collect();
        let reads = |spelling: &Self| sample.iter().filter(|cell| spelling.parse(cell).is_some()).count();
        if Self::is_year_dot_month(cells.clone()) {
            return Ok(Some(Self::YearDotMonth));
        }
        let mut rivals: Vec<_> = KNOWN.iter().filter(|known| reads(known) > 0).collect();
        if rivals.iter().all(|rival| reads(rival) * 2 <= sample.len())
            && let Some(counted) = Self::counted(cells.clone()).filter(|counted| reads(counted) * 2 > sample.len())
        {
            return if matches!(counted, Self::Days(_)) { Self::day_count(cells).map(Some) } else { Ok(Some(counted)) };
        }
        if rivals.len() < 2 {
            return Ok(rivals.pop().cloned());
        }
        let mut readings: Vec<(&Self, Vec<NaiveDate>)> = (rivals.into_iter())
            .map(|rival| (rival, cells.clone().filter_map(|cell| Some(rival.parse(cell)?.local.date())).collect()))
            .collect();
        let most = readings.iter().map(|(_, dates)| dates.len()).max();
        readings.retain(|(_, dates)| Some(dates.len()) == most);
        // Taking the day for a two-digit year scatters a month over three decades.
        let span =
            |dates: &[NaiveDate]| dates.iter().max().zip(dates.iter().min()).map_or(0, |(a, b)| (*a - *b).num_days());
        let tightest = readings.iter().map(|(_, dates)| span(dates)).min().unwrap_or(0);
        readings.retain(|(_, dates)| span(dates) <= tightest + 730);
        let (first, dates) = &readings[0];
        match readings.iter().find(|(_, other)| other != dates) {
            Some((second, _)) => Err(bad_data!(
                "dates such as `{}` can be read with the day or the month first. Say which: --date-format {first} or --date-format {second}",
                excerpt(sample[0])
            )),
            None => Ok(Some((*first).clone())),
        }
    }

    /// Only a month such as `.08` shows that `.1` has lost a zero.
    pub fn is_year_dot_month<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
        let sample: Vec<&str> = cells.take(20).collect();
        sample.iter().all(|cell| year_dot_month(cell).is_some()) && sample.iter().any(|cell| cell.contains(".0"))
    }

    fn counted<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let (mut largest, mut fixed) = (0.0_f64, None);
        for size in cells.filter_map(|cell| cell.parse().ok()).map(f64::abs) {
            largest = largest.max(size);
            // By its size alone such a cell would lie centuries ahead, so the column passes through 1970.
            let near_1970 = |&ticks: &i64| (1e7..1e8).contains(&(size / ticks as f64));
            fixed = fixed.or([1_000, 1_000_000, 1_000_000_000].into_iter().find(near_1970));
        }
        match largest {
            1e4..1e5 => Some(Self::Days(DayZero::SPREADSHEET)),
            1e8.. => Some(Self::Epoch(fixed)),
            _ => None,
        }
    }

    /// A spreadsheet's 1950s are the 2020s of days since 1970. The wrong count puts a weekday on Sundays.
    fn day_count<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Result<Self> {
        let [spreadsheet, unix] = [DayZero::SPREADSHEET, DayZero::UNIX].map(Self::Days);
        let dates =
            |count: &Self| cells.clone().filter_map(|cell| Some(count.parse(cell)?.local.date())).collect::<Vec<_>>();
        let has_sundays = |count: &Self| dates(count).iter().any(|date| date.weekday() == Weekday::Sun);
        if dates(&unix).iter().any(|date| date.year() > *THIS_YEAR + 1) {
            return Ok(spreadsheet);
        }
        match (has_sundays(&spreadsheet), has_sundays(&unix)) {
            (false, true) => Ok(spreadsheet),
            (true, false) => Ok(unix),
            _ => Err(bad_data!(
                "the dates are counts of days, from 1900 or from 1970. Say which: --date-format spreadsheet or --date-format days-since-1970"
            )),
        }
    }

    pub fn is_dotted(&self) -> bool {
        matches!(self, Self::Pattern(pattern, _) if pattern.starts_with("%d."))
    }

    #[inline]
    pub fn parse(&self, cell: &str) -> Option<Stamp> {
        self.parse_usual(cell.as_bytes()).or_else(|| self.parse_unusual(cell))
    }

    /// The commonest spellings, which are worth reading without a pattern.
    #[inline]
    pub fn parse_usual(&self, cell: &[u8]) -> Option<Stamp> {
        let Self::Pattern(pattern, _) = self else { return None };
        if pattern != ISO {
            return Some(Stamp { local: year_last(pattern, cell)?.into(), offset: None });
        }
        let (time, offset) = match *cell.get(10..)? {
            [] => (NaiveTime::MIN, None),
            [b' ' | b'T', h1, h2, b':', m1, m2, b':', s1, s2, ref zone @ ..] => {
                let offset = if zone.is_empty() { None } else { Some(padded_offset(zone)?) };
                (padded_time([h1, h2, m1, m2, s1, s2])?, offset)
            }
            _ => return None,
        };
        Some(Stamp { local: padded_iso(cell)?.and_time(time), offset })
    }

    fn parse_unusual(&self, cell: &str) -> Option<Stamp> {
        let stamp = match self {
            Self::Pattern(pattern, _)
                if pattern == ISO
                    && let Some(date) = padded_iso(cell.as_bytes()) =>
            {
                with_time(date, &cell[10..])
            }
            Self::Pattern(pattern, items) => by_pattern(pattern, items, cell),
            Self::Epoch(ticks_a_second) => from_epoch(cell, *ticks_a_second),
            Self::YearDotMonth => with_time(year_dot_month(cell)?, ""),
            Self::Minguo => minguo(cell),
            Self::Days(zero) => {
                let days: f64 = cell
                    .parse()
                    .ok()
                    .filter(|days: &f64| days.abs() < 1e5 && (*zero != DayZero::SPREADSHEET || *days >= 61.0))?;
                let seconds = f64::round((days - zero.days_before_1970) * 86_400.0) as i64;
                Some(Stamp { local: DateTime::from_timestamp(seconds, 0)?.naive_utc(), offset: None })
            }
        };
        stamp.filter(|stamp| YEARS.contains(&stamp.local.year()))
    }
}

impl std::fmt::Display for Spelling {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Pattern(pattern, _) => pattern,
            Self::Epoch(_) => "time since 1970 (UTC)",
            Self::Days(DayZero::SPREADSHEET) => "spreadsheet day numbers",
            Self::Days(zero) => zero.name,
            Self::YearDotMonth => "a year, with its month as two decimals",
            Self::Minguo => "minguo",
        })
    }
}

#[inline]
fn padded_iso(cell: &[u8]) -> Option<NaiveDate> {
    let &[c1, c2, y1, y2, b'-', m1, m2, b'-', d1, d2, ..] = cell else { return None };
    let year = Some((pair(c1, c2)? * 100 + pair(y1, y2)?) as i32).filter(|year| YEARS.contains(year))?;
    NaiveDate::from_ymd_opt(year, pair(m1, m2)?, pair(d1, d2)?)
}

/// `3/4/2024` and `04.03.2024`.
#[inline]
fn year_last(pattern: &str, cell: &[u8]) -> Option<NaiveDate> {
    let &[b'%', first @ (b'm' | b'd'), mark, b'%', second @ (b'm' | b'd'), again, b'%', b'Y'] = pattern.as_bytes()
    else {
        return None;
    };
    let (front, &[before_year, c1, c2, y1, y2]) = cell.split_last_chunk()?;
    let (left, right) = match *front {
        [a, b, between, c, d] if between == mark => (pair(a, b)?, pair(c, d)?),
        [a, b, between, d] if between == mark => (pair(a, b)?, pair(b'0', d)?),
        [b, between, c, d] if between == mark => (pair(b'0', b)?, pair(c, d)?),
        [b, between, d] if between == mark => (pair(b'0', b)?, pair(b'0', d)?),
        _ => return None,
    };
    let year = Some((pair(c1, c2)? * 100 + pair(y1, y2)?) as i32).filter(|year| YEARS.contains(year))?;
    let (month, day) = if first == b'm' { (left, right) } else { (right, left) };
    if before_year == again && first != second { NaiveDate::from_ymd_opt(year, month, day) } else { None }
}

#[inline]
fn padded_time([h1, h2, m1, m2, s1, s2]: [u8; 6]) -> Option<NaiveTime> {
    NaiveTime::from_hms_opt(pair(h1, h2)?, pair(m1, m2)?, pair(s1, s2)?)
}

/// `+05:30`, in seconds.
#[inline]
fn padded_offset(zone: &[u8]) -> Option<i32> {
    let &[sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] = zone else { return None };
    let (hours, minutes) = (pair(h1, h2).filter(|hours| *hours < 15)?, pair(m1, m2).filter(|minutes| *minutes < 60)?);
    let seconds = (hours * 3_600 + minutes * 60) as i32;
    Some(if sign == b'-' { -seconds } else { seconds })
}

#[inline]
fn pair(tens: u8, ones: u8) -> Option<u32> {
    Some(char::from(tens).to_digit(10)? * 10 + char::from(ones).to_digit(10)?)
}

fn by_pattern(pattern: &str, items: &[Item<'static>], cell: &str) -> Option<Stamp> {
    let mut parsed = Parsed::new();
    let rest = parse_and_remainder(&mut parsed, cell, items.iter()).ok()?;
    let undelimited = pattern.starts_with("%Y%m");
    let digits = cell.bytes().take_while(u8::is_ascii_digit).count();
    let mut date = if parsed.day().is_none() && parsed.ordinal().is_none() {
        // A bare month or year stands for its last day.
        if !rest.is_empty() || undelimited && digits != 6 {
            return None;
        }
        let first = NaiveDate::from_ymd_opt(parsed.year()?, parsed.month().unwrap_or(12), 1)?;
        first.checked_add_months(Months::new(1))?.pred_opt()?
    } else if undelimited && !matches!(digits, 8 | 12 | 14)
        || !undelimited && rest.starts_with(|c: char| c.is_ascii_digit())
    {
        return None;
    } else {
        parsed.to_naive_date().ok()?
    };
    if parsed.year().is_none() && date.year() > *THIS_YEAR + 5 {
        date = date.with_year(date.year() - 100)?;
    }
    match parsed.to_naive_time() {
        Ok(time) => rest.is_empty().then(|| Stamp { local: date.and_time(time), offset: parsed.offset() }),
        Err(_) => with_time(date, if undelimited && rest == ".0" { "" } else { rest }),
    }
}

/// The last day of the month.
fn year_dot_month(cell: &str) -> Option<NaiveDate> {
    let (year, month) = match *cell.as_bytes() {
        [c1, c2, y1, y2, b'.', m1, m2] => (pair(c1, c2)? * 100 + pair(y1, y2)?, pair(m1, m2)?),
        [c1, c2, y1, y2, b'.', m1] => (pair(c1, c2)? * 100 + pair(y1, y2)?, pair(m1, b'0')?),
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year as i32, month, 1)?.checked_add_months(Months::new(1))?.pred_opt()
}

/// `113/03/04`, `113年3月4日` or `1130304`, perhaps with a time.
fn minguo(cell: &str) -> Option<Stamp> {
    let (date, time) = cell.split_once(' ').unwrap_or((cell, ""));
    let parts = date.trim_end_matches('日').split(['/', '-', '.', '年', '月']);
    let (year, month, day) = match parts.map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>()?[..] {
        [year, month, day] => (year, month, day),
        [joined] => (joined / 10_000, joined / 100 % 100, joined % 100),
        _ => return None,
    };
    with_time(
        NaiveDate::from_ymd_opt(1911 + Some(year).filter(|year| (1..300).contains(year))? as i32, month, day)?,
        time,
    )
}

fn from_epoch(cell: &str, ticks_a_second: Option<i64>) -> Option<Stamp> {
    let ticks: i64 = cell
        .split_once('.')
        .filter(|(_, rest)| rest.bytes().all(|b| b.is_ascii_digit()))
        .map_or(cell, |(whole, _)| whole)
        .parse()
        .ok()?;
    let by_size =
        || [1, 1_000, 1_000_000, 1_000_000_000].into_iter().find(|unit| (ticks / unit).unsigned_abs() < 10_000_000_000);
    let unit = ticks_a_second.or_else(by_size)?;
    let nanoseconds = ticks.rem_euclid(unit) * (1_000_000_000 / unit);
    Some(Stamp {
        local: DateTime::from_timestamp(ticks.div_euclid(unit), nanoseconds as u32)?.naive_utc(),
        offset: Some(0),
    })
}

/// A date with whatever follows it: nothing, or a time of day and perhaps an offset.
pub fn with_time(date: NaiveDate, text: &str) -> Option<Stamp> {
    if text.is_empty() {
        return Some(Stamp { local: date.into(), offset: None });
    }
    let text = text.trim_start_matches([' ', 'T', ',']);
    let (time, zone) = undelimited_time(text).or_else(|| {
        let twelve_hour = text.contains(['M', 'm']);
        TIME_PATTERNS[if twelve_hour { 0 } else { 2 }..]
            .iter()
            .find_map(|pattern| NaiveTime::parse_and_remainder(text, pattern).ok())
    })?;
    let offset =
        if zone.trim_start().is_empty() { None } else { Some(zones::offset(zone.trim(), date.and_time(time))?) };
    Some(Stamp { local: date.and_time(time), offset })
}

/// `093000`, `0930` and the usual `09:30:00`, which is worth reading without a pattern.
fn undelimited_time(text: &str) -> Option<(NaiveTime, &str)> {
    match *text.as_bytes() {
        [h1, h2, b':', m1, m2, b':', s1, s2] | [h1, h2, b':', m1, m2, b':', s1, s2, b'+' | b'-' | b'Z', ..] => {
            Some((padded_time([h1, h2, m1, m2, s1, s2])?, text.get(8..)?))
        }
        [b'0'] => Some((NaiveTime::MIN, "")),
        [h1, h2, m1, m2] => Some((padded_time([h1, h2, m1, m2, b'0', b'0'])?, "")),
        [h1, h2, m1, m2, s1, s2] => Some((padded_time([h1, h2, m1, m2, s1, s2])?, "")),
        _ => None,
    }
}
