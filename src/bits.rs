//! A set of days, one bit each.

use base64::{Engine, engine::general_purpose::STANDARD};
use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};
use std::ops::Range;

// Sixty-four days are read at once.
const _: () = assert!(usize::BITS == 64);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Saved", try_from = "Saved")]
pub struct Bits(FixedBitSet);

/// Its length, and its bits in base 64 with the lowest of each byte first. Journals keep this form.
#[derive(Serialize, Deserialize)]
struct Saved(usize, String);

impl From<Bits> for Saved {
    fn from(bits: Bits) -> Self {
        let bytes: Vec<u8> = bits.0.as_slice().iter().flat_map(|word| word.to_le_bytes()).collect();
        Self(bits.len(), STANDARD.encode(bytes))
    }
}

impl TryFrom<Saved> for Bits {
    type Error = &'static str;

    fn try_from(Saved(len, text): Saved) -> Result<Self, Self::Error> {
        let bytes = STANDARD.decode(text).map_err(|_| "not base 64")?;
        let words = bytes.as_chunks().0.iter().map(|word| usize::from_le_bytes(*word));
        if words.len() == len.div_ceil(64) { Ok(Self::of_words(len, words)) } else { Err("not as long as it says") }
    }
}

impl Bits {
    pub fn empty(len: usize) -> Self {
        Self(FixedBitSet::with_capacity(len))
    }

    fn of_words(len: usize, words: impl Iterator<Item = usize>) -> Self {
        let mut bits = FixedBitSet::with_capacity_and_blocks(len, words);
        if let (Some(last), spare @ 1..) = (bits.as_mut_slice().last_mut(), len % 64) {
            *last &= (1 << spare) - 1;
        }
        Self(bits)
    }

    pub fn from_fn(len: usize, mut holds: impl FnMut(usize) -> bool) -> Self {
        let word =
            |start: usize| (start..len.min(start + 64)).fold(0, |word, at| word | usize::from(holds(at)) << (at % 64));
        Self::of_words(len, (0..len).step_by(64).map(word))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> bool {
        self.0.contains(index)
    }

    pub fn set(&mut self, index: usize) {
        self.0.insert(index);
    }

    pub fn count(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn shared(&self, other: &Self) -> usize {
        self.0.intersection_count(&other.0)
    }

    /// How many stretches of ones there are.
    pub fn runs(&self) -> usize {
        let (mut runs, mut last) = (0, 0);
        for &word in self.0.as_slice() {
            runs += (word & !(word << 1 | last)).count_ones() as usize;
            last = word >> 63;
        }
        runs
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.intersect_with(&other.0);
        self
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.0.union_with(&other.0);
        self
    }

    pub fn complement(&self) -> Self {
        let mut others = self.clone();
        others.0.toggle_range(..);
        others
    }

    /// The days in `range`, renumbered from zero.
    pub fn slice(&self, range: Range<usize>) -> Self {
        Self::of_words(range.len(), range.step_by(64).map(|start| self.word_at(start) as usize))
    }

    /// Those of the days that are `kept`, renumbered from zero.
    pub fn among(&self, kept: &Self) -> Self {
        let (mut words, mut before) = (vec![0; self.0.as_slice().len() + 1], 0);
        for (&own, &kept) in self.0.as_slice().iter().zip(kept.0.as_slice()) {
            // Nearly every day is kept, so the few others are squeezed out, the highest first.
            let (mut packed, mut dropped) = (own & kept, if own & kept == 0 { 0 } else { !kept });
            while dropped != 0 {
                let below = (1 << dropped.ilog2()) - 1;
                packed = packed & below | packed >> 1 & !below;
                dropped &= below;
            }
            let placed = (packed as u128) << (before % 64);
            words[before / 64] |= placed as usize;
            words[before / 64 + 1] |= (placed >> 64) as usize;
            before += kept.count_ones() as usize;
        }
        Self::of_words(before, words.into_iter().take(before.div_ceil(64)))
    }

    /// These days, which fill whole words, over and over.
    pub fn repeated(&self, len: usize) -> Self {
        Self::of_words(len, self.0.as_slice().iter().copied().cycle().take(len.div_ceil(64)))
    }

    /// The 64 days from `start` on, the first in the lowest bit.
    #[inline]
    pub fn word_at(&self, start: usize) -> u64 {
        let word = |index: usize| self.0.as_slice().get(index).copied().unwrap_or(0) as u128;
        ((word(start / 64) | word(start / 64 + 1) << 64) >> (start % 64)) as u64
    }

    pub fn ones(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.ones()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{bool::weighted, collection::vec, prelude::*};

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn whole_words_give_what_single_days_do(days in vec((weighted(0.6), weighted(0.9)), 0..300)) {
            let (own, kept) = (Bits::from_fn(days.len(), |at| days[at].0), Bits::from_fn(days.len(), |at| days[at].1));
            let left: Vec<bool> = days.iter().filter(|(_, is_kept)| *is_kept).map(|(holds, _)| *holds).collect();
            prop_assert_eq!(own.among(&kept), Bits::from_fn(left.len(), |at| left[at]));
            prop_assert_eq!(own.runs(), days.chunk_by(|a, b| a.0 == b.0).filter(|run| run[0].0).count());
        }
    }
}
