//! Splits and dividends in a file of their own.

use super::reader::{Meaning, Records};
use crate::{
    Result,
    load::{
        options::{Action, ReadOptions},
        prices::ratio,
        table::{Fingerprint, Input, read_table},
    },
};
use rust_decimal::Decimal;
use std::collections::{BTreeMap, HashSet};

const HEADER: &str = "symbol,date,split,dividend";

/// Each symbol's actions, by its name in lower case.
pub fn read_actions(input: &Input, options: &ReadOptions) -> Result<(BTreeMap<String, Vec<Action>>, Fingerprint)> {
    let (table, source) = read_table(input, options)?;
    let mut records = Records::dated(&table, "exdate exdividenddate executiondate effectivedate", options)?;
    let symbols = records.take_symbols(true)?.ok_or_else(|| records.lacks("symbol", HEADER))?;
    let splits = records.take("split splits stocksplits splitratio splitfactor splitcoefficient ratio");
    let (new, old) = (records.take("splitto numerator"), records.take("splitfrom denominator"));
    let dividends = records.take("dividend dividends cashamount dividendamount divcash");
    if splits.or(new.and(old)).or(dividends).is_none() {
        return Err(records.lacks("split, or one called dividend", HEADER));
    }
    let has_both = splits.or(new).and(dividends).is_some();
    records.check_rest(if has_both { &[Meaning::Date] } else { &[Meaning::Date, Meaning::Amount] })?;
    let mut seen = HashSet::new();
    let (mark, mut actions) = (records.mark(&[splits, dividends])?, BTreeMap::<String, Vec<Action>>::new());
    for (row, _, date) in records.dated_rows()? {
        if !seen.insert(Vec::from_iter(table.cells(row))) {
            continue;
        }
        let number = |column: Option<usize>, what: &str| match records.number(row, column, mark, what)?.zip(column) {
            Some((number, column)) if number.is_sign_negative() => Err(records.refuse(row, column, what)),
            number => Ok(number.map(|(number, _)| number)),
        };
        let what = "a split. Write the new shares for each old one, as 2 or 3:2";
        let split = match records.filled(row, splits).and_then(|cell| ratio(cell, mark)) {
            Some(split) => Some(split),
            None => number(splits, what)?
                .or(number(new, what)?.zip(number(old, what)?).and_then(|(new, old)| new.checked_div(old))),
        };
        let action = Action {
            date,
            dividend: number(dividends, "a dividend. Write the amount for each share")?.unwrap_or_default(),
            split: split.filter(|split| !split.is_zero() && *split != Decimal::ONE),
        };
        let own = actions.entry(records.symbol(row, symbols)?.to_lowercase()).or_default();
        // A regular and a special dividend may fall on one day.
        match own.iter_mut().find(|earlier| earlier.date == date) {
            Some(earlier) if earlier.split.zip(action.split).is_some_and(|(first, second)| first != second) => {
                return Err(table.error_at(
                    row,
                    format!("a second, different split for {date}. Keep one split a day for each symbol"),
                ));
            }
            Some(earlier) => {
                earlier.dividend += action.dividend;
                earlier.split = earlier.split.or(action.split);
            }
            None => own.push(action),
        }
    }
    Ok((actions, source))
}
