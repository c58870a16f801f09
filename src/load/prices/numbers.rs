//! Cells that are not plain numbers.

use super::{actions::ratio, head::Head};
use crate::{
    Result,
    load::{
        cells::{is_error_value, is_missing, is_number},
        layout::Role,
        options::Mark,
        table::{NEVER_COMPUTED, Table},
    },
    market::{Packed, to_f64},
    words::excerpt,
};
use rust_decimal::Decimal;

/// The number in a cell that is not a plain one.
pub fn unusual(head: &Head, table: &Table, row: usize, column: usize) -> Result<Packed> {
    if table.typed(row, column).is_some_and(|(values, place)| values.is_missing(place)) {
        return Ok(Packed::NONE);
    }
    let (cell, name, options) = (table.cell(row, column), head.layout.names[column], head.options);
    if is_missing(cell) {
        return Ok(Packed::NONE);
    }
    let in_percent = || {
        let number = head.mark.parse(cell.strip_suffix('%')?)?;
        if options.allows_percent_signs {
            return Some(number);
        }
        let is_spread = head.plan.parts.iter().any(|part| part.columns.spread == Some(column));
        (number * Decimal::new(1, 2)).checked_div(if is_spread {
            options.spread_unit?.share()?
        } else {
            options.returns?
        })
    };
    let as_ratio = || if Role::Split.names(name) { ratio(cell, head.mark) } else { None };
    // Only a roll by volume or a table of them must have every volume.
    let may_be_lacking = Role::Volume.names(name) && !options.reads_volume && options.column.is_none();
    let remedy = match head.mark.parse(cell).or_else(in_percent).or_else(as_ratio) {
        Some(number) if to_f64(number).abs() < 1e15 => return Ok(Packed::new(Some(number))),
        _ if may_be_lacking => {
            return Ok(abbreviated(cell, head.mark).map_or(Packed::NONE, |volume| Packed::new(Some(volume))));
        }
        Some(_) => "is past the limit of 10^15. Correct the cell",
        None if is_error_value(cell) => return Ok(Packed::ERROR),
        // CRSP gives a letter for each reason why there is no return.
        None if matches!(cell.as_bytes(), [b'A'..=b'T'])
            && (Role::Return.names(name) || Role::Delisting.names(name)) =>
        {
            return Ok(Packed::NONE);
        }

        None if cell == NEVER_COMPUTED => {
            let name = excerpt(&head.layout.label(column));
            return Err(table.error_at(row, format!("`{name}` is empty, because its formulas were never computed. Open the workbook in a spreadsheet and save it, or choose another --column")));
        }
        None if cell.ends_with('%') => "is a percentage. If the column holds returns, give --returns percent",
        None if is_number(cell) => "has another decimal mark than the rest. Correct the cell, or give --decimal",
        None => "is not a number. Correct the cell, or empty it if there is no price",
    };
    Err(table.error_at(row, format!("`{}` in `{}` {remedy}", excerpt(cell), excerpt(&head.layout.label(column)))))
}

/// A volume such as `32.8M`.
fn abbreviated(cell: &str, mark: Mark) -> Option<Decimal> {
    let times = [('K', 1_000), ('M', 1_000_000), ('B', 1_000_000_000)]
        .into_iter()
        .find(|(letter, _)| cell.ends_with(*letter))?
        .1;
    mark.parse(&cell[..cell.len() - 1])?.checked_mul(times.into()).filter(|volume| to_f64(*volume) < 1e15)
}
