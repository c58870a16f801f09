//! The permutation test written the slow, plain way, to check the kernel against.

use super::{
    lanes::LANES,
    permutation::shuffle_days,
    shuffle::{batch_order, lane_order},
    stopping::Shuffles,
};
use crate::{
    bits::Bits,
    progress::Progress,
    score::significance::{Sample, Signal},
};
use proptest::prelude::*;
use pulp::Arch;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn t(s: &[f64], x: &[f64]) -> f64 {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let (mean_s, mean_x) = (mean(s), mean(x));
    let blocks: Vec<f64> = s
        .chunks(10)
        .zip(x.chunks(10))
        .map(|(s, x)| s.iter().zip(x).map(|(s, x)| (s - mean_s) * (x - mean_x)).sum())
        .collect();
    let squares: f64 = blocks.iter().map(|block| block * block).sum();
    if squares < 1e-18 { 0.0 } else { blocks.iter().sum::<f64>() / squares.sqrt() }
}

/// A t on the scale that rare and frequent rules share.
fn score(t: f64, s: &[f64]) -> f64 {
    let called = s.chunks(10).filter(|block| block.iter().any(|call| *call != 0.0)).count();
    let mixed = s.chunks(10).filter(|block| block.iter().any(|call| *call == 0.0 || *call != block[0])).count();
    let n = called.min(mixed).max(2) as f64;
    (-(n - 1.5) * (1.0 - (t * t / n).min(1.0 - 1e-6)).ln()).sqrt()
}

/// Raw and step-down p-values, where a shuffle reaches a t if it comes within `slack` of it.
fn p_values(signals: &[Vec<f64>], x: &[f64], shuffles: Shuffles, slack: f64) -> (Vec<f64>, Vec<f64>) {
    let sizes = |x: &[f64]| signals.iter().map(|s| t(s, x).abs()).collect::<Vec<_>>();
    let observed = sizes(x);
    let (mut by_lane, mut by_batch) = (vec![0; x.len()], vec![0; x.len()]);
    let shuffled: Vec<Vec<f64>> = (1..=shuffles.count)
        .map(|cell| {
            lane_order(&mut by_lane, shuffles.seed, cell % LANES);
            batch_order(&mut by_batch, shuffles.seed, cell / LANES);
            sizes(&by_batch.iter().map(|&day| x[by_lane[day as usize] as usize]).collect::<Vec<_>>())
        })
        .collect();
    let p = |rule: usize, rivals: &[usize]| {
        let bar = (observed[rule] - slack).max(0.0);
        let reaches = |sizes: &[f64], rival: usize| {
            if rivals.len() == 1 && slack < 1e-6 {
                sizes[rival] >= bar
            } else {
                score(sizes[rival], &signals[rival]) >= score(bar, &signals[rule])
            }
        };
        let reaching = shuffled.iter().filter(|sizes| rivals.iter().any(|&rival| reaches(sizes, rival))).count();
        (1 + reaching) as f64 / (shuffles.count + 1) as f64
    };
    let mut ranked: Vec<usize> = (0..signals.len()).collect();
    ranked.sort_by(|&a, &b| score(observed[b], &signals[b]).total_cmp(&score(observed[a], &signals[a])));
    let (mut adjusted, mut highest) = (vec![0.0; signals.len()], 0.0_f64);
    for (rank, &rule) in ranked.iter().enumerate() {
        highest = highest.max(p(rule, &ranked[rank..]));
        adjusted[rule] = highest;
    }
    ((0..signals.len()).map(|rule| p(rule, &[rule])).collect(), adjusted)
}

fn agree(seed: u64, days: usize, rules: usize, count: usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let x: Vec<f64> = (0..days).map(|_| random.random_range(-1.0..1.0_f64).powi(3) / 50.0 + 0.001).collect();
    let signals: Vec<Vec<f64>> = (0..rules)
        .map(|rule| {
            let long = [0.02, 0.2, 0.6, 0.98][rule % 4];
            let short = [0.0, 0.0, 0.3, 0.97, 0.0][rule % 5];
            (0..days)
                .map(|_| if random.random_bool(long) { 1.0 } else { -f64::from(random.random_bool(short)) })
                .collect()
        })
        .collect();
    agree_on(&signals, &x, seed, count);
}

