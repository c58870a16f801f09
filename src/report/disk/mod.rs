//! Reports on disk: whole or absent, and never over anything of the user's.

mod export;
mod folder;
mod manifest;
mod replace;
mod saved;
mod staged;

pub use export::{Export, write_calendar};
pub use folder::Folder;
pub use manifest::holds_report;
pub use replace::RESULT;
pub use saved::{redraw, save};
