//! A second test for sparse and long rules, whose few trades may be unlike any other days.

use super::step_down::Resampled;
use crate::{score::flipped::flipped_p, threads::in_parallel};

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
    for (signal, flipped) in flipped.into_iter().enumerate() {
        test.p[signal] = test.p[signal].max(flipped);
        test.p_adjusted[signal] = test.p_adjusted[signal].max(flipped);
    }
    test
}
