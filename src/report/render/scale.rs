//! An axis's range and ticks.

use crate::{
    report::page::{
        chart::{Axis, Point},
        figures,
    },
    words::{printable, shortened},
};
use chrono::{Datelike, Days, NaiveDate};
use plotters::{
    coord::{
        ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter},
        types::RangedCoordf64,
    },
    prelude::Ranged,
};
use std::ops::Range;

/// In characters. A longer name on a chart is cut, and is whole in its tip and its table.
pub const LONGEST_NAME: usize = 48;

/// A linear axis with its ticks already chosen and worded.
#[derive(Clone)]
pub struct Scale {
    range: Range<f64>,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    pub fn new(axis: &Axis, values: impl Iterator<Item = f64>, padding: f64, most_ticks: usize) -> Self {
        let (start, end) = axis.range.unwrap_or_else(|| {
            let (low, high) = values
                .filter(|value| value.is_finite())
                .fold(None, |ends: Option<Point>, v| Some(ends.map_or((v, v), |(low, high)| (low.min(v), high.max(v)))))
                .unwrap_or((0.0, 1.0));
            let margin = if high - low > 1e-9 * high.abs().max(1e-9) {
                (high - low) * padding
            } else {
                (low.abs() * 1e-4).max(0.5)
            };
            (if low == 0.0 && high > 0.0 && padding > 0.04 { 0.0 } else { low - margin }, high + margin)
        });
        if !axis.names.is_empty() {
            return Self {
                range: start..end,
                ticks: axis.names.iter().map(|(at, name)| (*at, shortened(&printable(name), LONGEST_NAME))).collect(),
            };
        }
        if axis.is_time && end - start < 3.0 {
            return Self { range: start..end, ticks: dated_ticks(start, end) };
        }
        let mut places = RangedCoordf64::from(start..end).key_points(most_ticks);
        let is_whole = |at: &f64| (at - at.round()).abs() < 1e-6;
        if axis.whole && places.iter().any(is_whole) {
            places.retain(is_whole);
        }
        let step = places.get(1).map_or(if axis.whole { 1.0 } else { end - start }, |second| second - places[0]);
        let decimals = (-(step * 1.001).log10().floor()).clamp(0.0, 12.0) as usize;
        let name = |at: f64| if axis.whole { format!("{at:.decimals$}") } else { figures::fixed(at, decimals) };
        Self { range: start..end, ticks: places.into_iter().map(|at| (at, name(at))).collect() }
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        let share = ((value - self.range.start) / (self.range.end - self.range.start)).clamp(0.0, 1.0);
        first + (share * f64::from(last - first)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { vec![] } else { self.ticks.iter().map(|(at, _)| *at).collect() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|(at, _)| at == value).map_or_else(String::new, |(_, name)| name.clone())
    }
}

/// The date of a year with its fraction.
pub fn date_of(year: f64) -> NaiveDate {
    let first = NaiveDate::from_yo_opt(year.floor() as i32, 1).unwrap_or_default();
    first + Days::new((year.rem_euclid(1.0) * if first.leap_year() { 366.0 } else { 365.0 }).round() as u64)
}

/// Four ticks or so, at the starts of months where there is room for that.
fn dated_ticks(start: f64, end: f64) -> Vec<(f64, String)> {
    let (first, last, by_month) = (date_of(start), date_of(end), end - start > 0.4);
    let days: Vec<NaiveDate> =
        first.iter_days().take_while(|date| *date <= last).filter(|date| !by_month || date.day() == 1).collect();
    let tick = |date: &NaiveDate| {
        let place = f64::from(date.year()) + f64::from(date.ordinal0()) / if date.leap_year() { 366.0 } else { 365.0 };
        (place, date.format(if by_month { "%b %Y" } else { "%Y-%m-%d" }).to_string())
    };
    days.iter().step_by(days.len().div_ceil(4).max(1)).map(tick).collect()
}
