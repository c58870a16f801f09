//! The strongest rules of a list against its strongest symbols.

use crate::{
    Result,
    result::{Heat, ScanResult, Study},
};
use std::collections::{BTreeMap, HashMap};

const SYMBOLS: usize = 30;
const RULES: usize = 20;

pub fn heat(study: &Study<ScanResult>) -> Result<Option<Heat>> {
    let own_p = |at: usize| study.results[at].across_list.map_or(1.0, |across| across.p);
    let mut strongest: Vec<usize> = (0..study.results.len()).collect();
    strongest.sort_by(|&a, &b| own_p(a).total_cmp(&own_p(b)));
    strongest.truncate(SYMBOLS);
    let (mut columns, mut weights) = (Vec::new(), BTreeMap::<String, f64>::new());
    for &at in &strongest {
        let mut t_of_long = HashMap::new();
        for rule in study.part(at)?.attachments.tables.rules {
            if rule.like.is_none() {
                *weights.entry(rule.rule.clone()).or_default() += rule.t.powi(4);
            }
            t_of_long.insert(rule.rule, (rule.t * rule.side.sign()) as f32);
        }
        columns.push(t_of_long);
    }
    let mut rules: Vec<String> = weights.keys().cloned().collect();
    rules.sort_by(|a, b| weights[b].total_cmp(&weights[a]));
    rules.truncate(RULES);
    let t = rules.iter().map(|rule| columns.iter().map(|column| column.get(rule).copied()).collect()).collect();
    let symbols = strongest.iter().map(|&at| study.results[at].symbol.clone()).collect();
    Ok((!rules.is_empty()).then_some(Heat { rules, symbols, t }))
}
