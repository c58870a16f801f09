//! Models against each other, two at a time.

use crate::{
    result::Comparison,
    score::{
        comparison::{self, Difference},
        multiple,
    },
    threads::in_parallel,
};

/// With more models than this, each is compared only with the first.
const MOST_IN_ALL_PAIRS: usize = 10;

/// A model's answer for each case.
pub struct Model<T> {
    pub name: String,
    pub answers: Vec<T>,
}

/// Its adjusted p-values allow for the other pairs.
fn pairwise<T: Sync>(
    models: &[Model<T>],
    measure: &str,
    test: impl Fn(&[T], &[T]) -> Option<Difference> + Sync,
) -> Vec<Comparison> {
    let firsts = if models.len() > MOST_IN_ALL_PAIRS { 1 } else { models.len() };
    let pairs: Vec<_> =
        (0..firsts).flat_map(|first| models[first + 1..].iter().map(move |second| (&models[first], second))).collect();
    let compared = in_parallel(pairs, |(first, second)| {
        let Difference { estimate, interval, p } = test(&first.answers, &second.answers)?;
        let (first, second, measure) = (first.name.clone(), second.name.clone(), measure.to_owned());
        Some(Comparison { first, second, measure, difference: estimate, interval, p, p_adjusted: None })
    });
    let mut compared: Vec<Comparison> = compared.into_iter().flatten().collect();
    let adjusted = multiple::holm(&compared.iter().map(|pair| pair.p.unwrap_or(1.0)).collect::<Vec<_>>());
    compared.iter_mut().zip(adjusted).for_each(|(pair, p)| pair.p_adjusted = pair.p.map(|_| p));
    compared
}

fn of_loss(models: &[Model<f64>], measure: &str, loss: impl Fn(usize, f64) -> f64 + Sync) -> Vec<Comparison> {
    let losses =
        |answers: &[f64]| answers.iter().enumerate().map(|(case, &answer)| loss(case, answer)).collect::<Vec<_>>();
    pairwise(models, measure, |first, second| comparison::loss(&losses(first), &losses(second)))
}

pub fn of_calls(outcomes: &[usize], classes: usize, models: &[Model<usize>]) -> Vec<Comparison> {
    [
        pairwise(models, "informedness", |first, second| comparison::informedness(outcomes, first, second, classes)),
        pairwise(models, "accuracy", |first, second| Some(comparison::accuracy(outcomes, first, second))),
    ]
    .concat()
}

pub fn of_probabilities(is_positive: &[bool], models: &[Model<f64>]) -> Vec<Comparison> {
    let of_the_outcome =
        |case: usize, probability: f64| if is_positive[case] { probability } else { 1.0 - probability };
    [
        pairwise(models, "auc", |first, second| comparison::auc(is_positive, first, second)),
        of_loss(models, "brier", |case, probability| (1.0 - of_the_outcome(case, probability)).powi(2)),
        of_loss(models, "log_loss", |case, probability| -of_the_outcome(case, probability).ln()),
    ]
    .concat()
}

pub fn of_forecasts(actual: &[f64], models: &[Model<f64>]) -> Vec<Comparison> {
    [
        of_loss(models, "mse", |case, forecast| (actual[case] - forecast).powi(2)),
        of_loss(models, "mae", |case, forecast| (actual[case] - forecast).abs()),
    ]
    .concat()
}