fn agree_on(signals: &[Vec<f64>], x: &[f64], seed: u64, count: usize) {
    let days = x.len();
    let days_at = |s: &[f64], side| Bits::from_fn(days, |day| s[day] == side);
    let bits: Vec<_> = signals.iter().map(|s| (days_at(s, 1.0), days_at(s, -1.0))).collect();
    let packed: Vec<_> =
        bits.iter().map(|(long, short)| Signal { long, short: (short.count() > 0).then_some(short) }).collect();
    let shuffles = Shuffles::fixed(count, seed);
    // Only shuffles within single precision of a tie may be counted either way.
    let (least, most) = (p_values(signals, x, shuffles, 1e-9), p_values(signals, x, shuffles, 5e-4));
    for arch in [Arch::new(), Arch::Scalar] {
        let sample = Sample::new(x);
        let contrasts = packed.iter().map(|&signal| sample.contrast(signal)).collect();
        let fast = shuffle_days(&sample, &packed, contrasts, shuffles, &Progress::default(), arch).unwrap();
        for (rule, s) in signals.iter().enumerate() {
            assert!((fast.contrasts[rule].t - t(s, x)).abs() < 1e-9);
            assert!((least.0[rule]..=most.0[rule]).contains(&fast.p[rule]), "raw p of rule {rule}");
            assert!((least.1[rule]..=most.1[rule]).contains(&fast.p_adjusted[rule]), "adjusted p of rule {rule}");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn the_kernel_agrees_with_the_reference(seed: u64, days in 21..400_usize, rules in 1..24_usize, count in 1..70_usize) {
        agree(seed, days, rules, count);
    }
}

#[test]
fn the_step_down_carries_across_groups() {
    agree(1, 170, 2_100, 19);
}

#[test]
fn running_sums_agree_with_the_reference() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let x: Vec<f64> = (0..293).map(|_| random.random_range(-1.0..1.0_f64).powi(3) / 50.0 + 0.001).collect();
    // Every window of up to 25 days in a year of 83.
    let window = |number: usize| (0..x.len()).map(|day| f64::from((day + number) % 83 <= number / 83)).collect();
    let signals: Vec<Vec<f64>> = (0..83 * 25).map(window).collect();
    let days: Vec<Bits> = signals.iter().map(|s| Bits::from_fn(x.len(), |day| s[day] == 1.0)).collect();
    assert!(super::runs::Runs::new(&days.iter().map(Signal::long).collect::<Vec<_>>(), &Sample::new(&x), 1).is_some());
    agree_on(&signals, &x, 1, 19);
}

#[test]
fn when_every_rule_is_significant_all_are_returned() {
    let x: Vec<f64> = (0..1_000).map(|day| [3.0, -2.0, 2.0, -3.0, 0.0][day % 5] + (day as f64).sin()).collect();
    let days: Vec<_> = (0..4).map(|weekday| Bits::from_fn(x.len(), |day| day % 5 == weekday)).collect();
    let signals: Vec<_> = days.iter().map(Signal::long).collect();
    let test = super::resample(&Sample::new(&x), &signals, Shuffles::fixed(199, 1), &Progress::default()).unwrap();
    assert_eq!(test.p_adjusted, [0.005; 4]);
}

#[test]
fn flips_reach_a_t_as_often_as_all_the_signs_would() {
    // Twelve blocks with one called day each, so there are 4,096 ways to sign them.
    let gains = [1.2, -0.4, 0.3, 0.9, 0.8, 0.1, -0.2, 0.5, 0.7, -0.6, 0.4, 0.2];
    let signed = |signs: u32| {
        gains.iter().zip(0..).map(|(gain, at)| if signs >> at & 1 == 1 { -gain } else { *gain }).sum::<f64>()
    };
    let exact = (0..4_096).filter(|&signs| signed(signs).abs() >= signed(0) - 1e-9).count() as f64 / 4_096.0;
    let x: Vec<f64> = (0..120).map(|day| gains[day / 10]).collect();
    let (sample, days) =
        (Sample::of(&x, false, crate::score::blocks::Blocks::even(120, 10)), Bits::from_fn(120, |day| day % 10 == 0));
    let shuffles = Shuffles::fixed(99_999, 1);
    let test = super::resample(&sample, &[Signal::long(&days); 11], shuffles, &Progress::default()).unwrap();
    assert!(test.p.iter().chain(&test.p_adjusted).all(|p| (p - exact).abs() < 0.003), "{:?} {exact}", test.p);
}
