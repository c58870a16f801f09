//! Resampling by a random sign on each block. The divisor of t stays fixed, so all signals at once are one matrix product.

use super::{
    lanes::{LANES, LaneBuffer, Lanes, lanewise},
    shuffle::random,
    sparse::allow_for_few_trades,
    step_down::{Resampled, Resampler, step_down},
    stopping::Shuffles,
};
use crate::{
    Result,
    progress::Progress,
    score::{pooled::Fortnights, significance::Contrast},
    threads::in_parallel,
};
use pulp::{Arch, Simd, WithSimd};
use rand::Rng;

/// So many signals share each load of the signs, and keep the processor's adders busy.
const TOGETHER: usize = 8;

/// `sums` gives a signal's first block's number, and its sum in each block from there.
pub fn flip(
    contrasts: Vec<Contrast>,
    sums: impl Fn(usize) -> (i32, Vec<f32>) + Sync,
    shuffles: Shuffles,
    progress: &Progress,
) -> Result<Resampled> {
    let is_tested: Vec<bool> = contrasts.iter().map(|contrast| contrast.t != 0.0).collect();
    let test = step_down(contrasts, shuffles, progress, |order| {
        let group =
            |signals: &[usize]| Group::new(signals.iter().map(|&signal| (is_tested[signal], sums(signal))).collect());
        let groups: Vec<Group> = in_parallel(order.chunks(TOGETHER), group);
        let first = groups.iter().map(|group| group.first).min().unwrap_or(0);
        let blocks = groups.iter().map(|group| (group.first - first) as usize + group.shares.len()).max().unwrap_or(0);
        Ok(Flipper { groups, first, blocks, seed: shuffles.seed })
    })?;
    // Single blocks have just been flipped.
    Ok(allow_for_few_trades(test, 2, |signal| sums(signal).1))
}

/// The same for signals that are summed by fortnight, each with the skew of its returns.
pub fn flip_fortnights(signals: &[(&Fortnights, f64)], shuffles: Shuffles, progress: &Progress) -> Result<Resampled> {
    let contrasts = in_parallel(signals, |(fortnights, skew)| fortnights.contrast(*skew));
    flip(contrasts, |signal| signals[signal].0.sums(), shuffles, progress)
}

/// A few signals side by side: for each block, its share of their t.
struct Group {
    first: i32,
    signals: usize,
    shares: Vec<[f32; TOGETHER]>,
}

impl Group {
    fn new(signals: Vec<(bool, (i32, Vec<f32>))>) -> Self {
        let first = signals.iter().map(|(_, (first, _))| *first).min().unwrap_or(0);
        let mut shares = Vec::new();
        for (place, (_, (start, sums))) in signals.iter().enumerate().filter(|(_, (is_tested, _))| *is_tested) {
            let (start, size) =
                ((start - first) as usize, sums.iter().map(|&sum| f64::from(sum).powi(2)).sum::<f64>().sqrt());
            shares.resize(shares.len().max(start + sums.len()), [0.0; TOGETHER]);
            shares[start..]
                .iter_mut()
                .zip(sums)
                .for_each(|(share, &sum)| share[place] = (f64::from(sum) / size) as f32);
        }
        Self { first, signals: signals.len(), shares }
    }
}

struct Flipper {
    groups: Vec<Group>,
    first: i32,
    blocks: usize,
    seed: u64,
}

impl Resampler for Flipper {
    /// Each block's signs.
    type Scratch = LaneBuffer;

    fn scratch(&self) -> LaneBuffer {
        LaneBuffer::zeroed(self.blocks)
    }

    fn batch(&self, signs: &mut LaneBuffer, batch: usize, each: &mut dyn FnMut(&[Lanes])) {
        let (mut random, arch) = (random(self.seed, batch as u64), Arch::new());
        for block in signs.iter_mut() {
            let bits = random.next_u32();
            *block = Lanes(std::array::from_fn(|lane| if bits >> lane & 1 == 1 { 1.0 } else { -1.0 }));
        }
        for group in &self.groups {
            let t =
                arch.dispatch(Product { shares: &group.shares, signs: &signs[(group.first - self.first) as usize..] });
            each(&t[..group.signals]);
        }
    }
}

struct Product<'a> {
    shares: &'a [[f32; TOGETHER]],
    signs: &'a [Lanes],
}

impl WithSimd for Product<'_> {
    type Output = [Lanes; TOGETHER];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let mut t = [Lanes::default(); TOGETHER];
        for (shares, signs) in self.shares.iter().zip(self.signs) {
            for (t, &share) in t.iter_mut().zip(shares) {
                *t = lanewise!(simd.mul_add_e_f32s(Lanes([share; LANES]), signs, t));
            }
        }
        t
    }
}
