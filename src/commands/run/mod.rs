//! `run`: one strategy on each symbol.

mod comparisons;
mod detail;
mod draft;
mod forecasts;
mod task;
