//! An event as its file lists it.

use chrono::{NaiveDate, NaiveDateTime};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub first: NaiveDate,
    /// The same, unless it is a range of dates.
    pub last: NaiveDate,
    pub timing: Timing,
}

/// When in its day an event comes. News with a time belongs to the first close after it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Timing {
    Untimed,
    BeforeClose,
    AfterClose,
    /// On the market's clock, and in UTC if that is known.
    At {
        local: NaiveDateTime,
        utc: Option<NaiveDateTime>,
    },
}
