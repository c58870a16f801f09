//! The test of signals on one sample: by shuffling its days, or by flipping its blocks.

use super::{
    flips::flip,
    kernel::Kernel,
    lanes::{LaneBuffer, Lanes},
    plan::{GROUP, Group},
    runs::Runs,
    shuffle,
    sparse::allow_for_few_trades,
    step_down::{Resampled, Resampler, step_down},
    stopping::Shuffles,
};
use crate::{
    Result,
    progress::Progress,
    score::significance::{Contrast, Sample, Signal},
    threads::in_parallel,
};
use pulp::Arch;

/// So many signals repay working out the running sums of each shuffle.
const MANY: usize = 2_000;

pub fn resample(sample: &Sample, signals: &[Signal], shuffles: Shuffles, progress: &Progress) -> Result<Resampled> {
    let contrasts: Vec<Contrast> = in_parallel(signals, |&signal| sample.contrast(signal));
    let sums =
        |sample: &Sample, signal: usize| sample.sums(signals[signal]).iter().map(|block| block.c as f32).collect();
    let test = if sample.is_flipped {
        flip(contrasts, |signal| (0, sums(sample, signal)), shuffles, progress)?
    } else {
        shuffle_days(sample, signals, contrasts, shuffles, progress, Arch::new())?
    };
    // If a rule's few days are the wildest, clipping them would hide how much they vary.
    let unclipped = sample.unclipped.as_deref().unwrap_or(sample);
    Ok(allow_for_few_trades(test, 1, |signal| sums(unclipped, signal)))
}

pub(super) fn shuffle_days(
    sample: &Sample,
    signals: &[Signal],
    contrasts: Vec<Contrast>,
    shuffles: Shuffles,
    progress: &Progress,
    arch: Arch,
) -> Result<Resampled> {
    if signals.len() >= MANY
        && let Some(runs) = Runs::new(signals, sample, shuffles.seed)
    {
        return step_down(contrasts, shuffles, progress, |order| Ok(runs.in_order(order)));
    }
    step_down(contrasts, shuffles, progress, |order| {
        let ordered: Vec<Signal> = order.iter().map(|&signal| signals[signal]).collect();

        let group = |signals| progress.check().map(|()| Group::new(signals, sample.centred.len()));
        Ok(Shuffler {
            groups: ordered.chunks(GROUP).map(group).collect::<Result<_>>()?,
            rows: shuffle::rows(&sample.centred, sample.spread, shuffles.seed),
            seed: shuffles.seed,
            arch,
        })
    })
}

struct Shuffler {
    groups: Vec<Group>,
    rows: LaneBuffer,
    seed: u64,
    arch: Arch,
}

impl Resampler for Shuffler {
    type Scratch = (Kernel, Vec<u32>);

    fn scratch(&self) -> Self::Scratch {
        (Kernel::new(&self.groups, self.arch), vec![0; self.rows.len()])
    }

    fn batch(&self, (kernel, order): &mut Self::Scratch, batch: usize, each: &mut dyn FnMut(&[Lanes])) {
        shuffle::batch_order(order, self.seed, batch);
        self.groups.iter().for_each(|group| each(kernel.t(group, &self.rows, order)));
    }
}
