//! A second test for sparse and long rules, whose few trades may be unlike any other days.

use super::step_down::Resampled;
use crate::{score::flipped::flipped_p, threads::in_parallel};

/// In blocks. Shuffling says nothing of how much alike two rules are whose trades last longer.
const HALF_A_YEAR: usize = 13;

/// Raises each such rule's p-values to that of flipping blocks as long as its average trade, if that is
/// `least_span` blocks or more. `sums` gives a signal's sum in each block.
pub fn allow_for_few_trades(
    mut test: Resampled,
    least_span: usize,
    sums: impl Fn(usize) -> Vec<f32> + Sync,
) -> Resampled {
    let flipped = in_parallel(test.contrasts.iter().enumerate(), |(signal, contrast)| {
        let Some(span) = contrast.span.filter(|span| *span >= least_span) else { return 0.0 };
        let merged = |blocks: &[f32]| blocks.iter().map(|&sum| f64::from(sum)).sum();
        flipped_p(&sums(signal).chunks(span).map(merged).collect::<Vec<f64>>())
    });
    let is_longest: Vec<bool> = test.contrasts.iter().map(|contrast| contrast.span > Some(HALF_A_YEAR)).collect();
    let longest_rules = is_longest.iter().filter(|is_longest| **is_longest).count();
    for (signal, flipped) in flipped.into_iter().enumerate() {
        let tries = if is_longest[signal] { longest_rules } else { 1 };
        test.p[signal] = test.p[signal].max(flipped);
        test.p_adjusted[signal] = test.p_adjusted[signal].max(flipped * tries as f64).min(1.0);
    }
    test
}
