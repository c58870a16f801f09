//! Daily bars, kept by column because most work reads only the dates and closes.

use super::quote::{Quote, Swing};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// One day's prices, as traded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub date: NaiveDate,
    pub open: Option<Decimal>,
    pub high: Option<Decimal>,
    pub low: Option<Decimal>,
    pub close: Decimal,
}

impl Bar {
    /// The bar on the scale of its `close`. A range that does not hold the close is no true range.
    pub(super) fn swing(&self, close: Quote) -> Swing {
        let range =
            self.low.zip(self.high).filter(|(low, high)| (*low..=*high).contains(&self.close) && !low.is_zero());
        Swing {
            open: self.open.map(|open| close.adjust(open)),
            range: range.map(|(low, high)| (close.adjust(low), close.adjust(high))),
            close,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bars {
    dates: Vec<NaiveDate>,
    closes: Vec<Decimal>,
    has_close_of_zero: bool,
    /// Each day's open, high and low. Empty if no day has any.
    others: Vec<[Option<Decimal>; 3]>,
}

impl Bars {
    #[inline]
    pub fn new(bars: impl ExactSizeIterator<Item = Bar> + Clone) -> Self {
        let (count, has_others) = (bars.len(), bars.clone().any(|bar| bar.open.or(bar.high).or(bar.low).is_some()));
        let others = Vec::with_capacity(if has_others { count } else { 0 });
        let mut columns = Self {
            dates: Vec::with_capacity(count),
            closes: Vec::with_capacity(count),
            has_close_of_zero: false,
            others,
        };
        for bar in bars {
            columns.dates.push(bar.date);
            columns.closes.push(bar.close);
            columns.has_close_of_zero |= bar.close.is_zero();
            if has_others {
                columns.others.push([bar.open, bar.high, bar.low]);
            }
        }
        columns
    }

    #[inline(always)]
    pub fn dates(&self) -> &[NaiveDate] {
        &self.dates
    }

    #[inline(always)]
    pub fn closes(&self) -> &[Decimal] {
        &self.closes
    }

    pub fn has_close_of_zero(&self) -> bool {
        self.has_close_of_zero
    }

    #[inline(always)]
    pub fn get(&self, bar: usize) -> Bar {
        let [open, high, low] = self.others.get(bar).copied().unwrap_or_default();
        Bar { date: self.dates[bar], open, high, low, close: self.closes[bar] }
    }

    pub fn iter(&self) -> impl Iterator<Item = Bar> {
        (0..self.dates.len()).map(|bar| self.get(bar))
    }
}
