//! Several rows of one trading day to one.

use super::rows::Rows;
use crate::{load::layout::Field, market::Packed};
use std::ops::Range;

/// The rows of each date, which are consecutive.
pub fn of_each_date(rows: &Rows) -> Vec<Range<usize>> {
    let mut start = 0;
    let day = |dates: &[_]| {
        start += dates.len();
        start - dates.len()..start
    };
    rows.dates().chunk_by(|a, b| a == b).map(day).collect()
}

/// Leaves one row for each of the `days`, with the line of its first.
pub fn fold(rows: &mut Rows, days: &[Range<usize>]) {
    let greater = |a: Packed, b: Packed| if a.is_none() || b.roughly() > a.roughly() { b } else { a };
    let lesser = |a: Packed, b: Packed| if a.is_none() || b.roughly() < a.roughly() { b } else { a };
    for day in days.iter().filter(|day| day.len() > 1) {
        let (first, last) = (day.start, day.end - 1);
        let over_the_day = |field: Field, pick: &dyn Fn(Packed, Packed) -> Packed| {
            rows.column(field).get(day.clone()).and_then(|values| values.iter().copied().reduce(pick))
        };
        let volumes = day.clone().map_while(|row| rows.get(Field::Volume, row));
        let folded = [
            (Field::Open, Some(rows.packed(Field::Open, first))),
            (Field::High, over_the_day(Field::High, &greater)),
            (Field::Low, over_the_day(Field::Low, &lesser)),
            // A vendor may repeat the day's dividend on each row.
            (Field::Dividend, over_the_day(Field::Dividend, &greater)),
            (
                Field::Split,
                Some(Packed::new(
                    day.clone().rev().take(rows.column(Field::Split).len()).find_map(|row| rows.split(row)),
                )),
            ),
            (Field::Volume, Some(Packed::new(volumes.reduce(rust_decimal::Decimal::saturating_add)))),
        ];
        for (field, value) in folded {
            if let (Some(own), Some(value)) = (rows.fields[field as usize].get_mut(last), value) {
                *own = value;
            }
        }
        rows.stamps.lines[last] = rows.line(first);
    }
    rows.keep(days.iter().map(|day| day.end - 1));
}

/// Makes each trade a bar, so that a day's first is its open and its extremes are its high and low.
pub fn give_trades_a_range(rows: &mut Rows) {
    for field in [Field::Open, Field::High, Field::Low] {
        rows.fields[field as usize] = rows.column(Field::Close).to_vec();
    }
}
