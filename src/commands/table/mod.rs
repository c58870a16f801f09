//! `table`: the returns of each rule in a family, or of each pair from two.

mod cells;
mod draft;
mod grid;
mod measured;
mod path;
mod pooled;
mod task;

pub use grid::Tabulation;
