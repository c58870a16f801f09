//! Prices and money: plain validated values.

mod money;
mod series;

pub use money::Money;
pub(crate) use money::{difference, half, narrow, overflow, rounded, to_f64};
pub use series::{Adjusted, Bar, Extremes, PriceSeries, Quote, Spreads};
