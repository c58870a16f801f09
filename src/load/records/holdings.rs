//! What a real account holds.

use super::reader::{Records, sign_of};
use crate::{
    Result,
    load::{
        options::ReadOptions,
        table::{Input, read_table},
    },
    words::excerpt,
};
use rust_decimal::Decimal;
use std::collections::HashSet;

const HEADER: &str = "symbol,quantity";
const QUANTITIES: &str = "quantity qty position shares units";

/// Each symbol with its quantity, which is negative for a short.
pub fn read_holdings(input: &Input, options: &ReadOptions) -> Result<Vec<(String, Decimal)>> {
    let (table, _) = read_table(input, options)?;
    let mut records = Records::undated(&table, QUANTITIES, options)?;
    let symbols = records.take_symbols(true)?.ok_or_else(|| records.lacks("symbol", HEADER))?;
    let (sides, quantities) = (records.take_sides(), records.need(QUANTITIES, HEADER)?);
    let (mark, what) =
        (records.mark(&[Some(quantities)])?, "a quantity. Write the units held, with a minus for a short");
    let (mut holdings, mut seen) = (Vec::new(), HashSet::new());
    for row in records.rows.clone().filter(|&row| table.filled_width(row) > 0) {
        records.check_width(row)?;
        let name = records.symbol(row, symbols)?;
        if !seen.insert(name.to_lowercase()) {
            return Err(table.error_at(row, format!("a second row for `{}`. Add them up into one", excerpt(name))));
        }
        let mut held =
            records.number(row, Some(quantities), mark, what)?.ok_or_else(|| records.refuse(row, quantities, what))?;
        if let Some(column) = sides.filter(|_| !held.is_zero()) {
            let sign =
                sign_of(records.cell(row, column)).filter(|sign| held.is_sign_positive() || sign.is_sign_negative());
            held = held.abs()
                * sign.ok_or_else(|| records.refuse(row, column, "the side of that quantity. Write long or short"))?;
        }
        holdings.push((name.to_owned(), held));
    }
    Ok(holdings)
}
