//! What is traded, its prices, and money: plain validated values.

mod bars;
mod chain;
mod clock;
mod currency;
mod instrument;
mod intraday;
mod levels;
mod listing;
mod money;
mod packed;
mod point;
mod prices;
mod projection;
mod quote;
mod returns;
mod series;
mod side;
mod usual;

pub use bars::{Bar, Bars};
pub use chain::{Chain, Roll, RollPlan};
pub use clock::{Clock, Session};
pub use currency::rough_dollars;
pub use instrument::{Instrument, Pair};
pub use intraday::{Intraday, PastPrice, Tick};
pub use levels::Levels;
pub use listing::{Listing, Venue};
pub use money::Money;
pub(crate) use money::{difference, half, is_positive, overflow, rounded, signed, to_f64};
pub use packed::Packed;
pub use point::{DAY, Point};
pub use prices::{Adjusted, PastBar, Prices, Spreads};
pub use quote::{Moment, Quote, Scale, Swing};
pub use returns::Returns;
pub use series::Series;
pub use side::Side;
pub use usual::{Fading, USUAL, known_sizes, recent_sizes, usual_moves};
