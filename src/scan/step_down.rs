//! Counts how often resampling reaches each signal's t, with the step-down correction of Romano and Wolf (2005).

use super::lanes::{LANES, Lanes};
use crate::{
    Result,
    processor::with_newest_instructions,
    progress::Progress,
    score::significance::{Contrast, score},
    threads::try_in_parallel,
};

use serde::{Deserialize, Serialize};
use std::sync::{
    Mutex,
    atomic::{AtomicU32, Ordering::Relaxed},
};

/// Single precision cannot tell values closer than this from a tie, and ties count as reaching.
const TIE: f64 = 5e-5;
/// A p-value is refined until this many resamples reach its t.
const ENOUGH_REACHING: f64 = 10.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shuffles {
    pub count: usize,
    pub seed: u64,
    /// Only the signals whose adjusted p is this or less are wanted, so the test may stop once there can be none.
    pub survivors_at: Option<f64>,
}

/// A test of several signals on the same resamples. The lists follow the order of the signals.
#[derive(Clone)]
pub struct Resampled {
    pub contrasts: Vec<Contrast>,
    pub p: Vec<f64>,
    pub p_adjusted: Vec<f64>,
    /// Each resample's largest score; for a lone signal, its t with the sign.
    pub null: Vec<f32>,
}

/// A way to work out every signal's t in sixteen resamples at once. Lane 0 of batch 0 is not counted.
pub trait Resampler: Sync {
    /// One thread's working memory.
    type Scratch;

    fn scratch(&self) -> Self::Scratch;

    /// Hands over the signals' t in their order, some at a time.
    fn batch(&self, scratch: &mut Self::Scratch, batch: usize, each: &mut dyn FnMut(&[Lanes]));
}

/// What a resample must reach to count against a signal.
#[derive(Clone, Copy)]
struct Bar {
    t: f32,
    score: f32,
    blocks: f32,
}

#[derive(Clone, Copy, Default)]
struct Reached {
    alone: u32,
    /// By the signal or a weaker one.
    by_any: u32,
}

/// `prepare` is given the signals' numbers, weakest first, and makes a resampler of them in that order.
pub fn step_down<R: Resampler>(
    contrasts: Vec<Contrast>,
    shuffles: Shuffles,
    progress: &Progress,
    prepare: impl FnOnce(&[usize]) -> Result<R>,
) -> Result<Resampled> {
    let (mut p, mut p_adjusted) = (vec![1.0; contrasts.len()], vec![1.0; contrasts.len()]);
    if contrasts.iter().all(|contrast| contrast.t == 0.0) {
        return Ok(Resampled { contrasts, p, p_adjusted, null: vec![] });
    }
    let scores: Vec<f64> = contrasts.iter().map(Contrast::score).collect();
    let mut weakest_first: Vec<usize> = (0..contrasts.len()).collect();
    weakest_first.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let bar = |&signal: &usize| {
        let blocks = contrasts[signal].blocks;
        let t = (contrasts[signal].size_without_skew() * (1.0 - TIE) - TIE) as f32;
        Bar { t, score: score(t.max(0.0).into(), blocks) as f32, blocks: blocks.max(2) as f32 }
    };
    let bars: Vec<Bar> = weakest_first.iter().map(bar).collect();
    let (reached, null) = count(&prepare(&weakest_first)?, &bars, shuffles, progress)?;
    let share = |reaching: u32| f64::from(reaching + 1) / (shuffles.count + 1) as f64;
    let mut highest = 0.0_f64;
    for (&signal, Reached { alone, by_any }) in weakest_first.iter().zip(reached).rev() {
        highest = highest.max(share(if bars.len() == 1 { alone } else { by_any.max(alone) }));
        (p[signal], p_adjusted[signal]) = (share(alone), highest);
    }
    Ok(Resampled { contrasts, p, p_adjusted, null })
}

