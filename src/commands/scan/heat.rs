//! The strongest rules of a list against its strongest symbols.

use crate::result::{Heat, ScanResult};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const SYMBOLS: usize = 30;
const RULES: usize = 20;

/// One rule on one symbol.
#[derive(Serialize, Deserialize)]
pub struct RuleT {
    pub rule: String,
    pub t_of_long: f64,
    pub is_copy: bool,
}

struct Column {
    /// The symbol's place in its list.
    place: usize,
    p: f64,
    rules: Vec<RuleT>,
}

/// The symbols with the least p-values so far, in order.
#[derive(Default)]
pub struct Strongest {
    columns: Vec<Column>,
    seen: usize,
}

impl Strongest {
    pub fn add(&mut self, p: f64, rules: Vec<RuleT>) {
        let rank = self.columns.partition_point(|column| column.p <= p);
        self.columns.insert(rank, Column { place: self.seen, p, rules });
        self.columns.truncate(SYMBOLS);
        self.seen += 1;
    }

    pub fn heat(&self, results: &[ScanResult]) -> Option<Heat> {
        let mut weights = BTreeMap::<&str, f64>::new();
        for rule in self.columns.iter().flat_map(|column| &column.rules).filter(|rule| !rule.is_copy) {
            *weights.entry(&rule.rule).or_default() += rule.t_of_long.powi(4);
        }
        let mut rules: Vec<&str> = weights.keys().copied().collect();
        rules.sort_by(|a, b| weights[b].total_cmp(&weights[a]));
        rules.truncate(RULES);
        let t_in =
            |column: &Column, rule: &str| Some(column.rules.iter().rfind(|own| own.rule == rule)?.t_of_long as f32);
        (!rules.is_empty()).then(|| Heat {
            t: rules.iter().map(|rule| self.columns.iter().map(|column| t_in(column, rule)).collect()).collect(),
            symbols: self.columns.iter().map(|column| results[column.place].symbol.clone()).collect(),
            rules: rules.into_iter().map(str::to_owned).collect(),
        })
    }
}
