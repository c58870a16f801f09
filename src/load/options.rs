//! What a user can say about a file.

use crate::calendar::ExchangeChoice;
use chrono::{NaiveDate, NaiveTime};
use chrono_tz::Tz;
use encoding_rs::Encoding;
use rust_decimal::Decimal;
use serde::Deserialize;
use std::{collections::BTreeMap, sync::Arc};

/// The decimal mark. The other one may part thousands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Point,
    Comma,
    /// As bonds are quoted: `110'177` is 110 and 17¾ thirty-seconds.
    ThirtySeconds,
}

/// The unit of a spread column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpreadUnit {
    /// This share of the price.
    Share(Decimal),
    Price,
    /// The last printed decimal place of the price.
    Points,
}

impl SpreadUnit {
    pub fn share(self) -> Option<Decimal> {
        if let Self::Share(share) = self { Some(share) } else { None }
    }
}

/// What an intraday bar's stamp marks.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stamps {
    Start,
    End,
}

/// What the closes already allow for.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CloseHas {
    Splits,
    Dividends,
    Both,
    Neither,
}

/// The clock of timestamps that carry no offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileClock {
    Zone(Tz),
    /// Seven hours ahead of New York all year, so that its midnight is 17:00 there.
    MetaTrader,
}

/// What a user can say about a file that the file does not settle itself.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub column: Option<String>,
    pub date_column: Option<String>,
    pub symbol_column: Option<String>,
    /// Only the rows that have one of the values in each of these columns count.
    pub filters: Vec<(String, String)>,
    pub date_format: Option<String>,
    pub decimal: Option<Mark>,
    pub encoding: Option<&'static Encoding>,
    pub sheet: Option<String>,
    pub tz: Option<Tz>,
    pub file_clock: Option<FileClock>,
    pub day_ends: Option<NaiveTime>,
    pub stamps: Option<Stamps>,
    /// Only the bars between these times count.
    pub session: Option<(NaiveTime, NaiveTime)>,
    /// The symbols are futures contracts.
    pub is_futures: bool,
    pub reads_volume: bool,
    /// Prices may change sign, as a spread's or a back-adjusted series' do.
    pub crosses_zero: bool,
    /// The column holds returns, and 1 in it is this share.
    pub returns: Option<Decimal>,
    pub price_only: bool,
    pub close_has: Option<CloseHas>,
    /// Splits and dividends from a file of their own, by symbol in lower case.
    pub actions: Arc<BTreeMap<String, Vec<Action>>>,
    /// For each layout, whether its files' closes lack splits and dividends, as they show together.
    pub vendor_habits: BTreeMap<String, [Option<bool>; 2]>,
    /// The symbols that were asked for, as they were typed.
    pub typed_symbols: Vec<String>,
    /// In a file beside the prices, the columns that mean nothing.
    pub skipped_columns: Vec<String>,
    /// The share that 1 stands for in a file of rates.
    pub rate_unit: Option<Decimal>,
    /// A value may be written `2.25%`, which is 2.25.
    pub allows_percent_signs: bool,
    /// The gate voids and refuses nothing that could be meant.
    pub keeps_doubtful: bool,
    pub exchange: ExchangeChoice,
    /// Another for some symbols, by their names in lower case.
    pub exchange_by_symbol: BTreeMap<String, ExchangeChoice>,
    pub spread_column: Option<String>,
    pub spread_unit: Option<SpreadUnit>,
}

impl ReadOptions {
    /// Whether a time on the market's clock is past the end of its date's trading day.
    #[inline]
    pub fn opens_next_day(&self, time: NaiveTime) -> bool {
        self.day_ends.is_some_and(|end| end != NaiveTime::MIN && time >= end)
    }
}

/// A dividend, a split or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Action {
    pub date: NaiveDate,
    pub dividend: Decimal,
    pub split: Option<Decimal>,
}
