//! A real account's fills: plain columns, or Interactive Brokers' activity statement or Flex query.

use super::{
    cells::is_missing,
    layout::{Layout, Role, decimal_mark, plain},
    options::{Mark, ReadOptions},
    table::{Fingerprint, Input, Table, read_table},
};
use crate::{Result, words::excerpt};
use chrono::NaiveDate;
use rust_decimal::Decimal;

#[derive(Clone, Debug)]
pub struct RealFill {
    pub date: NaiveDate,
    pub symbol: String,
    /// Negative if it was sold.
    pub quantity: Decimal,
    pub price: Decimal,
    /// What was paid, whichever sign the file gives it.
    pub commission: Option<Decimal>,
}

struct Columns {
    symbol: usize,
    quantity: usize,
    price: usize,
    commission: Option<usize>,
}

fn place(names: &[&str], known: &[&str]) -> Option<usize> {
    known.iter().find_map(|known| names.iter().position(|name| plain(name) == *known))
}

impl Columns {
    fn find(names: &[&str]) -> Option<Self> {
        Some(Self {
            symbol: place(names, &["symbol"]).or(names.iter().position(|name| Role::Symbol.names(name)))?,
            quantity: place(names, &["quantity", "qty"])?,
            price: place(names, &["price", "tradeprice", "tprice"])?,
            commission: names.iter().position(|name| plain(name).trim_start_matches("ib").starts_with("comm")),
        })
    }

    fn fill(&self, table: &Table, row: usize, date: NaiveDate, mark: Mark) -> Result<RealFill> {
        let number = |column: usize, what: &str| {
            let cell = table.cell(row, column);
            let number = mark.parse(cell).filter(|number| number.abs() < Decimal::from(10_u64.pow(15)));
            number.ok_or_else(|| table.error_at(row, format!("`{}` is not {what}. Write a number", excerpt(cell))))
        };
        let (symbol, quantity) = (table.cell(row, self.symbol), number(self.quantity, "a quantity")?);
        if symbol.is_empty() || quantity.is_zero() {
            return Err(table.error_at(row, "a fill needs a symbol and a quantity. Fill them in, or delete the row"));
        }
        let commission = self.commission.filter(|&column| !is_missing(table.cell(row, column)));
        Ok(RealFill {
            date,
            symbol: symbol.to_owned(),
            quantity,
            price: number(self.price, "a price")?,
            commission: commission.map(|column| number(column, "a commission")).transpose()?.map(|paid| paid.abs()),
        })
    }
}

pub fn read_fills(input: &Input, options: &ReadOptions) -> Result<(Vec<RealFill>, Fingerprint)> {
    let (table, source) = read_table(input, options)?;
    let is_brokers = (0..table.len()).any(|row| is_brokers_header(&table, row) || table.cell(row, 1) == "Header");
    Ok((if is_brokers { of_the_broker(&table)? } else { of_plain_columns(&table, options)? }, source))
}

fn is_brokers_header(table: &Table, row: usize) -> bool {
    table.cells(row).any(|name| matches!(name, "TradePrice" | "T. Price"))
}

fn of_plain_columns(table: &Table, options: &ReadOptions) -> Result<Vec<RealFill>> {
    let lacking = || {
        table.error("it lacks a column of symbols, quantities or prices. Start it with `date,symbol,quantity,price`")
    };
    // Until the first trade there is only the header.
    if table.len() == 1 && Columns::find(&table.cells(0).collect::<Vec<_>>()).is_some() {
        return Ok(vec![]);
    }
    let layout = Layout::find(table, options, false)?;
    let columns = Columns::find(&layout.names.iter().map(|name| &**name).collect::<Vec<_>>()).ok_or_else(lacking)?;
    let numeric: Vec<usize> = [columns.price, columns.quantity].into_iter().chain(columns.commission).collect();
    let (mark, date_of) =
        (decimal_mark(table, layout.rows.clone(), &numeric, layout.spelling.is_dotted())?, layout.dating(options));
    let mut fills = Vec::new();
    for row in layout.rows.start..table.len() {
        if let Some(stamp) = layout.stamp(row)? {
            table.check_width(row, layout.names.len())?;
            fills.push(columns.fill(table, row, date_of(stamp), mark)?);
        }
    }
    Ok(fills)
}

/// Both exports hold other sections and rows of totals, and a section of trades may start again with other columns.
fn of_the_broker(table: &Table) -> Result<Vec<RealFill>> {
    let (mut names, mut fills) = (Vec::<&str>::new(), Vec::new());
    for row in (0..table.len()).filter(|&row| table.filled_width(row) > 0) {
        let is_header = table.cell(row, 1) == "Header"
            || table.cells(row).any(|name| matches!(name, "Symbol" | "ClientAccountID" | "FromCurrency"));
        if is_header {
            let is_of_trades =
                is_brokers_header(table, row) && (table.cell(row, 1) != "Header" || table.cell(row, 0) == "Trades");
            names = if is_of_trades { table.cells(row).collect() } else { vec![] };
            continue;
        }
        let cell = |known: &[&str]| place(&names, known).map(|column| table.cell(row, column));
        let is_a_fill = cell(&["datadiscriminator"]).is_none_or(|kind| kind == "Order")
            && cell(&["levelofdetail"]).is_none_or(|level| level == "EXECUTION")
            && !["BOF", "BOA", "BOS", "EOS", "EOA", "EOF"].contains(&table.cell(row, 0));
        if names.is_empty() || !is_a_fill {
            continue;
        }
        let (Some(columns), Some(stamp)) = (Columns::find(&names), cell(&["tradedate", "datetime"])) else {
            return Err(
                table.error_at(row, "its section lacks a Symbol, a Quantity or a TradeDate. Add those to the query")
            );
        };
        let digits: String = stamp.chars().filter(|c| *c != '-').take(8).collect();
        let date = NaiveDate::parse_from_str(&digits, "%Y%m%d").map_err(|_| {
            table.error_at(row, format!("`{}` is not a date. Export with the date format yyyyMMdd", excerpt(stamp)))
        })?;
        fills.push(columns.fill(table, row, date, Mark::Point)?);
    }
    Ok(fills)
}
