//! Columns whose values have a type, as polars hands them over.

use super::grid::unpadded;
use crate::{
    load::{
        cells::{Floats, Stamp, YEARS},
        options::Mark,
    },
    market::Packed,
};
use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime, Offset, TimeZone};
use chrono_tz::Tz;
use polars_arrow::array::{Array, PrimitiveArray, StaticArray, Utf8ViewArray};
use rust_decimal::Decimal;
use std::sync::{LazyLock, OnceLock};

/// So many cells of a column are printed together, when one of them is wanted as text.
const PAGE: usize = 256;

#[derive(Clone, Copy)]
pub enum Zone {
    Named(Tz),
    Fixed(FixedOffset),
}

impl Zone {
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.trim_start_matches("dateutil/").trim_start_matches("/usr/share/zoneinfo/");
        name.parse().map(Self::Named).or_else(|_| name.trim_start_matches("UTC").parse().map(Self::Fixed)).ok()
    }
}

#[derive(Clone)]
pub enum Column {
    Text(Utf8ViewArray),
    Double(PrimitiveArray<f64>),
    Single(PrimitiveArray<f32>),
    Whole(PrimitiveArray<i64>),
    Decimal {
        digits: PrimitiveArray<i128>,
        places: u32,
    },
    /// Days since 1970.
    Date(PrimitiveArray<i32>),
    Stamp {
        ticks: PrimitiveArray<i64>,
        ticks_a_second: i64,
        zone: Option<Zone>,
    },
    /// Since midnight.
    Time {
        ticks: PrimitiveArray<i64>,
        ticks_a_second: i64,
    },
}

impl Column {
    fn array(&self) -> &dyn Array {
        match self {
            Self::Text(values) => values,
            Self::Double(values) => values,
            Self::Single(values) => values,
            Self::Whole(values) | Self::Stamp { ticks: values, .. } | Self::Time { ticks: values, .. } => values,
            Self::Decimal { digits, .. } => digits,
            Self::Date(days) => days,
        }
    }

    pub(super) fn sliced(mut self, start: usize, length: usize) -> Self {
        match &mut self {
            Self::Text(values) => values.slice(start, length),
            Self::Double(values) => values.slice(start, length),
            Self::Single(values) => values.slice(start, length),
            Self::Whole(values) | Self::Stamp { ticks: values, .. } | Self::Time { ticks: values, .. } => {
                values.slice(start, length);
            }
            Self::Decimal { digits, .. } => digits.slice(start, length),
            Self::Date(days) => days.slice(start, length),
        }
        self
    }

    pub fn holds_dates(&self) -> bool {
        matches!(self, Self::Date(_) | Self::Stamp { .. })
    }

    pub fn is_missing(&self, place: usize) -> bool {
        match self {
            Self::Double(values) => values.get(place).is_none_or(f64::is_nan),
            Self::Single(values) => values.get(place).is_none_or(f32::is_nan),
            // pandas writes a missing time as the least number.
            Self::Stamp { ticks, .. } => ticks.get(place).is_none_or(|ticks| ticks == i64::MIN),
            other => other.array().is_null(place),
        }
    }

    /// None unless it is a number below 10^15.
    #[inline]
    pub fn number(&self, place: usize, floats: &mut Floats) -> Packed {
        const LIMIT: u64 = 1_000_000_000_000_000;
        match self {
            Self::Double(values) => values.get(place).map_or(Packed::NONE, |value| floats.double(value)),
            Self::Single(values) => values.get(place).map_or(Packed::NONE, Floats::single),
            Self::Whole(values) => match values.get(place) {
                Some(value) if value.unsigned_abs() < LIMIT => Packed::of_digits(value, 0),
                _ => Packed::NONE,
            },
            Self::Decimal { digits, places } => {
                let number = digits.get(place).and_then(|digits| decimal(digits, *places));
                Packed::new(number.filter(|number| number.abs() < LIMIT.into()))
            }
            _ => Packed::NONE,
        }
    }

    pub fn float(&self, place: usize) -> Option<f64> {
        match self {
            Self::Double(values) => values.get(place).filter(|value| value.is_finite()),
            Self::Whole(values) => values.get(place).map(|value| value as f64),
            Self::Single(values) if values.get(place).is_some_and(|value| !(1e-12..1e15).contains(&value.abs())) => {
                values.get(place).map(f64::from).filter(|value| value.is_finite())
            }
            other => other.number(place, &mut Floats::default()).get().map(crate::market::to_f64),
        }
    }

    /// None unless it is a date or a moment in the years that are read.
    #[inline]
    pub fn stamp(&self, place: usize) -> Option<Stamp> {
        let stamp = match self {
            Self::Date(days) => Stamp { local: date(days.get(place)?)?.into(), offset: None },
            Self::Stamp { ticks, ticks_a_second, zone } => {
                let utc = moment(ticks.get(place).filter(|&ticks| ticks != i64::MIN)?, *ticks_a_second)?;
                let offset = zone.map(|zone| match zone {
                    Zone::Named(zone) => zone.offset_from_utc_datetime(&utc).fix(),
                    Zone::Fixed(offset) => offset,
                });
                let local = offset.map_or(Some(utc), |offset| utc.checked_add_offset(offset))?;
                Stamp { local, offset: offset.map(|offset| offset.local_minus_utc()) }
            }
            _ => return None,
        };
        YEARS.contains(&stamp.local.year()).then_some(stamp)
    }

    pub fn time(&self, place: usize) -> Option<NaiveTime> {
        let Self::Time { ticks, ticks_a_second } = self else { return None };
        let ticks = ticks.get(place).filter(|ticks| (0..86_400 * ticks_a_second).contains(ticks))?;
        Some(moment(ticks, *ticks_a_second)?.time())
    }

