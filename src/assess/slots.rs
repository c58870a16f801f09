//! The rules of all a day's slots, tested together.

use crate::{
    Result,
    progress::Progress,
    resample::{Resampled, Shuffles, flip},
    score::significance::{Sample, Signal},
    threads::in_parallel,
};

/// Each signal has its own slot's sample, in fortnights. Those are the same for every slot, so one sign flips them all.
pub fn test_slots(signals: &[(&Sample, Signal)], shuffles: Shuffles, progress: &Progress) -> Result<Resampled> {
    let sums = |at: usize| {
        let (sample, signal) = signals[at];
        (sample.blocks.first_fortnight.unwrap_or(0), sample.sums(signal).iter().map(|block| block.c as f32).collect())
    };
    flip(in_parallel(signals, |(sample, signal)| sample.contrast(*signal)), sums, shuffles, progress)
}
