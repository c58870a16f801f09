//! The long tables behind a result.

use super::{
    evidence::YearResult,
    portfolio::{EquityRow, FillRow, PaymentRow},
    run::TradeRow,
    scan::ScannedRule,
};
use crate::market::{Money, Side};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

/// One scored day.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DayRow {
    pub date: NaiveDate,
    pub side: Option<Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_return: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<f64>,
    pub total_return: f64,
    pub winner: Option<Side>,
    pub net: Money,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tables {
    pub trades: Vec<TradeRow>,
    pub calls: Vec<DayRow>,
    pub equity: Vec<EquityRow>,
    pub fills: Vec<FillRow>,
    pub payments: Vec<PaymentRow>,
    pub years: Vec<YearResult>,
    pub rules: Vec<ScannedRule>,
}
