//! Whether one model beats another.

use crate::{
    report::page::{
        Cell, Table,
        figures::{interval, p_value, significant},
    },
    result::Comparison,
    words::{count, grouped},
};

const LEVEL: f64 = 0.05;

fn is_clear(pair: &Comparison) -> bool {
    pair.p_adjusted.is_some_and(|p| p <= LEVEL)
}

fn measure(pair: &Comparison) -> &str {
    match pair.measure.as_str() {
        "auc" => "AUC",
        "brier" => "Brier score",
        "log_loss" => "log loss",
        "mse" => "squared error",
        "mae" => "absolute error",
        other => other,
    }
}

/// It goes by the first measure, since trying them all would be a search.
pub fn sentence(comparisons: &[Comparison]) -> Option<String> {
    let first = comparisons.first()?;
    let pairs: Vec<&Comparison> = comparisons.iter().filter(|pair| pair.measure == first.measure).collect();
    let ([better, worse], measure, p) = (first.ranked(), measure(first), p_value(first.p_adjusted));
    Some(match (pairs.len(), pairs.iter().filter(|pair| is_clear(pair)).count()) {
        (1, 1) => format!("On {measure}, {better} beats {worse} by more than luck can explain (p = {p})."),
        (1, _) => format!("On {measure}, luck could explain the gap between {better} and {worse} (p = {p})."),
        (all, clear) => {
            format!("On {measure}, one model clearly beats the other in {} of {}.", grouped(clear), count(all, "pair"))
        }
    })
}

pub fn table(comparisons: &[Comparison]) -> Table {
    let row = |pair: &Comparison| {
        vec![
            Cell::text(measure(pair)),
            Cell::text(&pair.first),
            Cell::text(&pair.second),
            Cell::value(pair.difference, significant).aside(interval(pair.interval, significant)),
            Cell::p(pair.p),
            Cell::p(pair.p_adjusted),
            Cell::text(if is_clear(pair) { pair.ranked()[0] } else { "unclear" }),
        ]
    };
    let columns = [
        "Measure",
        "First",
        "Second",
        "Difference|the first's figure less the second's, with its 95% interval",
        "p|how often luck alone makes so wide a gap on the same cases",
        "Adjusted p|allowing for the other pairs",
        "Better",
    ];
    Table::new("Model against model", &columns, comparisons.iter().map(row))
}
