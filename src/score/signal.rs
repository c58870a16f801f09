//! The calls that are tested, and what their shape means for the test.

use super::blocks::BLOCK;
use crate::bits::Bits;

/// A rule with no more trades than this is sparse.
const FEW_TRADES: usize = 100;
/// In blocks: about a year.
const LONGEST_SPAN: usize = 26;
/// A history is cut into so many parts at least, or nothing could be found in a short one.
const FEWEST_SWINGS: usize = 20;

/// The days called long and the days called short.
#[derive(Clone, Copy, Debug)]
pub struct Signal<'a> {
    pub long: &'a Bits,
    pub short: Option<&'a Bits>,
}

impl<'a> Signal<'a> {
    pub fn long(days: &'a Bits) -> Self {
        Self { long: days, short: None }
    }

    /// 1, 0 or -1 for each day.
    pub fn values(&self) -> Vec<f64> {
        let is_short = |day| self.short.is_some_and(|short| short.get(day));
        (0..self.long.len()).map(|day| f64::from(self.long.get(day)) - f64::from(is_short(day))).collect()
    }

    /// For a sparse or a long rule, how many blocks its average trade lasts. Other rules have none.
    ///
    /// The commonest call is no trade here, so that a rule and its opposite come out alike.
    pub fn span(&self, is_centred: bool) -> Option<usize> {
        // Against zero, calls that are mostly on one side ride the market's own long swings.
        let (days, net) = (self.long.len(), self.long.count().abs_diff(self.short.map_or(0, Bits::count)));
        if !is_centred && net * 5 > days * 3 {
            return Some((days / BLOCK / FEWEST_SWINGS).clamp(1, LONGEST_SPAN));
        }
        let short = self.short.cloned().unwrap_or_else(|| Bits::empty(self.long.len()));
        let uncalled = short.clone().or(self.long).complement();
        let mut calls = [self.long, &short, &uncalled].map(|days| (days.count(), days.runs()));
        calls.sort_unstable();
        let (days, trades) = (calls[0].0 + calls[1].0, calls[0].1 + calls[1].1);
        let span = (days.checked_div(trades)? + BLOCK / 2) / BLOCK;
        (trades <= FEW_TRADES || span > 1).then_some(span.clamp(1, LONGEST_SPAN))
    }

    /// The skew of the sum of call times value, for values that have a skew of 1.
    pub fn skew(&self, is_centred: bool) -> f64 {
        self.moment(3, is_centred)
    }

    /// The same for its excess kurtosis, where the calls are centred.
    pub fn kurtosis(&self) -> f64 {
        self.moment(4, true)
    }

    /// The sum of the calls to a power, once their squares add up to 1.
    fn moment(&self, power: i32, is_centred: bool) -> f64 {
        let (long, short) = (self.long.count() as f64, self.short.map_or(0, Bits::count) as f64);
        let days = self.long.len() as f64;
        let mean = if is_centred { (long - short) / days } else { 0.0 };
        let sum = |power: i32| {
            long * (1.0 - mean).powi(power)
                + short * (-1.0 - mean).powi(power)
                + (days - long - short) * (-mean).powi(power)
        };
        if sum(2) > 0.0 { sum(power) / sum(2).powf(f64::from(power) / 2.0) } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_sparse_and_long_rules_have_a_span() {
        let span = |is_called: fn(usize) -> bool| Signal::long(&Bits::from_fn(5_000, is_called)).span(true);
        assert_eq!(span(|day| day % 5 == 0), None);
        assert_eq!(span(|_| true), None);
        assert_eq!(span(|day| day % 125 == 0), Some(1));
        assert_eq!(span(|day| day % 125 != 0), Some(1));
        assert_eq!(span(|day| day % 250 < 21), Some(2));
        assert_eq!(span(|day| day % 500 < 250), Some(25));
        assert_eq!(Signal::long(&Bits::from_fn(2_000, |day| day % 5 != 0)).span(false), Some(10));
    }

    #[test]
    fn a_sum_of_so_many_days_has_the_skew_of_one_over_their_root() {
        assert_eq!(Signal::long(&Bits::from_fn(100, |day| day < 16)).skew(false), 0.25);
        assert_eq!(Signal::long(&Bits::from_fn(100, |day| day < 50)).skew(true), 0.0);
    }
}
