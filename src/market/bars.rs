//! Daily bars, kept by column because most work reads only the dates and closes.

use super::{
    packed::Packed,
    quote::{Quote, Swing},
};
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
        // Where one end of the range is void, the day went as far as its open and close at least.
        let open = self.open.unwrap_or(self.close);
        let low = self.low.or(self.high.map(|_| open.min(self.close)));
        let high = self.high.or(self.low.map(|_| open.max(self.close)));
        let range = low.zip(high).filter(|(low, high)| (*low..=*high).contains(&self.close) && !low.is_zero());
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
    /// The opens, the highs and the lows. Each is empty if no day has one.
    others: [Vec<Packed>; 3],
}

impl Bars {
    pub fn new(bars: impl Iterator<Item = Bar>) -> Self {
        let (mut dates, mut closes, mut others) = (Vec::new(), Vec::new(), [vec![], vec![], vec![]]);
        for bar in bars {
            dates.push(bar.date);
            closes.push(bar.close);
            for (column, price) in others.iter_mut().zip([bar.open, bar.high, bar.low]) {
                column.push(Packed::new(price));
            }
        }
        Self::of_columns(dates, closes, others)
    }

    /// `others` are the opens, the highs and the lows. Any of those may be empty.
    pub fn of_columns(dates: Vec<NaiveDate>, closes: Vec<Decimal>, others: [Vec<Packed>; 3]) -> Self {
        let others = others.map(|column| if column.iter().all(|price| price.is_none()) { vec![] } else { column });
        Self { has_close_of_zero: closes.iter().any(Decimal::is_zero), dates, closes, others }
    }

    #[inline(always)]
    pub fn dates(&self) -> &[NaiveDate] {
        &self.dates
    }

    #[inline(always)]
    pub fn closes(&self) -> &[Decimal] {
        &self.closes
    }

    /// Empty if no day has one.
    pub fn opens(&self) -> &[Packed] {
        &self.others[0]
    }

    /// Leaves these bars with only their closes.
    pub fn keep_only_closes(&mut self, bars: std::ops::Range<usize>) {
        self.others
            .iter_mut()
            .filter_map(|column| column.get_mut(bars.clone()))
            .for_each(|prices| prices.fill(Packed::NONE));
    }

    pub fn has_close_of_zero(&self) -> bool {
        self.has_close_of_zero
    }

    #[inline(always)]
    pub fn get(&self, bar: usize) -> Bar {
        let [open, high, low] = self.others.each_ref().map(|column| column.get(bar)?.get());
        Bar { date: self.dates[bar], open, high, low, close: self.closes[bar] }
    }

    pub fn iter(&self) -> impl Iterator<Item = Bar> {
        (0..self.dates.len()).map(|bar| self.get(bar))
    }
}
