//! The permutation test, with the step-down correction of Romano and Wolf (2005).

use super::{
    kernel::Kernel,
    lanes::{LANES, LaneBuffer, Lanes},
    plan::{GROUP, Group},
    shuffle,
};
use crate::{
    Result,
    progress::Progress,
    score::significance::{Contrast, Sample, Signal},
};
use pulp::Arch;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Single precision cannot tell values closer than this from a tie, and ties count as reaching.
const TIE: f64 = 5e-5;
/// A p-value is refined until this many shuffles reach its t.
const ENOUGH_REACHING: f64 = 10.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shuffles {
    pub count: usize,
    pub seed: u64,
}

/// A test of several signals on the same shuffles. The lists follow the order of the signals.
pub struct Permuted {
    pub contrasts: Vec<Contrast>,
    pub p: Vec<f64>,
    pub p_adjusted: Vec<f64>,
    /// Each shuffle's largest |t|; for a lone signal, its t with the sign.
    pub null: Vec<f32>,
}

pub fn permute(sample: &Sample, signals: &[Signal], shuffles: Shuffles, progress: &Progress) -> Result<Permuted> {
    permute_with(sample, signals, shuffles, progress, Arch::new())
}

pub(super) fn permute_with(
    sample: &Sample,
    signals: &[Signal],
    shuffles: Shuffles,
    progress: &Progress,
    arch: Arch,
) -> Result<Permuted> {
    let contrasts: Vec<Contrast> = signals.par_iter().map(|&signal| sample.contrast(signal)).collect();
    let (mut p, mut p_adjusted) = (vec![1.0; signals.len()], vec![1.0; signals.len()]);
    if contrasts.iter().all(|contrast| contrast.t == 0.0) {
        return Ok(Permuted { contrasts, p, p_adjusted, null: vec![] });
    }
    let mut weakest_first: Vec<usize> = (0..signals.len()).collect();
    weakest_first.sort_by(|&a, &b| contrasts[a].t.abs().total_cmp(&contrasts[b].t.abs()));
    let ordered: Vec<Signal> = weakest_first.iter().map(|&signal| signals[signal]).collect();
    let test = Test {
        groups: ordered
            .chunks(GROUP)
            .map(|signals| progress.check().map(|()| Group::new(signals, sample.centred.len())))
            .collect::<Result<_>>()?,
        bars: weakest_first.iter().map(|&signal| (contrasts[signal].t.abs() * (1.0 - TIE) - TIE) as f32).collect(),
        rows: shuffle::rows(&sample.centred, sample.spread, shuffles.seed),
        shuffles,
        arch,
    };
    let (reached, null) = test.run(progress)?;
    let share = |reaching: u32| f64::from(reaching + 1) / (shuffles.count + 1) as f64;
    let mut highest = 0.0_f64;
    for (&signal, [alone, by_any]) in weakest_first.iter().zip(reached).rev() {
        highest = highest.max(share(by_any));
        (p[signal], p_adjusted[signal]) = (share(alone), highest);
    }
    Ok(Permuted { contrasts, p, p_adjusted, null })
}

impl Permuted {
    /// The adjusted p-values from ten times the shuffles, and ten times again up to `most`, for as
    /// long as the smallest sits near the floor of 1 / (shuffles + 1). Also how many that took.
    pub fn refined(
        &self,
        sample: &Sample,
        signals: &[Signal],
        mut shuffles: Shuffles,
        most: usize,
        progress: &Progress,
    ) -> Result<(Vec<f64>, usize)> {
        let mut p = self.p_adjusted.clone();
        while shuffles.count < most && p.iter().any(|p| p * (shuffles.count + 1) as f64 <= ENOUGH_REACHING + 0.5) {
            shuffles.count = (shuffles.count * 10 + 9).min(most);
            p = permute(sample, signals, shuffles, progress)?.p_adjusted;
        }
        Ok((p, shuffles.count))
    }
}

struct Test {
    groups: Vec<Group>,
    /// The |t| that a shuffle must reach, for each signal from the weakest.
    bars: Vec<f32>,
    rows: LaneBuffer,
    shuffles: Shuffles,
    arch: Arch,
}

/// For each signal, the shuffles in which it reached its bar, and in which it or a weaker one did.
type Reached = Vec<[u32; 2]>;

impl Test {
    /// Threads take batches from a shared queue. Counts are whole numbers, so their order does not matter.
    fn run(&self, progress: &Progress) -> Result<(Reached, Vec<f32>)> {
        let mut null = vec![0.0; self.shuffles.count + 1];
        progress.shuffles(0, null.len());
        let queue = std::sync::Mutex::new(null.chunks_mut(LANES).enumerate());
        let worker = |_| {
            let mut state = None;
            while let Some((batch, null)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                progress.check()?;
                let (kernel, order, reached) = state.get_or_insert_with(|| {
                    (Kernel::new(&self.groups, self.arch), vec![0; self.rows.len()], vec![[0; 2]; self.bars.len()])
                });
                shuffle::batch_order(order, self.shuffles.seed, batch);
                self.arch.dispatch(
                    #[inline(always)]
                    || self.batch(kernel, order, usize::from(batch == 0), null, reached),
                );
                progress.shuffles(null.len(), 0);
            }
            Ok(state.map(|(.., reached)| reached))
        };
        let parts: Vec<Option<Reached>> =
            (0..rayon::current_num_threads()).into_par_iter().map(worker).collect::<Result<_>>()?;
        let mut reached = vec![[0; 2]; self.bars.len()];
        for part in parts.into_iter().flatten() {
            reached.iter_mut().zip(part).for_each(|(total, part)| *total = [total[0] + part[0], total[1] + part[1]]);
        }
        null.remove(0);
        Ok((reached, null))
    }

    /// Counts the lanes from `first_lane` up to the length of `null`.
    #[inline(always)]
    fn batch(&self, kernel: &mut Kernel, order: &[u32], first_lane: usize, null: &mut [f32], reached: &mut Reached) {
        let counted: [u32; LANES] = std::array::from_fn(|lane| u32::from((first_lane..null.len()).contains(&lane)));
        let (mut largest, mut last) = ([0.0_f32; LANES], Lanes::default());
        for ((group, bars), reached) in self.groups.iter().zip(self.bars.chunks(GROUP)).zip(reached.chunks_mut(GROUP)) {
            for ((t, &bar), reached) in kernel.t(group, &self.rows, order).iter().zip(bars).zip(reached) {
                let (mut alone, mut by_any) = (0, 0);
                for lane in 0..LANES {
                    let size = t.0[lane].abs();
                    largest[lane] = if size > largest[lane] { size } else { largest[lane] };
                    alone += u32::from(size >= bar) & counted[lane];
                    by_any += u32::from(largest[lane] >= bar) & counted[lane];
                }
                (*reached, last) = ([reached[0] + alone, reached[1] + by_any], *t);
            }
        }
        null.copy_from_slice(&(if self.bars.len() == 1 { last.0 } else { largest })[..null.len()]);
    }
}
