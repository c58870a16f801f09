//! Which of the point and the comma is the decimal mark.

use crate::{
    Result,
    load::{
        cells::{is_missing, is_number, thirty_seconds},
        options::Mark,
        table::Table,
    },
    words::excerpt,
};
use rust_decimal::Decimal;
use std::{collections::BTreeSet, ops::Range};

/// Decides the mark from the first cell that can be read only one way. The columns that are
/// `used` come first; a percentage or a volume elsewhere can settle what the prices leave open.
pub fn decimal_mark(table: &Table, rows: Range<usize>, used: &[usize], dotted_dates: bool) -> Result<Mark> {
    let used: Vec<usize> = used.iter().copied().filter(|&column| !table.is_typed(column)).collect();
    if table.typed_numbers || used.is_empty() {
        return Ok(Mark::Point);
    }
    if let Some(mark) = in_thirty_seconds(table, rows.clone(), &used)? {
        return Ok(mark);
    }
    let readings = |cell: &str| {
        let cell = cell.trim_end_matches(['%', 'K', 'M', 'B']);
        (Mark::Point.parse(cell), Mark::Comma.parse(cell))
    };
    let (mut doubtful, mut has_small_whole) = (None, false);
    for (row, &column) in rows.clone().flat_map(|row| used.iter().map(move |column| (row, column))) {
        match readings(table.cell(row, column)) {
            (Some(_), None) => return Ok(Mark::Point),
            (None, Some(_)) => return Ok(Mark::Comma),
            (Some(a), Some(b)) if a != b => doubtful = doubtful.or(Some((row, table.cell(row, column)))),
            (Some(whole), _) => {
                has_small_whole |= (Decimal::ONE_HUNDRED * Decimal::TWO..Decimal::ONE_THOUSAND).contains(&whole)
            }
            _ => {}
        }
    }
    let Some((row, cell)) = doubtful else { return Ok(Mark::Point) };
    let texts = |row| {
        (0..table.width(row)).filter(|&column| !table.is_typed(column)).map(move |column| table.cell(row, column))
    };
    for other in rows.flat_map(texts) {
        match readings(other) {
            (Some(_), None) => return Ok(Mark::Point),
            (None, Some(_)) => return Ok(Mark::Comma),
            _ => {}
        }
    }
    if cell.contains('.') && table.separator != Some(b';') && !dotted_dates && !has_small_whole {
        return Ok(Mark::Point);
    }
    let cell = excerpt(cell);
    Err(table.error_at(row, format!("`{cell}` may have a decimal mark or a thousands separator. Say which mark is decimal: --decimal . or --decimal ,")))
}

/// An apostrophe parts thousands in Switzerland, and thirty-seconds in Chicago. None unless every cell could be the latter.
fn in_thirty_seconds(table: &Table, rows: Range<usize>, used: &[usize]) -> Result<Option<Mark>> {
    let mut quotes = BTreeSet::new();
    for (row, &column) in rows.clone().flat_map(|row| used.iter().map(move |column| (row, column))) {
        match table.cell(row, column) {
            cell if is_missing(cell) || !is_number(cell) => {}
            cell if thirty_seconds(cell).is_some() => _ = quotes.insert(cell),
            _ => return Ok(None),
        }
    }
    let Some(example) = quotes.first() else { return Ok(None) };
    let are_quarters = quotes.iter().all(|cell| cell.ends_with(['0', '2', '5', '7']));
    let are_round = quotes.iter().all(|cell| cell.ends_with(['0', '5']));
    let is_plain = quotes.iter().any(|cell| Mark::Point.parse(cell).is_none());
    if is_plain || quotes.len() >= 40 && !are_round || quotes.len() >= 6 && are_quarters && !are_round {
        return Ok(Some(Mark::ThirtySeconds));
    }
    let fault = format!("`{example}` may have thirty-seconds or thousands. Say which: --decimal 32nds or --decimal .");
    Err(table.error_at(rows.start, fault))
}
