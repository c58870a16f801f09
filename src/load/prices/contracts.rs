//! A continuous series whose rows name their contracts.

use super::{
    days,
    gate::{Findings, PriceField, Void},
    rows::Rows,
    source::Source,
};
use crate::{
    Result,
    market::{Bar, Chain, Instrument, Prices, Roll},
};
use chrono::NaiveDate;

/// A contract's name with its `root` in front, unless it has that.
pub fn full_name(root: &str, contract: &str) -> String {
    let has_root = contract.to_lowercase().starts_with(&root.to_lowercase());
    if has_root { contract.to_owned() } else { format!("{root} {contract}").trim_end().to_owned() }
}

/// On the day of a roll, drops the intraday rows of the contract that is left. They are on another level than the day's close.
pub fn drop_rows_before_rolls(rows: &mut Rows) {
    if !rows.contracts.is_empty() {
        let mut left = Vec::new();
        for day in days::of_each_date(rows) {
            let held = rows.contracts[day.end - 1];
            left.extend(day.filter(|&row| rows.contracts[row] != held));
        }
        rows.remove(&left);
    }
}

/// The first day of each contract, with its name. Empty if the file names none.
pub fn starts(source: &Source, days: &Rows) -> Result<Vec<(NaiveDate, String)>> {
    let mut starts: Vec<(NaiveDate, String)> = Vec::new();
    for (day, &contract) in days.contracts.iter().enumerate() {
        let own = &source.contract_names[contract as usize];
        let name = full_name(source.root, own);
        if !own.is_empty() && starts.last().is_none_or(|(_, last)| *last != name) {
            starts.push((days.date(day), name));
        }
    }
    if starts.len() > u16::MAX.into() {
        return Err(source.origin().error("its contract changes over 65,535 times. Check its column of contracts"));
    }
    Ok(starts)
}

/// The series as its contracts, held one after another. No row has both prices of a roll, so the move across one is not known.
pub fn spliced(mut prices: Prices, starts: &[(NaiveDate, String)], findings: &mut Findings) -> Instrument {
    let dates = prices.bars.dates().to_vec();
    let firsts: Vec<usize> = starts[1..].iter().map(|(start, _)| dates.partition_point(|date| date < start)).collect();
    prices.breaks.extend(&firsts);
    prices.breaks.sort_unstable();
    firsts.iter().for_each(|&first| findings.void(dates[first], PriceField::Move, Void::Splice));
    // A chain's bars are daily, and as they traded.
    if prices.intraday.is_some() || prices.adjusted.is_some() {
        return Instrument::Priced(prices);
    }
    let roll = |&first: &usize| Roll { bar: first - 1, into: Bar { date: dates[first - 1], ..prices.bars.get(first) } };
    Instrument::Chain(Chain {
        rolls: firsts.iter().map(roll).collect(),
        contracts: starts.iter().map(|(_, name)| name.clone()).collect(),
        rolled_by: None,
        plan: None,
        calendar: dates.clone(),
        prices,
    })
}
