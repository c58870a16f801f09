//! Signals compiled into the sums that the kernel must make.
//!
//! Within a block a signal is a pattern of ten bits, and calendar rules share few patterns. So for
//! each tile of blocks the plan lists how to sum each pattern once, into a numbered slot, and then
//! which slots each signal needs.

use crate::{
    bits::Bits,
    score::{
        blocks::BLOCK,
        significance::{NEGLIGIBLE, Signal},
    },
    threads::in_parallel,
};
use std::borrow::Cow;

pub const TILE_BLOCKS: usize = 8;
pub const TILE_DAYS: usize = TILE_BLOCKS * BLOCK;
/// Signals whose running sums fit in the processor's cache together.
pub const GROUP: usize = 1024;
/// Slot 0 holds zero, and the tile's days follow it.
pub const FIRST_SUM: usize = 1 + TILE_DAYS;

/// The next slot is slot `base` plus `weight` times slot `added`.
#[derive(Clone, Copy)]
pub struct Sum {
    pub base: u16,
    pub added: u16,
    pub weight: f32,
}

/// A block in which a signal has a call, and the slot of its pattern there.
#[derive(Clone, Copy)]
pub struct Term {
    pub slot: u16,
    pub block: u16,
}

/// The signals that have calls in the same number of a tile's blocks, so that one unrolled loop serves them.
#[derive(Default)]
pub struct Uses {
    pub signals: Vec<u16>,
    /// That many for each signal.
    pub terms: Vec<Term>,
}

pub struct Tile {
    pub sums: Box<[Sum]>,
    /// First those with one block.
    pub uses: [Uses; TILE_BLOCKS],
}

/// What the kernel needs to know of a signal.
#[derive(Clone, Copy)]
pub struct Scale {
    pub mean: f32,
    /// -1 if the signal was turned upside down to make it sparse.
    pub sign: f32,
    /// A sum of squares below this is rounding error.
    pub floor: f32,
}

pub struct Group {
    pub tiles: Vec<Tile>,
    pub scales: Vec<Scale>,
    /// Minus twice each signal's mean.
    pub centring_terms: Vec<f32>,
}

/// A signal shifted and flipped so that its commonest value is 0: it is 1 on the days `ones` and
/// `weight` on the days `others`. That changes t only in sign, and keeps single precision enough.
struct Sparse<'a> {
    ones: Cow<'a, Bits>,
    others: Option<&'a Bits>,
    weight: f32,
    scale: Scale,
}

impl<'a> Sparse<'a> {
    fn new(signal: &Signal<'a>) -> Self {
        let days = signal.long.len();
        let (long, short) = (signal.long.count(), signal.short.map_or(0, Bits::count));
        let idle = || {
            Cow::Owned(
                signal
                    .short
                    .map_or_else(|| signal.long.complement(), |short| short.clone().or(signal.long).complement()),
            )
        };
        let (ones, others, weight, sign) = if long * 2 > days {
            (idle(), signal.short, 2.0, -1.0)
        } else if short * 2 > days {
            (idle(), Some(signal.long), 2.0, 1.0)
        } else {
            (Cow::Borrowed(signal.long), signal.short, -1.0, 1.0)
        };
        let (first, second) = (ones.count() as f64, others.map_or(0, Bits::count) as f64);
        let mean = (first + weight * second) / days as f64;
        let squares = first + weight * weight * second - mean * mean * days as f64;
        Self {
            ones,
            others,
            weight: weight as f32,
            scale: Scale { mean: mean as f32, sign, floor: (squares * NEGLIGIBLE) as f32 },
        }
    }
}

struct TileBuilder {
    sums: Vec<Sum>,
    /// For each block, the slot of each pattern that has been summed; 0 for the rest.
    known: Vec<[u16; 1 << BLOCK]>,
}

impl TileBuilder {
    fn push(&mut self, sum: Sum) -> u16 {
        self.sums.push(sum);
        (FIRST_SUM + self.sums.len() - 1) as u16
    }

    fn slot(&mut self, block: usize, pattern: usize) -> u16 {
        if pattern == 0 || self.known[block][pattern] != 0 {
            return self.known[block][pattern];
        }
        let last = pattern.ilog2() as usize;
        let day = (1 + block * BLOCK + last) as u16;
        let base = self.slot(block, pattern ^ 1 << last);
        self.known[block][pattern] = if base == 0 { day } else { self.push(Sum { base, added: day, weight: 1.0 }) };
        self.known[block][pattern]
    }

    fn tile(start: usize, signals: &[Sparse]) -> Tile {
        let mut builder = Self { sums: vec![], known: vec![[0; 1 << BLOCK]; TILE_BLOCKS] };
        let mut uses: [Uses; TILE_BLOCKS] = Default::default();
        for (signal, sparse) in signals.iter().enumerate() {
            let slots: [u16; TILE_BLOCKS] = std::array::from_fn(|block| {
                let pattern = |days: &Bits| days.word_at(start + block * BLOCK) as usize % (1 << BLOCK);
                let base = builder.slot(block, pattern(&sparse.ones));
                match sparse.others.map_or(0, |days| builder.slot(block, pattern(days))) {
                    0 => base,
                    added => builder.push(Sum { base, added, weight: sparse.weight }),
                }
            });
            let terms =
                slots.into_iter().zip(0..).map(|(slot, block)| Term { slot, block }).filter(|term| term.slot != 0);
            if let Some(alike) = terms.clone().count().checked_sub(1).map(|place| &mut uses[place]) {
                alike.signals.push(signal as u16);
                alike.terms.extend(terms);
            }
        }
        uses.iter_mut().for_each(|alike| alike.terms.shrink_to_fit());
        Tile { sums: builder.sums.into(), uses }.by_depth()
    }
}

impl Tile {
    /// Puts each sum well after those that it needs, so that the processor never waits for one.
    fn by_depth(mut self) -> Self {
        let mut depths = vec![0_u8; FIRST_SUM];
        self.sums
            .iter()
            .for_each(|sum| depths.push(1 + depths[usize::from(sum.base)].max(depths[usize::from(sum.added)])));
        let mut order: Vec<usize> = (0..depths.len()).collect();
        order.sort_by_key(|&slot| depths[slot]);
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &slot)| places[slot] = place as u16);

        let moved = |slot: u16| places[usize::from(slot)];
        let sums = order[FIRST_SUM..].iter().map(|slot| self.sums[slot - FIRST_SUM]);
        self.sums = sums.map(|sum| Sum { base: moved(sum.base), added: moved(sum.added), ..sum }).collect();
        self.uses.iter_mut().flat_map(|alike| &mut alike.terms).for_each(|term| term.slot = moved(term.slot));
        self
    }
}

impl Group {
    /// At most [`GROUP`] signals over the same days.
    pub fn new(signals: &[Signal], days: usize) -> Self {
        let sparse: Vec<_> = signals.iter().map(Sparse::new).collect();
        let tiles = in_parallel((0..days).step_by(TILE_DAYS), |start| TileBuilder::tile(start, &sparse));
        Self {
            tiles,
            centring_terms: sparse.iter().map(|sparse| -2.0 * sparse.scale.mean).collect(),
            scales: sparse.iter().map(|sparse| sparse.scale).collect(),
        }
    }

    pub fn slots(&self) -> usize {
        FIRST_SUM + self.tiles.iter().map(|tile| tile.sums.len()).max().unwrap_or(0)
    }
}
