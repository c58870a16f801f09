//! `score`: any classifier's or forecaster's columns, or a typed table.

mod labels;
mod models;
mod rivals;
mod scorecard;

pub use models::study;
pub use scorecard::Scoring;
