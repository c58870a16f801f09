//! A record of calls scored all three ways, which every command needs.

mod assessment;
mod backtest;
pub mod curves;
mod dollars;
mod periods;
mod pool;
mod standing;
mod tested;

pub use assessment::Assessment;
pub use backtest::{Backtest, LegTest, Weight};
pub use dollars::{data, earnings, span, tables, trade_row};
pub use periods::{History, histories, split_periods, years};
pub use pool::Pool;
pub use standing::{OwnP, Standing};
pub use tested::{Called, Informedness, clipped_returns, own_p, returns_sample, sides_on};
