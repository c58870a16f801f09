//! Which of the point and the comma is the decimal mark.

use crate::{
    Result,
    load::{options::Mark, table::Table},
    words::excerpt,
};
use rust_decimal::Decimal;
use std::ops::Range;

/// Decides the mark from the first cell that can be read only one way. The columns that are
/// `used` come first; a percentage or a volume elsewhere can settle what the prices leave open.
pub fn decimal_mark(table: &Table, rows: Range<usize>, used: &[usize], dotted_dates: bool) -> Result<Mark> {
    let used: Vec<usize> = used.iter().copied().filter(|&column| !table.is_typed(column)).collect();
    if table.typed_numbers || used.is_empty() {
        return Ok(Mark::Point);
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
