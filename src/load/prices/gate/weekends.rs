//! Daily rows on days when a five-day market is shut.

use super::{findings::Findings, years::years};
use crate::{
    calendar::is_daily,
    load::{
        layout::Field,
        prices::{days, rows::Rows},
    },
    words::count,
};
use chrono::{Datelike, Weekday};
use std::ops::Range;

/// On a day that was filled in, nearly every row repeats the one before.
const FILLED_SHARE: f64 = 0.9;
/// Sunday evening is thin if it has less than this share of another day's volume or, without volumes, of its move.
const THIN_VOLUME: f64 = 0.5;
const THIN_MOVE: f64 = 0.75;

/// Whether a row shows no trading: it has the close before, and any other prices are that close or the last row's too.
pub fn is_repeat(rows: &Rows, row: usize, are_returns: bool) -> bool {
    let price = |field, row| rows.get(field, row);
    if are_returns || row == 0 {
        return are_returns && rows.close(row).is_zero();
    }
    let repeats = |field| [None, price(Field::Close, row), price(field, row - 1)].contains(&price(field, row));
    price(Field::Close, row) == price(Field::Close, row - 1)
        && [Field::Open, Field::High, Field::Low].into_iter().all(repeats)
}

/// Whether they are daily, and some are on a weekend. A month may end on any day.
pub fn has_weekend_days(rows: &Rows) -> bool {
    rows.dates().iter().any(|date| date.weekday().number_from_monday() > 5) && is_daily(rows.dates())
}

/// The rows of each year that has any on a weekend.
fn years_with_weekends(rows: &Rows) -> Vec<Range<usize>> {
    let has_weekend =
        |year: &Range<usize>| rows.dates()[year.clone()].iter().any(|date| date.weekday().number_from_monday() > 5);
    years(rows.dates()).into_iter().filter(has_weekend).collect()
}

/// The rows that only repeat the week's last price, in order, for the caller to remove.
pub fn drop_filled_weekends(rows: &Rows, are_returns: bool, findings: &mut Findings) -> Vec<usize> {
    let mut filled = Vec::new();
    for year in years_with_weekends(rows) {
        let repeats: Vec<usize> = year.clone().filter(|&row| is_repeat(rows, row, are_returns)).collect();
        let on = |weekday: Weekday, row: usize| rows.date(row).weekday() == weekday;
        let share = |weekday: Weekday| {
            let all = year.clone().filter(|&row| row > 0 && on(weekday, row)).count();
            repeats.iter().filter(|&&row| on(weekday, row)).count() as f64 / all as f64
        };
        // A price that hardly ever moves repeats on every day. Some markets' weekend has Friday in it.
        if share(Weekday::Tue).min(share(Weekday::Wed)) < 0.5 {
            let is_filled = |weekday: &Weekday| share(*weekday) >= FILLED_SHARE;
            let mut shut: Vec<_> = [Weekday::Sat, Weekday::Sun].into_iter().filter(is_filled).collect();
            shut.extend(Some(Weekday::Fri).filter(|friday| shut == [Weekday::Sat] && is_filled(friday)));
            filled.extend(repeats.iter().filter(|&&row| shut.contains(&rows.date(row).weekday())));
        }
    }
    if !filled.is_empty() {
        findings
            .decisions
            .push(format!("{} on weekends only repeat the price before, and were dropped", count(filled.len(), "row")));
    }
    filled
}

/// Makes each thin Sunday bar of a five-day market part of the day after it.
pub fn join_sundays_to_mondays(rows: &mut Rows, findings: &mut Findings) {
    let weekday = |row: usize| rows.date(row).weekday();
    let (mut sundays, mut others) = (Vec::new(), Vec::new());
    for year in years_with_weekends(rows) {
        let on = |day: Weekday| year.clone().filter(move |&row| weekday(row) == day);
        let [fridays, saturdays, own] = [Weekday::Fri, Weekday::Sat, Weekday::Sun].map(|day| on(day).count());
        // In a week from Sunday to Thursday, Sunday is a day like any other.
        let is_in_a_week_with_friday =
            |&row: &usize| (row.saturating_sub(1)..rows.len()).take(7).any(|near| weekday(near) == Weekday::Fri);
        if own * 4 >= fridays && saturdays * 4 < own {
            sundays.extend(on(Weekday::Sun).filter(is_in_a_week_with_friday));
            others.extend(year.filter(|&row| weekday(row) != Weekday::Sun));
        }
    }
    let mean = |among: &[usize], size: &dyn Fn(usize) -> f64| {
        let sizes: Vec<f64> = among.iter().map(|&row| size(row)).filter(|size| size.is_finite()).collect();
        sizes.iter().sum::<f64>() / sizes.len() as f64
    };
    let volume = |row| rows.packed(Field::Volume, row).roughly();
    let close = |row| rows.packed(Field::Close, row).roughly();
    let moved = |row: usize| row.checked_sub(1).map_or(f64::NAN, |before| (close(row) / close(before) - 1.0).abs());
    let is_thin = if mean(&others, &volume) > 0.0 {
        mean(&sundays, &volume) < THIN_VOLUME * mean(&others, &volume)
    } else {
        mean(&sundays, &moved) < THIN_MOVE * mean(&others, &moved)
    };
    if sundays.len() < 2 || !is_thin {
        return;
    }
    for &row in sundays.iter().rev() {
        let monday = rows.date(row).succ_opt().unwrap_or(rows.date(row));
        let next = rows.dates().get(row + 1).copied().filter(|next| (*next - monday).num_days() <= 2);
        rows.stamps.dates[row] = next.unwrap_or(monday);
    }
    days::fold(rows, &days::of_each_date(rows));
    findings.decisions.push(format!(
        "{} are thin, and were joined to their Mondays, since the day ends when the week does; --day-ends 24:00 keeps them",
        count(sundays.len(), "Sunday bar")
    ));
}
