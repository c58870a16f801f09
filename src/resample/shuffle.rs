//! The shuffles of a test, sixteen at a time.
//!
//! Shuffling costs as much as testing a hundred rules, so one shuffle serves sixteen lanes: each
//! lane holds its own fixed reordering of the days, and each batch reorders all lanes alike. Lane 0
//! of batch 0 is the observed order. The cells of this grid are pairwise independent and
//! exchangeable with the observed one, so p-values stay exact and as precise as from separate shuffles.

use super::lanes::{LANES, LaneBuffer};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// One of a seed's many streams of random numbers.
pub fn random(seed: u64, stream: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(Xoshiro256PlusPlus::seed_from_u64(seed).next_u64() ^ stream)
}

/// Fills `order` with the days as shuffled by one stream of the seed. Stream 0 leaves them be.
fn shuffle(order: &mut [u32], seed: u64, stream: u64) {
    if stream == 0 {
        return order.iter_mut().zip(0..).for_each(|(slot, day)| *slot = day);
    }
    order.iter_mut().take(1).for_each(|first| *first = 0);
    let mut random = random(seed, stream);
    // Written out, so that no upgrade of a dependency changes a stored seed's p-value. The bias
    // of multiplying without rejection is under one part in 10^13.
    for last in 1..order.len() {
        let place = ((u128::from(random.next_u64()) * (last as u128 + 1)) >> 64) as usize;
        order[last] = order[place];
        order[place] = last as u32;
    }
}

pub fn lane_order(order: &mut [u32], seed: u64, lane: usize) {
    shuffle(order, seed, (lane as u64) << 32);
}

pub fn batch_order(order: &mut [u32], seed: u64, batch: usize) {
    shuffle(order, seed, batch as u64);
}

/// The values divided by `spread`, in each lane's own order.
pub fn rows(values: &[f64], spread: f64, seed: u64) -> LaneBuffer {
    let (mut rows, mut order) = (LaneBuffer::zeroed(values.len()), vec![0; values.len()]);
    for lane in 0..LANES {
        lane_order(&mut order, seed, lane);
        rows.iter_mut().zip(&order).for_each(|(row, &day)| row.0[lane] = (values[day as usize] / spread) as f32);
    }
    rows
}
