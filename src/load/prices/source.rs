//! What is known of one symbol, besides its rows.

use super::{collect::Skipped, head::Head};
use crate::calendar::ExchangeChoice;
use crate::load::{
    layout::{Columns, Layout},
    options::ReadOptions,
    table::{Fingerprint, Origin},
};

pub struct Source<'a> {
    pub head: &'a Head<'a>,
    pub columns: &'a Columns,
    pub skipped: &'a Skipped,
    /// What the numbers of the rows' contracts stand for.
    pub contract_names: &'a [String],
    pub symbol: &'a str,
    /// What the column of symbols calls it. Empty without one.
    pub root: &'a str,
    /// Other symbols' dates may run past this one's, so blanks at either end are no loss.
    pub shares_dates: bool,
    pub fingerprint: &'a Fingerprint,
}

impl<'a> Source<'a> {
    pub fn layout(&self) -> &'a Layout<'a> {
        &self.head.layout
    }

    pub fn options(&self) -> &'a ReadOptions {
        self.head.options
    }

    pub fn exchange(&self) -> ExchangeChoice {
        let options = self.options();
        options.exchange_by_symbol.get(&self.symbol.to_lowercase()).copied().unwrap_or(options.exchange)
    }

    pub fn origin(&self) -> &'a Origin {
        &self.head.layout.table.origin
    }
}
