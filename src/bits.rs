//! A set of days, one bit each.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Saved", try_from = "Saved")]
pub struct Bits {
    words: Vec<u64>,
    len: usize,
}

/// Its length, and its bits in base 64 with the lowest of each byte first. Journals keep this form.
#[derive(Serialize, Deserialize)]
struct Saved(usize, String);

impl From<Bits> for Saved {
    fn from(bits: Bits) -> Self {
        Self(bits.len, STANDARD.encode(bits.words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>()))
    }
}

impl TryFrom<Saved> for Bits {
    type Error = &'static str;

    fn try_from(Saved(len, text): Saved) -> Result<Self, Self::Error> {
        let bytes = STANDARD.decode(text).map_err(|_| "not base 64")?;
        let words: Vec<u64> = bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)).collect();
        if words.len() == len.div_ceil(64) { Ok(Self { words, len }) } else { Err("not as long as it says") }
    }
}

impl Bits {
    pub fn empty(len: usize) -> Self {
        Self { words: vec![0; len.div_ceil(64)], len }
    }

    pub fn from_fn(len: usize, mut holds: impl FnMut(usize) -> bool) -> Self {
        let word =
            |start: usize| (start..len.min(start + 64)).fold(0, |word, at| word | u64::from(holds(at)) << (at % 64));
        Self { words: (0..len).step_by(64).map(word).collect(), len }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> bool {
        index / 64 < self.words.len() && self.words[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn set(&mut self, index: usize) {
        self.words[index / 64] |= 1 << (index % 64);
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn shared(&self, other: &Self) -> usize {
        self.words.iter().zip(&other.words).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    /// How many stretches of ones there are.
    pub fn runs(&self) -> usize {
        self.count() - self.slice(1..self.len() + 1).shared(self)
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(a, b)| *a &= b);
        self
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(a, b)| *a |= b);
        self
    }

    pub fn complement(&self) -> Self {
        Self { words: self.words.iter().map(|word| !word).collect(), len: self.len }.trimmed()
    }

    /// The days in `range`, renumbered from zero.
    pub fn slice(&self, range: std::ops::Range<usize>) -> Self {
        let words = range.clone().step_by(64).map(|start| self.word_at(start)).collect();
        Self { words, len: range.len() }.trimmed()
    }

    /// Those of the days that are `kept`, renumbered from zero.
    pub fn among(&self, kept: &Self) -> Self {
        let (mut days, mut before) = (Self::empty(kept.count()), 0);
        for (&own, &kept) in self.words.iter().zip(&kept.words) {
            let mut left = own & kept;
            while left != 0 {
                days.set(before + (kept & ((1 << left.trailing_zeros()) - 1)).count_ones() as usize);
                left &= left - 1;
            }
            before += kept.count_ones() as usize;
        }
        days
    }

    /// These days, which fill whole words, over and over.
    pub fn repeated(&self, len: usize) -> Self {
        Self { words: self.words.iter().copied().cycle().take(len.div_ceil(64)).collect(), len }.trimmed()
    }

    /// The 64 days from `start` on, the first in the lowest bit.
    #[inline]
    pub fn word_at(&self, start: usize) -> u64 {
        let word = |index: usize| u128::from(self.words.get(index).copied().unwrap_or(0));
        ((word(start / 64) | word(start / 64 + 1) << 64) >> (start % 64)) as u64
    }

    pub fn ones(&self) -> impl Iterator<Item = usize> + '_ {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let mut left = word;
            std::iter::from_fn(move || {
                let lowest = (left != 0).then(|| index * 64 + left.trailing_zeros() as usize);
                left &= left.wrapping_sub(1);
                lowest
            })
        })
    }

    fn trimmed(mut self) -> Self {
        if let (Some(last), spare @ 1..) = (self.words.last_mut(), self.len % 64) {
            *last &= (1 << spare) - 1;
        }
        self
    }
}
