//! The days on which some prices rose. That tells them from others under any name, scale or adjustment.

use crate::{
    bits::Bits,
    engine::{Hold, Moves},
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

/// Of the days on which either rose, both did on this share at least. Unrelated prices come to a third.
const AGREEMENT: f64 = 0.8;
/// Fewer rises than this could agree by luck.
const FEWEST_RISES: usize = 15;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    first: NaiveDate,
    /// One for each calendar day from the first.
    rises: Bits,
}

impl Outline {
    pub fn of(moves: &Moves) -> Self {
        let (first, last) = (moves.dates[0], moves.dates[moves.dates.len() - 1]);
        let place = |date: NaiveDate| (date - first).num_days() as usize;
        let mut rises = Bits::empty(place(last) + 1);
        for bar in 1..moves.dates.len() {
            if moves.return_of(Hold::CLOSE, bar).is_some_and(|change| change > 0.0) {
                rises.set(place(moves.dates[bar]));
            }
        }
        Self { first, rises }
    }

    /// Whether both are the same prices on the dates that they share. A short stretch needs the `same_name` too.
    pub fn matches(&self, other: &Self, same_name: bool) -> bool {
        let (earlier, later) = if self.first <= other.first { (self, other) } else { (other, self) };
        let lead = (later.first - earlier.first).num_days() as usize;
        let shared_days = earlier.rises.len().saturating_sub(lead).min(later.rises.len());
        let (mut both, mut either) = (0, 0);
        for start in (0..shared_days).step_by(64) {
            let in_range = u64::MAX >> 64_usize.saturating_sub(shared_days - start);
            let (a, b) = (earlier.rises.word_at(lead + start) & in_range, later.rises.word_at(start) & in_range);
            both += (a & b).count_ones() as usize;
            either += (a | b).count_ones() as usize;
        }
        (same_name || both >= FEWEST_RISES) && both as f64 >= AGREEMENT * either as f64
    }
}
