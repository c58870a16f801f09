//! The gate between a file's bars and a market. It voids the prices that cannot be true, settles the market's
//! days and hours, and refuses what it cannot settle. Nothing after it asks whether a price is believable.

mod exchange;
mod findings;
mod jumps;
mod prices;
mod session;
mod stale;
mod week;
mod weekends;

pub use exchange::{recognise, recognise_days};
pub use findings::{Findings, PriceField, Refusal, Void, Voided};
pub use jumps::{refuse_back_adjusted, refuse_unlisted_splits};
pub use prices::void_prices;
pub use session::keep_regular_session;
pub use stale::void_stale_opens;
pub use week::{end_days_with_the_week, pauses};
pub use weekends::{drop_filled_weekends, has_weekend_days, join_sundays_to_mondays};
