//! A real account's fills: plain columns, or Interactive Brokers' activity statement or Flex query.

use super::reader::{Meaning, Records, sign_of};
use crate::{
    Result,
    load::{
        options::{Mark, ReadOptions},
        table::{Fingerprint, Input, Table, read_table},
    },
};
use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeZone, Utc};
use rust_decimal::Decimal;

const HEADER: &str = "date,symbol,quantity,price";
const DATES: &str = "tradedate executiondate filldate";

#[derive(Clone, Debug)]
pub struct RealFill {
    pub date: NaiveDate,
    /// When it was, if the file has that on another clock than the market's.
    pub time: Option<DateTime<Utc>>,
    pub symbol: String,
    /// Negative if it was sold.
    pub quantity: Decimal,
    pub price: Decimal,
    /// What was paid, in the price's currency. A rebate is negative.
    pub commission: Option<Decimal>,
}

struct Columns {
    symbol: usize,
    side: Option<usize>,
    quantity: usize,
    price: usize,
    commission: Option<usize>,
    /// The currencies of the price and of the commission, and the account's money for one unit of the former.
    currency: Option<usize>,
    commission_currency: Option<usize>,
    rate: Option<usize>,
    mark: Mark,
}

impl Columns {
    fn take(records: &mut Records, mark: Option<Mark>) -> Result<Self> {
        let symbol = records.take_symbols(true)?.ok_or_else(|| records.lacks("symbol", HEADER))?;
        let quantity = records.need("quantity qty shares filledqty", HEADER)?;
        let price = records.need("price tradeprice tprice fillprice avgprice", HEADER)?;
        let commission = records.take("commission ibcommission commissions comm commfee feescomm fee fees");
        let commission =
            commission.or_else(|| records.take_where(|own, column| own.name(column).starts_with("commin")));
        Ok(Self {
            symbol,
            side: records.take_sides(),
            quantity,
            price,
            commission,
            currency: records.take("currency currencyprimary"),
            commission_currency: records.take("commissioncurrency ibcommissioncurrency"),
            rate: records.take("fxratetobase"),
            mark: mark.map_or_else(|| records.mark(&[Some(price), Some(quantity), commission]), Ok)?,
        })
    }

    /// None for a row that only moves cash, such as a deposit or a dividend.
    fn fill(&self, records: &Records, row: usize, date: NaiveDate) -> Result<Option<RealFill>> {
        let number = |column: usize, what: &str| {
            records.number(row, Some(column), self.mark, &format!("{what}. Write a number"))
        };
        let (quantity, price) = (number(self.quantity, "a quantity")?, number(self.price, "a price")?);
        let side = records.filled(row, self.side);
        if quantity.is_none() && price.is_none() && side.is_some_and(|side| sign_of(side).is_none()) {
            return Ok(None);
        }
        let (symbol, quantity) = (records.cell(row, self.symbol), quantity.filter(|quantity| !quantity.is_zero()));
        let (Some(mut quantity), false) = (quantity, symbol.is_empty()) else {
            return Err(records
                .table
                .error_at(row, "a fill needs a symbol and a quantity. Fill them in, or delete the row"));
        };
        if let (Some(side), Some(column), false) = (side, self.side, is_cancelled(side)) {
            let sign = sign_of(side).filter(|sign| quantity.is_sign_positive() || sign.is_sign_negative());
            quantity = quantity.abs()
                * sign.ok_or_else(|| records.refuse(row, column, "the side of that quantity. Write buy or sell"))?;
        }
        let price = price.ok_or_else(|| records.refuse(row, self.price, "a price. Write a number"))?;
        let commission = self.commission(records, row)?;
        Ok(Some(RealFill { date, time: None, symbol: symbol.to_owned(), quantity, price, commission }))
    }

    /// With the file's own sign.
    fn commission(&self, records: &Records, row: usize) -> Result<Option<Decimal>> {
        let Some(paid) = records.number(row, self.commission, self.mark, "a commission. Write a number")? else {
            return Ok(None);
        };
        let (own, of_price) = (records.filled(row, self.commission_currency), records.filled(row, self.currency));
        if own.zip(of_price).is_none_or(|(own, of_price)| own.eq_ignore_ascii_case(of_price)) || paid.is_zero() {
            return Ok(Some(paid));
        }
        let rate = records.number(row, self.rate, self.mark, "a rate of exchange. Write a number")?;
        let fault = "the commission is in another currency than the price. Add a column FXRateToBase, with the commission's money for one unit of the price's";
        rate.and_then(|rate| paid.checked_div(rate)).map(Some).ok_or_else(|| records.table.error_at(row, fault))
    }
}

fn is_cancelled(side: Option<&str>) -> bool {
    side.is_some_and(|side| side.contains("(Ca.)"))
}

