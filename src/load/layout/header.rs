//! Finds a table's header, and the symbols that it names.

use super::names::{Role, is_bar_field, is_price, plain};
use crate::{
    Result,
    load::{
        cells::{is_missing, is_number},
        options::ReadOptions,
        table::Table,
    },
    words,
};
use std::ops::Range;

pub fn find_header(table: &Table, options: &ReadOptions, first_dated: Option<usize>, top: usize) -> Option<usize> {
    let above = || (0..first_dated.unwrap_or(top)).rev();
    let flagged = |name: &str| {
        [&options.column, &options.date_column]
            .into_iter()
            .flatten()
            .any(|flag| flag.eq_ignore_ascii_case(name) && !is_number(name))
    };
    let has = |row: usize, wanted: &dyn Fn(&str) -> bool| table.cells(row).any(wanted);
    let fills = |row: usize| first_dated.is_none_or(|first| table.width(row) + 1 >= table.filled_width(first));
    let wordy = |row: usize| !table.cells(row).skip(1).any(is_number) || table.cell(row, 0).is_empty();
    let naming = |field: fn(&str) -> bool| above().find(|&row| table.cells(row).skip(1).any(field) && fills(row));
    // A close is looked for first, because LOW and OPEN are tickers too.
    (naming(is_price).or_else(|| naming(is_bar_field)))
        .or_else(|| above().find(|&row| has(row, &|name| Role::Date.names(name) || flagged(name))))
        .or_else(|| {
            // Central banks put notes on each series under its name, and leave the corner above their labels empty.
            let is_note = |&row: &usize| is_label(table.cell(row, 0)) && table.width(row) > 1;
            let row = above().find(|row| !is_note(row)).filter(|&row| Some(row + 1) < first_dated)?;
            let heads = |&row: &usize| table.cell(row, 0).is_empty() && fills(row);
            // A description of each series may stand under its code.
            (0..=row).rev().take_while(heads).max_by_key(|&row| (table.filled_width(row), row))
        })
        .or_else(|| {
            let row = first_dated?.checked_sub(1)?;
            (fills(row) && wordy(row) && table.filled_width(row) > 1).then_some(row)
        })
}

/// Words where a date should be.
pub fn is_label(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && !cell.contains(|c: char| c.is_ascii_digit()) && !is_missing(cell)
}

/// Data frames with a column for each field and ticker write the tickers on a header row of their
/// own, and then perhaps the name of the index. Returns the tickers and all the header's rows.
pub fn second_header(table: &Table, header: usize) -> (Option<Vec<&str>>, Range<usize>) {
    let holds_tickers = |&row: &usize| {
        row < table.len()
            && matches!(&*plain(table.cell(row, 0)), "ticker" | "symbol" | "symbols" | "")
            && table.filled_width(row) == table.filled_width(header)
            && table
                .cells(row)
                .skip(1)
                .take(table.filled_width(row) - 1)
                .all(|cell| !cell.is_empty() && !is_missing(cell))
            && (!table.cell(row, 0).is_empty() || !table.cells(row).any(is_number))
    };
    let Some(tickers) = [Some(header + 1), header.checked_sub(1)].into_iter().flatten().find(holds_tickers) else {
        return (None, header..header + 1);
    };
    let mut end = tickers.max(header) + 1;
    if end < table.len() && table.filled_width(end) == 1 && Role::Date.names(table.cell(end, 0)) {
        end += 1;
    }
    (Some(table.cells(tickers).collect()), tickers.min(header)..end)
}

/// A data frame whose columns have no names numbers them instead.
pub fn only_numbers_columns(table: &Table, row: usize) -> bool {
    table.cells(row).filter(|cell| !cell.is_empty()).zip(0..).all(|(cell, number)| cell.parse() == Ok(number))
}

/// Names such as `AAPL.Close`, `Close_AAPL` and `('Close', 'AAPL')`, as fields and their tickers.
pub fn fields_and_tickers<'a>(names: &[&'a str], date: usize) -> Option<(Vec<&'a str>, Vec<&'a str>)> {
    let bare = |part: &'a str| part.trim_matches(['(', ')', '\'', '"', ',', ' ']);
    let is_field = |name: &str| is_bar_field(name) || Role::Dividend.names(name) || Role::Split.names(name);
    let parted = |(column, name): (usize, &&'a str)| {
        if column == date || matches!(&*plain(name), "" | "indexlevel0") {
            return Some((*name, ""));
        }
        let halves = name.match_indices([',', '.', '_', ' ']).map(|(at, _)| (bare(&name[..at]), bare(&name[at + 1..])));
        (halves.flat_map(|(left, right)| [(left, right), (right, left)]))
            .filter(|(field, ticker)| !is_field(name) && is_field(field) && !ticker.is_empty())
            .max_by_key(|(field, _)| field.len())
    };
    let (fields, tickers): (Vec<_>, Vec<_>) = names.iter().enumerate().map(parted).collect::<Option<_>>()?;
    fields.iter().any(|field| is_price(field)).then_some((fields, tickers))
}

/// The column that a flag names, by name or by number from 1.
pub fn named_column(table: &Table, names: &[&str], name: &str, flag: &str) -> Result<usize> {
    let matching =
        |same: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&column| same(names[column])).collect::<Vec<_>>();
    let mut found = matching(&|known| known == name);
    if found.is_empty() {
        found = matching(&|known| known.to_lowercase() == name.trim().to_lowercase());
    }
    let number = name.parse::<usize>().ok().filter(|number| (1..=names.len()).contains(number));
    let name = words::excerpt(name);
    match (found.as_slice(), number) {
        (&[column], _) => Ok(column),
        ([], Some(number)) => Ok(number - 1),
        ([], None) if names.iter().all(|name| name.is_empty()) => {
            Err(table.error(format!("there is no header, so give {flag} a column number from 1 to {}", names.len())))
        }
        ([], None) => Err(table.error(format!(
            "no column `{name}` for {flag}.{} The columns are {}",
            words::suggestion(&name, names.iter().copied()),
            words::some_of(names, 40)
        ))),
        _ => Err(table.error(format!("several columns are called `{name}`. Give {flag} a column number"))),
    }
}
