//! A file is judged a year at a time, so that later prices change nothing about earlier ones.

use chrono::{Datelike, NaiveDate};
use std::ops::Range;

/// Fewer rows than this say too little by themselves.
const FEWEST_ROWS: usize = 28;

/// The rows of each year. A first or last year with few rows goes with the one beside it.
pub fn years(dates: &[NaiveDate]) -> Vec<Range<usize>> {
    let mut years: Vec<Range<usize>> = Vec::new();
    for year in dates.chunk_by(|a, b| a.year() == b.year()) {
        let start = years.last().map_or(0, |last| last.end);
        match years.last_mut() {
            Some(last) if last.len() < FEWEST_ROWS || year.len() < FEWEST_ROWS => last.end += year.len(),
            _ => years.push(start..start + year.len()),
        }
    }
    years
}

/// For each row, whether `holds` is true of most rows of its year.
pub fn mostly_by_year(dates: &[NaiveDate], holds: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut answers = Vec::with_capacity(dates.len());
    for year in years(dates) {
        answers.resize(year.end, year.clone().filter(|&row| holds(row)).count() * 2 > year.len());
    }
    answers
}
