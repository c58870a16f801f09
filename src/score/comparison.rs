//! Whether one model beats another on the same cases. Each difference is the first's figure less the second's.

use super::{
    confusion::informed_share,
    significance::quantile_95,
    stats::{self, Z_95, ratio, upper_tail},
};
use rand::SeedableRng;
use rand_distr::{Binomial, Distribution};
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::distribution::{self, ContinuousCDF, DiscreteCDF, StudentsT};
use std::collections::BTreeMap;

const RESAMPLES: usize = 1_999;

#[derive(Clone, Copy)]
pub struct Difference {
    pub estimate: f64,
    pub interval: Option<(f64, f64)>,
    pub p: Option<f64>,
}

impl Difference {
    /// An error of zero tells nothing.
    fn normal(estimate: f64, error: Option<f64>) -> Self {
        let error = error.filter(|error| *error > 0.0);
        let interval = error.map(|error| (estimate - Z_95 * error, estimate + Z_95 * error));
        Self { estimate, interval, p: error.map(|error| 2.0 * upper_tail(estimate.abs() / error)) }
    }

    fn student(estimate: f64, error: Option<f64>, cases: usize) -> Self {
        let error = error.filter(|error| *error > 0.0);
        let margin = error.and_then(|error| Some(error * quantile_95(cases - 1)?));
        let tail = |error: f64| Some(StudentsT::new(0.0, 1.0, (cases - 1) as f64).ok()?.sf(estimate.abs() / error));
        let interval = margin.map(|margin| (estimate - margin, estimate + margin));
        Self { estimate, interval, p: error.and_then(tail).map(|tail| 2.0 * tail) }
    }
}

/// McNemar's exact test, of the cases that only one of them got right. The interval is that of Agresti and Min (2005).
pub fn accuracy(outcomes: &[usize], first: &[usize], second: &[usize]) -> Difference {
    let only = |own: &[usize], other: &[usize]| {
        (0..outcomes.len()).filter(|&case| own[case] == outcomes[case] && other[case] != outcomes[case]).count() as u64
    };
    let (wins, losses, cases) = (only(first, second), only(second, first), outcomes.len() as f64);
    let p = distribution::Binomial::new(0.5, wins + losses)
        .ok()
        .map(|tosses| (2.0 * tosses.cdf(wins.min(losses))).min(1.0));
    let (lead, disputed, padded) = (wins as f64 - losses as f64, (wins + losses) as f64 + 1.0, cases + 2.0);
    let interval = Difference::normal(lead / padded, Some((disputed - lead * lead / padded).sqrt() / padded)).interval;
    Difference { estimate: lead / cases, interval, p }
}

/// The test of DeLong, DeLong and Clarke-Pearson (1988). None without both classes.
pub fn auc(is_positive: &[bool], first: &[f64], second: &[f64]) -> Option<Difference> {
    let (own, other) = (placements(is_positive, first), placements(is_positive, second));
    let of_class = |class: bool| -> Vec<f64> {
        (0..own.len()).filter(|&case| is_positive[case] == class).map(|case| own[case] - other[case]).collect()
    };
    let (positives, negatives) = (of_class(true), of_class(false));
    let error = |gaps: &[f64]| Some(stats::deviation(gaps)? / (gaps.len() as f64).sqrt());
    let error = error(&positives).zip(error(&negatives)).map(|(a, b)| a.hypot(b));
    Some(Difference::normal(stats::mean(&positives)?, error))
}

/// For each case, the share of the other class that it is rightly ranked against. A tie counts a half.
fn placements(is_positive: &[bool], scores: &[f64]) -> Vec<f64> {
    let [negatives, positives] = [false, true].map(|class| {
        let mut own: Vec<f64> =
            (0..scores.len()).filter(|&case| is_positive[case] == class).map(|case| scores[case]).collect();
        own.sort_by(f64::total_cmp);
        own
    });
    let share_below = |others: &[f64], score: f64| {
        let twice = others.partition_point(|other| *other < score) + others.partition_point(|other| *other <= score);
        twice as f64 / 2.0 / others.len() as f64
    };
    let placement = |(&is_positive, &score): (&bool, &f64)| {
        if is_positive { share_below(&negatives, score) } else { 1.0 - share_below(&positives, score) }
    };
    is_positive.iter().zip(scores).map(placement).collect()
}

/// The test of Diebold and Mariano (1995), on each case's loss. The cases may be in order of time, so the error is
/// Newey and West's where that is larger than for independent ones.
pub fn loss(first: &[f64], second: &[f64]) -> Option<Difference> {
    let gaps: Vec<f64> = first.iter().zip(second).map(|(own, other)| own - other).collect();
    let (mean, cases) = (stats::mean(&gaps)?, gaps.len() as f64);
    let products =
        |lag: usize| gaps.iter().zip(gaps.iter().skip(lag)).map(|(a, b)| (a - mean) * (b - mean)).sum::<f64>();
    let lags = (4.0 * (cases / 100.0).powf(2.0 / 9.0)) as usize;
    let lagged: f64 = (1..=lags).map(|lag| 2.0 * (1.0 - lag as f64 / (lags + 1) as f64) * products(lag)).sum();
    let variance = ratio(products(0) + lagged.max(0.0), cases * (cases - 1.0));
    Some(Difference::student(mean, variance.map(f64::sqrt), gaps.len()))
}

/// Cases with the same outcome and the same two calls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    outcome: usize,
    calls: [usize; 2],
}

/// A paired bootstrap gives the error. None if either informedness is undefined.
pub fn informedness(outcomes: &[usize], first: &[usize], second: &[usize], classes: usize) -> Option<Difference> {
    let mut counted = BTreeMap::<Kind, u64>::new();
    for (case, &outcome) in outcomes.iter().enumerate() {
        *counted.entry(Kind { outcome, calls: [first[case], second[case]] }).or_default() += 1;
    }
    let (kinds, counts): (Vec<Kind>, Vec<u64>) = counted.into_iter().unzip();
    let gap = |counts: &[u64]| Some(bookmaker(&kinds, counts, 0, classes)? - bookmaker(&kinds, counts, 1, classes)?);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let gaps: Vec<f64> = (0..RESAMPLES).filter_map(|_| gap(&resampled(&counts, &mut random)?)).collect();
    Some(Difference::student(gap(&counts)?, stats::deviation(&gaps), outcomes.len()))
}

/// The counts of as many cases, drawn again. Each kind takes its share of the draws that are left.
fn resampled(counts: &[u64], random: &mut Xoshiro256PlusPlus) -> Option<Vec<u64>> {
    let mut cases_left: u64 = counts.iter().sum();
    let mut draws_left = cases_left;
    let draw = |&count: &u64| {
        let drawn = Binomial::new(draws_left, count as f64 / cases_left as f64).ok()?.sample(random);
        (cases_left, draws_left) = (cases_left - count, draws_left - drawn);
        Some(drawn)
    };
    counts.iter().map(draw).collect()
}

fn bookmaker(kinds: &[Kind], counts: &[u64], model: usize, classes: usize) -> Option<f64> {
    let [mut hits, mut called, mut occurred] = [(); 3].map(|()| vec![0.0; classes]);
    for (kind, &count) in kinds.iter().zip(counts) {
        called[kind.calls[model]] += count as f64;
        occurred[kind.outcome] += count as f64;
        if kind.calls[model] == kind.outcome {
            hits[kind.outcome] += count as f64;
        }
    }
    informed_share(&hits, &called, &occurred, &called)
}
