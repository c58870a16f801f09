//! The gate between a file's bars and a market. It voids the prices that cannot be true, settles the market's
//! days and hours, and refuses what it cannot settle. Nothing after it asks whether a price is believable.

mod back_adjusted;
mod exchange;
mod findings;
mod jumps;
mod prices;
mod session;
mod stale;
mod week;
mod weekends;
mod years;

pub use back_adjusted::refuse_back_adjusted;
pub use exchange::{is_about_extra_days, recognise, recognise_days, record_exchange};
pub use findings::{Findings, PriceField, Refusal, Void, Voided};
pub use jumps::{Jump, find_jumps, void_invented_moves, void_jumps};
pub use prices::void_prices;
pub use session::keep_regular_session;
pub use stale::void_stale_opens;
pub use week::{end_days_with_the_week, pauses};
pub use weekends::{drop_filled_weekends, has_weekend_days, join_sundays_to_mondays};
pub use years::mostly_by_year;
