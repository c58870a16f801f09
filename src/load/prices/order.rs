//! Rows in any order to rows in order of time, with one for each moment.

use super::{rows::Rows, source::Source};
use crate::{
    Error, Result,
    load::{
        cells::{Stamp, zones},
        layout::Field,
    },
    words::{excerpt, some_of},
};
use chrono::{MappedLocalTime, Offset, TimeZone};
use chrono_tz::Tz;
use std::collections::BTreeSet;

/// Says how many rows were dropped because they repeat another.
pub fn put_in_order(source: &Source, rows: &mut Rows) -> Result<usize> {
    let stamps = &rows.stamps;
    let is_rising = if stamps.times.is_empty() && stamps.offsets.is_empty() {
        stamps.dates.is_sorted_by(|a, b| a < b)
    } else {
        (0..rows.len()).map(|row| stamps.instant(row)).is_sorted_by(|a, b| a < b)
    };
    if is_rising {
        return Ok(0);
    }
    if stamps.instant(0) > stamps.instant(rows.len() - 1) {
        rows.keep((0..rows.len()).rev());
    }
    if let Some(zone) = source.layout().zone {
        place_repeated_hours(rows, zone);
    }
    // The sort is stable, so trades of one moment stay in their order.
    let mut order: Vec<u32> = (0..rows.len() as u32).collect();
    order.sort_by_key(|&row| rows.stamps.instant(row as usize));
    rows.keep(order.into_iter().map(|row| row as usize));
    if source.head.plan.lists_trades && rows.stamps.has_times() {
        return Ok(0);
    }
    drop_repeats(source, rows, |rows, row| rows.stamps.instant(row))
}

/// Drops each row that has the `key` of the one before, and says how many. Two different rows with one key are an error.
pub fn drop_repeats<K: PartialEq>(source: &Source, rows: &mut Rows, key: impl Fn(&Rows, usize) -> K) -> Result<usize> {
    let is_repeat = |row: usize| row > 0 && key(rows, row) == key(rows, row - 1);
    let differs = |row: usize| {
        let mut fields = source.columns.fields().map(|(field, _)| field).filter(|field| *field != Field::Volume);
        fields.any(|field| rows.get(field, row) != rows.get(field, row - 1))
    };
    if let Some(row) = (1..rows.len()).find(|&row| is_repeat(row) && differs(row)) {
        return Err(conflict(source, rows, row));
    }
    let (before, is_kept): (usize, Vec<bool>) = (rows.len(), (0..rows.len()).map(|row| !is_repeat(row)).collect());
    rows.keep((0..before).filter(|&row| is_kept[row]));
    Ok(before - rows.len())
}

fn conflict(source: &Source, rows: &Rows, row: usize) -> Error {
    let mut lines = [rows.line(row - 1), rows.line(row)];
    lines.sort_unstable();
    let remedy = telling_column(source, lines).unwrap_or_else(|| {
        "Delete the wrong one. If a column tells them apart, give --symbol-column or --where. If the clocks went back then, give --tz".into()
    });
    let ([first, second], date) = (lines.map(|line| source.origin().line(line)), rows.date(row));
    source.origin().error(format!("lines {first} and {second} give different prices for {date}. {remedy}"))
}

/// Advice, if a column of words differs between the two lines.
fn telling_column(source: &Source, lines: [u32; 2]) -> Option<String> {
    let (layout, table) = (source.layout(), source.layout().table);
    let [first, second] = lines.map(|line| layout.rows.clone().find(|&row| table.line(row) == line));
    let (first, second) = (first?, second?);
    let is_word = |row: usize, column: usize| table.cell(row, column).starts_with(char::is_alphabetic);
    let column = (0..layout.names.len()).filter(|&column| column != layout.date).find(|&column| {
        table.cell(first, column) != table.cell(second, column) && (is_word(first, column) || is_word(second, column))
    })?;
    let name = excerpt(&layout.label(column));
    let values: BTreeSet<&str> = [first, second].map(|row| table.cell(row, column)).into();
    Some(format!(
        "`{name}` tells them apart ({}). Keep one kind with --where {name}={}, or give --symbol-column {name} if that names the symbols",
        some_of(values, 2),
        excerpt(table.cell(first, column))
    ))
}

/// When the clocks go back an hour comes twice. Its second pass starts where the file's times stop advancing.
fn place_repeated_hours(rows: &mut Rows, zone: Tz) {
    let (count, stamps) = (rows.len(), &mut rows.stamps);
    let second_offset = |stamp: Stamp| match zone.offset_from_local_datetime(&stamp.local) {
        MappedLocalTime::Ambiguous(_, second) => Some(second.fix().local_minus_utc()),
        _ => None,
    };
    let steps_back =
        |row: usize| stamps.dates[row] == stamps.dates[row - 1] && stamps.time(row) <= stamps.time(row - 1);
    let turns: Vec<usize> =
        (1..count).filter(|&row| steps_back(row) && second_offset(stamps.get(row)).is_some()).collect();
    if turns.is_empty() {
        return;
    }
    for row in 0..count {
        let Stamp { local, offset } = stamps.get(row);
        stamps.set(row, Stamp { local, offset: offset.or_else(|| Some(zones::offset_in(zone, local))) });
    }
    for turn in turns {
        for row in turn..count {
            let Some(offset) = second_offset(stamps.get(row)) else { break };
            stamps.offsets[row] = Some(offset);
        }
    }
}
