//! An instrument and a hold become moves; a strategy calls them; an account trades the calls.

mod account;
mod book;
mod book_parts;
mod conditions;
mod costs;
mod desk;
mod exits;
mod fill;
mod hold;
mod knowledge;
mod ledger;
mod moves;
mod netting;
mod pairs;
mod position;
mod quotes;
mod replay;
mod tape;
mod trader;
mod trading;

pub use book::run_book;
pub use book_parts::{BookDay, BookFill, BookRun, BookTerms, Member, Rates};
pub use costs::{Charge, Costs, Exits, Sizing, Terms, share};
pub use fill::Reason;
pub use hold::Hold;
pub use knowledge::{ClockedSeries, Knowledge, Sight};
pub use ledger::Ledger;
pub use moves::Moves;
pub use netting::{Action, Wish, netted};
pub use pairs::totals;
pub use position::Trade;
pub use replay::{Record, replay};
pub use tape::{Dates, Tape};
pub use trading::Leg;
