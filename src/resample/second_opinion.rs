//! White's Reality Check (2000) and Hansen's test for superior predictive ability (2005), by the
//! stationary bootstrap of Politis and Romano (1994). Each side of each rule is a model, and its
//! performance on a day is what the main test sums.

use super::{lanes::LANES, shuffle::random, stopping::Shuffles};
use crate::{
    Result,
    bits::Bits,
    progress::Progress,
    score::{blocks::BLOCK, significance::Sample},
    threads::in_parallel,
};
use rand::Rng;
use serde::{Deserialize, Serialize};

/// The p-values of the best rule.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SecondOpinion {
    pub reality_check: f64,
    pub spa: f64,
}

type Row = [f32; LANES];

struct Bootstrap<'a> {
    sample: &'a Sample,
    rules: &'a [&'a Bits],
    seed: u64,
}

pub fn second_opinion(
    sample: &Sample,
    rules: &[&Bits],
    shuffles: Shuffles,
    progress: &Progress,
) -> Result<SecondOpinion> {
    let (bootstrap, batches) = (Bootstrap { sample, rules, seed: shuffles.seed }, shuffles.count.div_ceil(LANES));
    let observed: Vec<f32> =
        bootstrap.totals(&vec![[1.0; LANES]; sample.centred.len()]).iter().map(|row| row[0]).collect();
    let errors = |batch| -> Result<Vec<Row>> {
        progress.check()?;
        Ok(bootstrap
            .totals(&bootstrap.draws(batch))
            .iter()
            .zip(&observed)
            .map(|(row, own)| row.map(|total| total - own))
            .collect())
    };
    let mut squares = vec![0.0; rules.len()];
    for batch in 0..batches {
        squares
            .iter_mut()
            .zip(errors(batch)?)
            .for_each(|(sum, row)| *sum += row.iter().map(|error| error * error).sum::<f32>());
    }
    let scales: Vec<f32> =
        squares.iter().map(|sum| (sum / (batches * LANES) as f32).sqrt().max(f32::MIN_POSITIVE)).collect();
    // Hansen leaves a model that is plainly worse than nothing where it is, and centres the rest.
    let plainly = (2.0 * (sample.centred.len() as f32).ln().ln()).sqrt();
    let largest = |sizes: &mut dyn Iterator<Item = f32>| sizes.fold(0.0, f32::max);
    let best = largest(&mut observed.iter().map(|own| own.abs()));
    let best_scaled = largest(&mut observed.iter().zip(&scales).map(|(own, scale)| own.abs() / scale));
    let (mut white, mut hansen) = (1, 1);
    for batch in 0..batches {
        let errors = errors(batch)?;
        for lane in 0..LANES.min(shuffles.count - batch * LANES) {
            let scaled = |rule: usize| {
                let (own, error) =
                    (observed[rule].abs() / scales[rule], errors[rule][lane] * observed[rule].signum() / scales[rule]);
                error.max(if own > plainly { -error - own } else { -error })
            };
            white += u32::from(largest(&mut errors.iter().map(|row| row[lane].abs())) >= best);
            hansen += u32::from(largest(&mut (0..rules.len()).map(scaled)) >= best_scaled);
        }
    }
    let share = |reaching: u32| f64::from(reaching) / (shuffles.count + 1) as f64;
    Ok(SecondOpinion { reality_check: share(white), spa: share(hansen) })
}

impl Bootstrap<'_> {
    /// How often each day is drawn in each of sixteen histories, made of runs of ten days on average.
    fn draws(&self, batch: usize) -> Vec<Row> {
        let (days, mut random) = (self.sample.centred.len(), random(self.seed, batch as u64));
        let mut below = |limit: usize| ((u128::from(random.next_u64()) * limit as u128) >> 64) as usize;
        let mut draws = vec![[0.0; LANES]; days];
        for lane in 0..LANES {
            let mut day = below(days);
            for _ in 0..days {
                draws.as_flattened_mut()[day * LANES + lane] += 1.0;
                day = if below(BLOCK) == 0 { below(days) } else { (day + 1) % days };
            }
        }
        draws
    }

    /// Each rule's total performance when the days are drawn so often.
    fn totals(&self, draws: &[Row]) -> Vec<Row> {
        let drawn: Vec<Row> =
            draws.iter().zip(&self.sample.centred).map(|(row, &value)| row.map(|times| times * value as f32)).collect();
        let sum = |days: &mut dyn Iterator<Item = usize>| {
            days.fold([0.0; LANES], |sum: Row, day| std::array::from_fn(|lane| sum[lane] + drawn[day][lane]))
        };
        let all = sum(&mut (0..drawn.len()));
        let total = |rule: &&Bits| {
            let (called, share) = (
                sum(&mut rule.ones()),
                if self.sample.is_centred { rule.count() as f32 / drawn.len() as f32 } else { 0.0 },
            );
            std::array::from_fn(|lane| called[lane] - share * all[lane])
        };
        in_parallel(self.rules, total)
    }
}