pub fn read_fills(input: &Input, options: &ReadOptions) -> Result<(Vec<RealFill>, Fingerprint)> {
    let (table, source) = read_table(input, options)?;
    let is_brokers = (0..table.len()).any(|row| is_brokers_header(&table, row) || table.cell(row, 1) == "Header");
    let mut fills = if is_brokers { of_the_broker(&table, options)? } else { of_plain_columns(&table, options)? };
    // Some write what was paid as a minus. Most commissions are paid, so that sets the sign.
    let balance: Decimal = fills.iter().filter_map(|fill| fill.commission).sum();
    if is_brokers || balance.is_sign_negative() {
        fills.iter_mut().for_each(|fill| fill.commission = fill.commission.map(|paid| -paid));
    }
    Ok((fills, source))
}

fn is_brokers_header(table: &Table, row: usize) -> bool {
    table.cells(row).any(|name| matches!(name, "TradePrice" | "T. Price"))
}

fn of_plain_columns(table: &Table, options: &ReadOptions) -> Result<Vec<RealFill>> {
    // Until the first trade there is only the header.
    if table.len() == 1 && Columns::take(&mut Records::under(table, 0, 1..1, options)?, None).is_ok() {
        return Ok(vec![]);
    }
    let mut records = Records::dated(table, DATES, options)?;
    let columns = Columns::take(&mut records, None)?;
    let status = records.take("status orderstatus");
    records.check_rest(&[Meaning::Date])?;
    let is_void = |row: usize| {
        records.filled(row, status).is_some_and(|status| {
            ["cancel", "reject", "expire"].iter().any(|word| status.to_lowercase().contains(word))
        })
    };
    let rows = records.dated_rows()?.into_iter().filter(|(row, ..)| !is_void(*row));
    rows.filter_map(|(row, _, date)| columns.fill(&records, row, date).transpose()).collect()
}

/// Both exports hold other sections and rows of totals, and a section of trades may start again with other columns.
fn of_the_broker(table: &Table, options: &ReadOptions) -> Result<Vec<RealFill>> {
    let is_header = |&row: &usize| {
        table.cell(row, 1) == "Header"
            || table.cells(row).any(|name| matches!(name, "Symbol" | "ClientAccountID" | "FromCurrency"))
    };
    let (headers, mut fills) = (Vec::from_iter((0..table.len()).filter(is_header)), Vec::new());
    for (&header, &next) in headers.iter().zip(headers.iter().skip(1).chain([&table.len()])) {
        if is_brokers_header(table, header) && (table.cell(header, 1) != "Header" || table.cell(header, 0) == "Trades")
        {
            add_section(Records::under(table, header, header + 1..next, options)?, options, &mut fills)?;
        }
    }
    Ok(fills)
}

fn add_section(mut records: Records, options: &ReadOptions, fills: &mut Vec<RealFill>) -> Result<()> {
    let (table, columns) = (records.table, Columns::take(&mut records, Some(Mark::Point))?);
    let (kinds, levels) = (records.take("datadiscriminator"), records.take("levelofdetail"));
    let (trade_dates, stamps) = (records.take("tradedate"), records.take("datetime"));
    let Some(dates) = trade_dates.or(stamps) else {
        return Err(table.error("its section of trades lacks a TradeDate. Add that to the query"));
    };
    // A query may list each order, each of its executions, or both.
    let has_executions = records.rows.clone().any(|row| records.filled(row, levels) == Some("EXECUTION"));
    for row in records.rows.clone().filter(|&row| table.filled_width(row) > 0) {
        let is_a_fill = kinds.is_none_or(|column| records.cell(row, column) == "Order")
            && levels
                .is_none_or(|column| records.cell(row, column) == if has_executions { "EXECUTION" } else { "ORDER" })
            && !["BOF", "BOA", "BOS", "EOS", "EOA", "EOF"].contains(&table.cell(row, 0));
        if !is_a_fill {
            continue;
        }
        let digits: String = records.cell(row, dates).chars().filter(|c| c.is_ascii_digit() || *c == '/').collect();
        let date = digits.get(..8).and_then(|digits| NaiveDate::parse_from_str(digits, "%Y%m%d").ok());
        let date = date.ok_or_else(|| records.refuse(row, dates, "a date. Export with the date format yyyyMMdd"))?;
        let Some(mut fill) = columns.fill(&records, row, date)? else { continue };
        // A statement's times are New York's, whatever the market.
        let local = NaiveDateTime::parse_from_str(&digits, "%Y%m%d%H%M%S").ok().filter(|_| trade_dates.is_none());
        let zone = options.tz.unwrap_or(chrono_tz::America::New_York);
        fill.time = local.and_then(|local| zone.from_local_datetime(&local).latest()).map(|time| time.to_utc());
        let undoes = |earlier: &RealFill| {
            (&earlier.symbol, earlier.price, earlier.quantity.abs()) == (&fill.symbol, fill.price, fill.quantity.abs())
        };
        match fills.iter().rposition(undoes) {
            _ if !is_cancelled(records.filled(row, columns.side)) => fills.push(fill),
            Some(cancelled) => _ = fills.remove(cancelled),
            None => {
                return Err(
                    table.error_at(row, "it cancels a fill that the file does not have. Export from an earlier date")
                );
            }
        }
    }
    Ok(())
}
