//! What a real account holds.

use super::{
    layout::{Role, decimal_mark, plain},
    options::ReadOptions,
    table::{Input, read_table},
};
use crate::{Result, words::excerpt};
use rust_decimal::Decimal;

/// Each symbol with its quantity, which is negative for a short.
pub fn read_holdings(input: &Input, options: &ReadOptions) -> Result<Vec<(String, Decimal)>> {
    let (table, _) = read_table(input, options)?;
    let names: Vec<&str> = if table.len() == 0 { vec![] } else { table.cells(0).collect() };
    let symbol = names.iter().position(|name| Role::Symbol.names(name));
    let quantity = names.iter().position(|name| matches!(&*plain(name), "quantity" | "qty" | "position"));
    let Some((symbol, quantity)) = symbol.zip(quantity) else {
        return Err(
            table.error("it lacks a column called symbol or one called quantity. Start it with `symbol,quantity`")
        );
    };
    let mark = decimal_mark(&table, 1..table.len(), &[quantity], false)?;
    let mut holdings: Vec<(String, Decimal)> = Vec::new();
    for row in (1..table.len()).filter(|&row| table.filled_width(row) > 0) {
        table.check_width(row, names.len())?;
        let (name, cell) = (table.cell(row, symbol), table.cell(row, quantity));
        if name.is_empty() {
            return Err(table.error_at(row, "the symbol is empty. Fill it in"));
        } else if holdings.iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name)) {
            return Err(table.error_at(row, format!("a second row for `{}`. Add them up into one", excerpt(name))));
        }
        let Some(held) = mark.parse(cell).filter(|held| held.abs() < Decimal::from(10_u64.pow(15))) else {
            return Err(table.error_at(
                row,
                format!("`{}` is not a quantity. Write the units held, with a minus for a short", excerpt(cell)),
            ));
        };
        holdings.push((name.to_owned(), held));
    }
    Ok(holdings)
}