    fn printed(&self, place: usize) -> String {
        let text = match self {
            _ if self.is_missing(place) => return String::new(),
            Self::Text(values) => Some(values.value(place).to_owned()),
            Self::Double(values) => Some(values.value(place).to_string()),
            Self::Single(values) => Some(values.value(place).to_string()),
            Self::Whole(values) => Some(values.value(place).to_string()),
            Self::Decimal { digits, places } => decimal(digits.value(place), *places).map(|number| number.to_string()),
            Self::Date(_) | Self::Stamp { .. } => self.stamp(place).map(|stamp| stamp.to_string()),
            Self::Time { .. } => self.time(place).map(|time| time.to_string()),
        };
        text.unwrap_or_else(|| "a value that is out of range".into())
    }
}

/// The usual years are looked up, which is several times quicker than working them out.
#[inline]
fn date(since_1970: i32) -> Option<NaiveDate> {
    static USUAL: LazyLock<Vec<NaiveDate>> = LazyLock::new(|| NaiveDate::default().iter_days().take(25_000).collect());
    USUAL.get(since_1970 as usize).copied().or_else(|| NaiveDate::from_epoch_days(since_1970))
}

fn moment(ticks: i64, ticks_a_second: i64) -> Option<chrono::NaiveDateTime> {
    // Dividing by a constant is several times quicker.
    let moment = match ticks_a_second {
        1_000 => DateTime::from_timestamp_millis(ticks),
        1_000_000 => DateTime::from_timestamp_micros(ticks),
        _ => Some(DateTime::from_timestamp_nanos(ticks)),
    };
    Some(moment?.naive_utc())
}

/// A column may have more places than a decimal can hold, and the last of those are dropped.
fn decimal(mut digits: i128, mut places: u32) -> Option<Decimal> {
    while places > Decimal::MAX_SCALE || places > 0 && digits.unsigned_abs() >> 96 != 0 {
        digits /= 10;
        places -= 1;
    }
    Decimal::try_from_i128_with_scale(digits, places).ok()
}

/// Consecutive rows of typed columns.
#[derive(Clone)]
struct Slice {
    columns: Vec<Column>,
    lines_before: u32,
    /// How many of the frame's rows are in earlier slices, the header aside.
    rows_before: usize,
    /// Each column's pages, one after another.
    printed: Vec<OnceLock<Vec<String>>>,
}

impl Slice {
    fn len(&self) -> usize {
        self.columns[0].array().len()
    }
}

/// Typed columns as rows, of which the first may be their names.
pub struct Frame {
    names: Vec<String>,
    pub has_header: bool,
    slices: Vec<Slice>,
    rows: usize,
}

impl Frame {
    /// There is one column at least.
    pub fn new(names: Vec<String>, columns: Vec<Column>, lines_before: u32, has_header: bool) -> Self {
        let rows = columns[0].array().len();
        let printed = vec![OnceLock::new(); columns.len() * rows.div_ceil(PAGE)];
        Self { names, has_header, slices: vec![Slice { columns, lines_before, rows_before: 0, printed }], rows }
    }

    pub fn append(&mut self, later: &Self) {
        for slice in &later.slices {
            self.slices.push(Slice { rows_before: self.rows, ..slice.clone() });
            self.rows += slice.len();
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rows + usize::from(self.has_header)
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// The slice that has this row, and its place there. None for the header.
    #[inline]
    fn find(&self, row: usize) -> Option<(&Slice, usize)> {
        let row = row.checked_sub(usize::from(self.has_header))?;
        if let [only] = &self.slices[..] {
            return Some((only, row));
        }
        let slice = &self.slices[self.slices.partition_point(|slice| slice.rows_before <= row) - 1];
        Some((slice, row - slice.rows_before))
    }

    #[inline]
    pub fn line(&self, row: usize) -> u32 {
        self.find(row).map_or(self.slices[0].lines_before, |(slice, place)| slice.lines_before + place as u32 + 1)
    }

    #[inline]
    pub fn typed(&self, row: usize, column: usize) -> Option<(&Column, usize)> {
        let (slice, place) = self.find(row)?;
        match slice.columns.get(column)? {
            Column::Text(_) => None,
            values => Some((values, place)),
        }
    }

    #[inline]
    pub fn bytes(&self, row: usize, column: usize) -> &[u8] {
        match self.find(row).and_then(|(slice, place)| Some((slice.columns.get(column)?, place))) {
            Some((Column::Text(values), place)) => values.get(place).unwrap_or("").as_bytes(),
            _ => self.cell(row, column).as_bytes(),
        }
    }

    pub fn read_numbers(&self, rows: &[u32], column: usize, mark: Mark, numbers: &mut Vec<Packed>) {
        let mut floats = Floats::default();
        if let [only] = &self.slices[..]
            && let (Column::Double(values), true) = (&only.columns[column], rows.len() == self.rows)
            && !values.has_nulls()
        {
            return floats.doubles(values.values(), numbers);
        }
        numbers.extend(rows.iter().map(|&row| match self.typed(row as usize, column) {
            Some((values, place)) => values.number(place, &mut floats),
            None => mark.parse_usual(self.bytes(row as usize, column)),
        }));
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        let Some((slice, place)) = self.find(row) else {
            return self.names.get(column).map_or("", |name| unpadded(name));
        };
        match slice.columns.get(column) {
            None => "",
            Some(Column::Text(values)) => unpadded(values.get(place).unwrap_or("")),
            Some(values) => {
                let (page, pages) = (place / PAGE, slice.len().div_ceil(PAGE));
                let places = page * PAGE..slice.len().min((page + 1) * PAGE);
                let print = || places.map(|place| values.printed(place)).collect();
                &slice.printed[column * pages + page].get_or_init(print)[place % PAGE]
            }
        }
    }
}
