//! A record of calls scored all three ways, which every command needs.

mod assessment;
mod backtest;
mod controlled;
pub mod curves;
mod dollars;
mod fitted_outlook;
mod journal;
mod periods;
mod pool;
mod searched;
mod standing;
mod tested;

pub use assessment::Assessment;
pub use backtest::{Backtest, LegTest, Weight};
pub use controlled::{coefficients, coefficients_of_returns, without_controls};
pub use dollars::{data, earnings, span, tables, trade_row};
pub use fitted_outlook::{FittedOutlook, cents, outlook_of, past_of, together};
pub use journal::{Journal, Look, OtherLooks, Outline, Strength, seen_before};
pub use periods::{History, MIN_UNSEEN_DAYS, check_splits, histories, periods_of, years};
pub use pool::{Judging, Member, Pool, PooledTest, Traded};
pub use searched::if_searched;
pub use standing::{OwnP, Standing, judge};
pub use tested::{
    Called, Informedness, clipped_returns, compared_returns, own_p, returns_sample, sides_on, with_clipping,
};
