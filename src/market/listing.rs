//! What tells one market from another.

use chrono::NaiveDate;
use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, Hash, Hasher};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub symbol: String,
    /// The file that it came from, to tell apart symbols of one name.
    pub file: String,
    /// The same for the same symbol with the same prices, whichever file and settings they were read by.
    pub key: u64,
    /// The last real price, if the days after it only repeat that.
    pub projected_after: Option<NaiveDate>,
}

impl Listing {
    /// `prices` are whatever makes this market what it is.
    pub fn new(symbol: &str, file: &str, prices: impl Iterator<Item: Hash>) -> Self {
        let mut hasher = FixedState::default().build_hasher();
        symbol.to_lowercase().hash(&mut hasher);
        prices.for_each(|price| price.hash(&mut hasher));
        Self { symbol: symbol.to_owned(), file: file.to_owned(), key: hasher.finish(), projected_after: None }
    }

    pub fn is_projected(&self, date: NaiveDate) -> bool {
        self.projected_after.is_some_and(|last| date > last)
    }
}
