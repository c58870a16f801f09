//! Replays the calls that an outside model made.

use super::{Call, History, Side, Strategy};
use crate::{calendar::TradingDay, load::CallRow};
use chrono::NaiveDate;
use std::collections::BTreeMap;

pub struct External<'a>(pub &'a BTreeMap<NaiveDate, CallRow>);

impl Strategy for External<'_> {
    fn call(&mut self, day: &TradingDay, past: &History) -> Call {
        let Some(&CallRow { side, probability, expected_return }) = self.0.get(&day.date()) else { return Call::NONE };
        let side = match (side, expected_return, probability) {
            (Some(sign), ..) => Side::of(sign.into()),
            (None, Some(expected), _) => past.side_worth_taking(expected),
            (None, None, probability) => probability.and_then(|probability| Side::of(probability - 0.5)),
        };
        Call { side, probability, expected_return }
    }
}
