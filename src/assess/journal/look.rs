//! One question that was put to one symbol's prices.

use super::outline::Outline;
use crate::resample::BestScores;
use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Look {
    pub symbol: String,
    /// A hash of what was asked. Costs, size and seed are no part of it.
    #[serde(rename = "look")]
    pub question: String,
    pub first: NaiveDate,
    pub last: NaiveDate,
    /// A line of the first format has none, and goes by its symbol.
    pub prices: Option<Outline>,
    /// Only for a search.
    pub best: Option<BestScores>,
    /// How many symbols the same study put the question to.
    #[serde(default = "one")]
    pub symbols: usize,
}

fn one() -> usize {
    1
}

/// A look as the journal has it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    pub format: u32,
    #[serde(flatten)]
    pub look: Look,
    /// The same for all the looks of one study.
    pub time: DateTime<Utc>,
    pub command: String,
    /// The line above was cut short by a kill, before its study gave any result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub after_torn_line: bool,
}

impl Look {
    pub fn is_at_the_prices_of(&self, other: &Self) -> bool {
        let same_name = self.symbol.eq_ignore_ascii_case(&other.symbol);
        match (&self.prices, &other.prices) {
            (Some(own), Some(others)) => own.matches(others, same_name),
            _ => self.symbol.to_lowercase() == other.symbol.to_lowercase(),
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    /// Looks at one symbol that have this in common are one look, however often it was taken.
    pub fn identity(&self) -> (&str, NaiveDate, NaiveDate) {
        (&self.question, self.first, self.last)
    }
}
