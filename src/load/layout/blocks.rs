//! Series that stand side by side, each with a column of dates of its own.

use super::{
    frame::Layout,
    names::{Role, is_bar_field, is_price},
};
use crate::load::{cells::is_number, table::Table};
use std::ops::Range;

/// Each series' name and columns. There are none unless several columns hold dates, each with prices after it.
pub fn side_by_side(layout: &Layout) -> Vec<(String, Range<usize>)> {
    let (table, first) = (layout.table, layout.rows.start);
    let width = layout.names.len().max(table.filled_width(first));
    let name = |column: usize| layout.names.get(column).copied().unwrap_or("");
    let holds_dates = |&column: &usize| {
        let (own, cell) =
            (name(column).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'), table.cell(first, column));
        let is_named_so = own.eq_ignore_ascii_case(name(layout.date)) || own.is_empty() && !is_number(cell);
        column == layout.date || column > layout.date && is_named_so && layout.spelling.parse(cell).is_some()
    };
    let starts: Vec<usize> = (0..width).filter(holds_dates).collect();
    let has_symbols = layout.names.iter().any(|name| Role::Symbol.names(name));
    if starts.len() < 2 || has_symbols || layout.tickers.is_some() {
        return vec![];
    }
    let mut blocks = Vec::new();
    for (&start, &next) in starts.iter().zip(starts[1..].iter().chain([&width])) {
        let holds_prices = |&column: &usize| {
            is_number(table.cell(first, column)) && (is_price(name(column)) || !is_bar_field(name(column)))
        };
        let Some(price) = (start + 1..next).find(holds_prices) else { return vec![] };
        let titles = layout.titles.clone().flat_map(|row| (start..next).map(move |column| table.cell(row, column)));
        let title = titles.into_iter().find(|cell| !cell.is_empty()).map(str::to_owned);
        let symbol =
            if name(price).is_empty() || is_bar_field(name(price)) { title } else { Some(name(price).to_owned()) };
        blocks.push((symbol.unwrap_or_else(|| format!("column {}", price + 1)), start..next));
    }
    blocks
}

/// One series as a file of its own, with each row on the line that it had. `header` is the row above the dates.
pub fn as_text(table: &Table, columns: Range<usize>, header: usize) -> Vec<u8> {
    let (mut text, mut line) = (String::new(), 1);
    let separator = if table.separator == Some(b';') { ";" } else { "," };
    for row in header..table.len() {
        text.extend(std::iter::repeat_n('\n', table.line(row).saturating_sub(line) as usize));
        let cells = columns.clone().map(|column| format!("\"{}\"", table.cell(row, column).replace('"', "\"\"")));
        text += &Vec::from_iter(cells).join(separator);
        line = table.line(row);
    }
    text.into_bytes()
}
