use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// One day's prices, as traded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub date: NaiveDate,
    pub open: Option<Decimal>,
    pub close: Decimal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extremes {
    pub high: Option<Decimal>,
    pub low: Option<Decimal>,
}

/// A bar on a scale whose ratios are total returns.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Adjusted {
    pub open: Option<Decimal>,
    pub close: Decimal,
    /// What one unit held on the first day has become through splits.
    pub units: f64,
}

/// The file's own bid-offer gap for each bar.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spreads {
    pub gaps: Vec<Decimal>,
    /// Shares of the price, not amounts per unit.
    pub relative: bool,
}

/// A price at which a position is opened, marked or closed.
#[derive(Clone, Copy, Debug)]
pub struct Quote {
    pub bar: usize,
    pub traded: Decimal,
    pub adjusted: Decimal,
    pub units: f64,
}

/// One symbol's bars: at least one, and in strictly rising order of date.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PriceSeries {
    pub bars: Vec<Bar>,
    pub adjusted: Option<Vec<Adjusted>>,
    /// Empty unless the bars are to be exported, which alone needs them.
    pub extremes: Vec<Extremes>,
    pub spreads: Option<Spreads>,
    /// The closes are an index compounded from returns, so a unit of it means nothing.
    pub from_returns: bool,
}

impl PriceSeries {
    pub fn unadjusted(bars: Vec<Bar>) -> Self {
        Self { bars, adjusted: None, extremes: vec![], spreads: None, from_returns: false }
    }

    pub fn first(&self) -> &Bar {
        &self.bars[0]
    }

    pub fn last(&self) -> &Bar {
        &self.bars[self.bars.len() - 1]
    }

    pub fn dates(&self) -> Vec<NaiveDate> {
        self.bars.iter().map(|bar| bar.date).collect()
    }

    #[inline]
    pub fn close(&self, bar: usize) -> Quote {
        let (traded, adjusted) = (self.bars[bar].close, self.adjusted_bar(bar));
        Quote { bar, traded, adjusted: adjusted.close, units: adjusted.units }
    }

    #[inline]
    pub fn open(&self, bar: usize) -> Option<Quote> {
        let (traded, adjusted) = (self.bars[bar].open?, self.adjusted_bar(bar));
        Some(Quote { bar, traded, adjusted: adjusted.open?, units: adjusted.units })
    }

    #[inline]
    fn adjusted_bar(&self, bar: usize) -> Adjusted {
        match &self.adjusted {
            Some(adjusted) => adjusted[bar],
            None => Adjusted { open: self.bars[bar].open, close: self.bars[bar].close, units: 1.0 },
        }
    }
}