/// Threads take batches from a shared queue. Counts are whole numbers, so their order does not matter.
fn count(
    resampler: &impl Resampler,
    bars: &[Bar],
    shuffles: Shuffles,
    progress: &Progress,
) -> Result<(Vec<Reached>, Vec<f32>)> {
    let mut null = vec![0.0; shuffles.count + 1];
    progress.shuffles(0, null.len());
    let (hopeless, beat_the_best) =
        (shuffles.survivors_at.map_or(f64::MAX, |alpha| alpha * null.len() as f64), AtomicU32::new(0));
    let queue = Mutex::new(null.chunks_mut(LANES).enumerate());
    let next = || queue.lock().ok()?.next().filter(|_| f64::from(beat_the_best.load(Relaxed)) <= hopeless);
    let worker = |_| {
        let (mut scratch, mut reached) = (None, vec![Reached::default(); bars.len()]);
        while let Some((batch, null)) = next() {
            progress.check()?;
            let counted = std::array::from_fn(|lane| u32::from((usize::from(batch == 0)..null.len()).contains(&lane)));
            let (mut tally, before) = (
                Tally { counted, largest: [0.0; LANES], last: Lanes::default(), done: 0 },
                reached[bars.len() - 1].by_any,
            );
            resampler.batch(scratch.get_or_insert_with(|| resampler.scratch()), batch, &mut |t| {
                with_newest_instructions(
                    #[inline(always)]
                    || tally.add(t, bars, &mut reached),
                );
            });
            beat_the_best.fetch_add(reached[bars.len() - 1].by_any - before, Relaxed);
            null.copy_from_slice(&(if bars.len() == 1 { tally.last.0 } else { tally.largest })[..null.len()]);
            progress.shuffles(null.len(), 0);
        }
        Ok(reached)
    };
    let parts: Vec<Vec<Reached>> = try_in_parallel(0..rayon::current_num_threads(), worker)?;
    let total = |at: usize| Reached {
        alone: parts.iter().map(|part| part[at].alone).sum(),
        by_any: parts.iter().map(|part| part[at].by_any).sum(),
    };
    null.remove(0);
    Ok(((0..bars.len()).map(total).collect(), null))
}

/// One batch, from the weakest signal so far.
struct Tally {
    /// 1 for each lane that is one of the resamples.
    counted: [u32; LANES],
    largest: [f32; LANES],
    last: Lanes,
    done: usize,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, t: &[Lanes], bars: &[Bar], reached: &mut [Reached]) {
        for ((t, bar), reached) in t.iter().zip(&bars[self.done..]).zip(&mut reached[self.done..]) {
            // A score is under the root of n u / (1 - u), with u = t^2 / n. So few need a logarithm.
            let mut may_be_largest = false;
            for lane in 0..LANES {
                let (square, largest) = (t.0[lane] * t.0[lane], self.largest[lane] * self.largest[lane]);
                may_be_largest |= square * bar.blocks > largest * (bar.blocks - square);
            }
            if may_be_largest {
                self.raise(t, bar);
            }
            let (mut alone, mut by_any) = (0, 0);
            for lane in 0..LANES {
                alone += u32::from(t.0[lane].abs() >= bar.t) & self.counted[lane];
                by_any += u32::from(self.largest[lane] >= bar.score) & self.counted[lane];
            }
            *reached = Reached { alone: reached.alone + alone, by_any: reached.by_any + by_any };
        }
        (self.last, self.done) = (t.last().copied().unwrap_or(self.last), self.done + t.len());
    }

    #[inline(never)]
    fn raise(&mut self, t: &Lanes, bar: &Bar) {
        for (largest, t) in self.largest.iter_mut().zip(t.0) {
            if t * t * bar.blocks > *largest * *largest * (bar.blocks - t * t) {
                *largest = largest.max(score(t.into(), bar.blocks as usize) as f32);
            }
        }
    }
}

impl Resampled {
    /// The test again with ten times the resamples, and ten times again up to `most`, for as long as the
    /// smallest adjusted p-value sits near the floor of 1 / (resamples + 1). Also how many that took.
    pub fn refined(
        &self,
        mut shuffles: Shuffles,
        most: usize,
        test: impl Fn(Shuffles) -> Result<Self>,
    ) -> Result<(Self, usize)> {
        let mut refined = self.clone();
        while shuffles.count < most
            && refined.p_adjusted.iter().any(|p| p * (shuffles.count + 1) as f64 <= ENOUGH_REACHING + 0.5)
        {
            shuffles.count = (shuffles.count * 10 + 9).min(most);
            refined = test(shuffles)?;
        }
        Ok((refined, shuffles.count))
    }
}
