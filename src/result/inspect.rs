//! What `inspect` prints.

use super::shared::{Data, Finding};
use crate::{
    calendar::BarLength,
    load::{Doubtful, Reading, Voided},
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Inspected {
    pub symbol: String,
    pub file: String,
    pub data: Data,
    pub bar: BarLength,
    /// The exchange whose schedule it follows, and whether that was found from its dates.
    pub exchange: Option<String>,
    pub is_recognised: bool,
    pub voided: Vec<Voided>,
    /// Why a study of it would be refused.
    pub refusals: Vec<String>,
    pub warnings: Vec<String>,
    pub findings: Vec<Finding>,
    pub doubtful: Vec<Doubtful>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<Rolled>,
    pub reading: Reading,
    /// The weekdays that usually trade; none for weekly or monthly bars.
    pub trading_week: Vec<String>,
}

/// A change of contract, with the two closes of its day.
#[derive(Debug, Serialize, Deserialize)]
pub struct Rolled {
    pub date: chrono::NaiveDate,
    pub from: String,
    pub to: String,
    pub from_close: rust_decimal::Decimal,
    pub to_close: rust_decimal::Decimal,
}
