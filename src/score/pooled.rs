//! One signal's sums by fortnight, added up over symbols. Symbols that move together then count as one.

use super::significance::{BlockSum, Contrast, Sample, Signal};

#[derive(Clone, Copy, Default)]
struct Fortnight {
    c: f32,
    weight: f32,
    is_called: bool,
    /// It has days that differ in their calls.
    is_mixed: bool,
}

#[derive(Clone, Default)]
pub struct Fortnights {
    first: i32,
    all: Vec<Fortnight>,
    symbols: usize,
    /// The sum of the symbols' [`Signal::skew`].
    signal_skews: f64,
    /// The longest [`Signal::span`] among them.
    span: Option<usize>,
}

impl Fortnights {
    /// The sample's blocks are fortnights. Its values count `weight` for each standard deviation.
    pub fn new(sample: &Sample, signal: Signal, weight: f64) -> Self {
        let blocks = sample.sums(signal);
        let is_tested = Contrast::new(&blocks, sample.spread).t != 0.0 && sample.spread > 0.0;
        let scale = if is_tested { weight / sample.spread } else { 0.0 };
        let fortnight = |block: &BlockSum| Fortnight {
            c: (block.c * scale) as f32,
            weight: (block.weight * sample.unit * scale) as f32,
            is_called: block.is_called,
            is_mixed: !block.is_filled,
        };
        Self {
            first: sample.blocks.first_fortnight.unwrap_or(0),
            all: blocks.iter().map(fortnight).collect(),
            symbols: 1,
            signal_skews: signal.skew(sample.is_centred),
            span: signal.span(sample.is_centred),
        }
    }

    pub fn add(&mut self, other: &Self) {
        if self.all.is_empty() {
            self.first = other.first;
        }
        let earlier = (self.first - other.first).max(0) as usize;
        self.all.splice(..0, vec![Fortnight::default(); earlier]);
        self.first = self.first.min(other.first);
        let start = (other.first - self.first) as usize;
        self.all.resize(self.all.len().max(start + other.all.len()), Fortnight::default());
        for (own, added) in self.all[start..].iter_mut().zip(&other.all) {
            own.c += added.c;
            own.weight += added.weight;
            own.is_called |= added.is_called;
            own.is_mixed |= added.is_mixed;
        }
        self.symbols += other.symbols;
        self.signal_skews += other.signal_skews;
        self.span = self.span.max(other.span);
    }

    /// The fortnights before those of the `later` sums.
    pub fn before(&self, later: &Self) -> Self {
        let mut earlier = self.clone();
        earlier.all.truncate((later.first - self.first).max(0) as usize);
        earlier
    }

    /// The first fortnight's number, and the sum in each from there.
    pub fn sums(&self) -> (i32, Vec<f32>) {
        (self.first, self.all.iter().map(|fortnight| fortnight.c).collect())
    }

    /// The same for two signals that call the same days, on either side.
    pub fn fingerprint(&self) -> blake3::Hash {
        let sizes: Vec<f32> = self.all.iter().map(|fortnight| fortnight.c.abs()).collect();
        blake3::hash(bytemuck::cast_slice(&sizes))
    }

    /// The effect is a mean of the symbols' own, in which calm symbols count for more. `skew` is that of a day's returns, added up.
    pub fn contrast(&self, skew: f64) -> Contrast {
        let block = |fortnight: &Fortnight| BlockSum {
            c: fortnight.c.into(),
            weight: fortnight.weight.into(),
            is_called: fortnight.is_called,
            is_filled: !fortnight.is_mixed,
        };
        let mut contrast = Contrast::new(&self.all.iter().map(block).collect::<Vec<_>>(), 0.0);
        contrast.skew = skew * self.signal_skews / self.symbols.max(1) as f64;
        contrast.span = self.span;
        contrast
    }
}
