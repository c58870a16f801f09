//! What depends on a whole list of symbols: corrected p-values, verdicts and totals.

use super::{
    AcrossList, OutOfSample, RunResult, ScanResult, ScannedRule, Span, Study, basket::BasketResult, job::SymbolResult,
    setup::Tests, store::Tables,
};
use crate::{
    Result,
    market::Money,
    score::{Verdict, multiple},
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

const HEAT_SYMBOLS: usize = 30;
const HEAT_RULES: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListSummary {
    /// How many of the study's inputs, from the first, are price files.
    pub price_files: usize,
    /// For a run, the sum of the symbols' net.
    pub total_net: Option<Money>,
    pub basket: Option<BasketResult>,
    pub heat: Option<Heat>,
}

/// The t of being long, for the strongest rules (rows) and symbols (columns) of a scan.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heat {
    pub rules: Vec<String>,
    pub symbols: Vec<String>,
    pub t: Vec<Vec<Option<f32>>>,
}

/// A result that can be one of a list.
pub trait Listed: Sized + Clone + Send + Sync {
    fn of(result: SymbolResult) -> Result<Self>;
    fn symbol(&self) -> &str;
    fn symbol_mut(&mut self) -> &mut String;
    fn warnings(&self) -> &[String];
    fn scored(&self) -> Span;
    fn across_list(&self) -> Option<AcrossList>;
    fn net(&self) -> Option<Money>;
    /// Takes on the list's correction, and the verdicts that follow.
    fn correct(&mut self, across: AcrossList, alpha: f64);
    fn out_of_sample(&mut self) -> Option<&mut OutOfSample> {
        None
    }
    /// Takes the chart data of a fuller copy, or with none drops its own.
    fn take_detail(&mut self, from: Option<Self>);
}

macro_rules! listed_fields {
    ($variant:ident) => {
        fn of(result: SymbolResult) -> Result<Self> {
            let SymbolResult::$variant(result) = result else {
                return Err(bad_data!("a stored result is of another command. Run again without --resume"));
            };
            Ok(*result)
        }

        fn symbol(&self) -> &str {
            &self.symbol
        }

        fn symbol_mut(&mut self) -> &mut String {
            &mut self.symbol
        }

        fn warnings(&self) -> &[String] {
            &self.warnings
        }

        fn scored(&self) -> Span {
            self.scored
        }

        fn across_list(&self) -> Option<AcrossList> {
            self.across_list
        }
    };
}

impl Listed for RunResult {
    listed_fields!(Run);

    fn net(&self) -> Option<Money> {
        Some(self.pnl.net)
    }

    fn correct(&mut self, across: AcrossList, alpha: f64) {
        self.verdict = Verdict::of(
            self.pnl.trades,
            self.significance.returns.t.unwrap_or(0.0),
            across.p_holm,
            alpha,
            self.pnl.net,
        );
        self.across_list = Some(across);
    }

    fn take_detail(&mut self, from: Option<Self>) {
        let (detail, forecasts) = from.map_or((None, None), |from| (from.detail, from.forecasts));
        self.detail = detail;
        if let Some(own) = &mut self.forecasts {
            own.curves = forecasts.and_then(|forecasts| forecasts.curves);
        }
    }
}

impl Listed for ScanResult {
    listed_fields!(Scan);

    fn out_of_sample(&mut self) -> Option<&mut OutOfSample> {
        self.out_of_sample.as_mut()
    }

    fn net(&self) -> Option<Money> {
        None
    }

    fn correct(&mut self, across: AcrossList, alpha: f64) {
        let leaders = self.groups.iter_mut().map(|group| &mut group.leader);
        self.rules.iter_mut().chain(leaders).for_each(|rule| correct_rule(rule, across, alpha));
        self.across_list = Some(across);
    }

    fn take_detail(&mut self, from: Option<Self>) {
        self.detail = from.as_ref().and_then(|from| from.detail.clone());
        if let Some(own) = &mut self.out_of_sample {
            own.net = from.and_then(|from| from.out_of_sample).map_or_else(Vec::new, |from| from.net);
        }
    }
}

/// Holm's step frees a symbol's share of alpha only once all its rules are rejected, so rules
/// after the best pay for the whole list.
fn correct_rule(rule: &mut ScannedRule, across: AcrossList, alpha: f64) {
    let corrected = |own: f64| {
        if own <= across.p { across.p_holm } else { (own * across.symbols as f64).clamp(across.p_holm, 1.0) }
    };
    rule.p_across_list = rule.p_across_list.map(corrected);
    if rule.p_across_list.is_some_and(|p| p > alpha) && rule.verdict != Verdict::TooFewTrades {
        rule.verdict = Verdict::NoEvidence;
    }
}

/// Corrects every result for the list and sums the list up. Returns a warning if one is due.
pub fn summarise<R: Listed>(
    study: &mut Study<R>,
    basket: Option<BasketResult>,
    price_files: usize,
    tests: &Tests,
) -> Result<Option<String>> {
    let own: Vec<AcrossList> =
        study.results.iter().map(|result| result.across_list().unwrap_or(AcrossList::alone(1.0, 0))).collect();
    let p: Vec<f64> = own.iter().map(|own| own.p).collect();
    let (holm, bh) = (multiple::holm(&p), multiple::benjamini_hochberg(&p));
    for (at, result) in study.results.iter_mut().enumerate() {
        result.correct(AcrossList { symbols: p.len(), p_holm: holm[at], p_bh: bh[at], ..own[at] }, tests.alpha);
    }
    correct_trials(&mut study.results, tests.alpha);
    let nets: Option<Vec<Money>> = study.results.iter().map(Listed::net).collect();
    let heat = if nets.is_none() { heat(study, &p)? } else { None };
    study.list = Some(ListSummary { price_files, total_net: nets.map(Money::total).transpose()?, basket, heat });
    let floor = p.len() as f64 / (tests.most_shuffles.max(tests.shuffles.count) + 1) as f64;
    Ok((floor > tests.alpha).then(|| {
        format!("With {} symbols no corrected p-value can fall below {floor:.3}. Raise --max-permutations.", p.len())
    }))
}

fn correct_trials<R: Listed>(results: &mut [R], alpha: f64) {
    let traded: Vec<_> = results.iter_mut().filter_map(R::out_of_sample).filter(|trial| trial.pnl.trades > 0).collect();
    let own: Vec<f64> = traded.iter().map(|trial| trial.significance.returns.p.unwrap_or(1.0)).collect();
    for (trial, p) in traded.into_iter().zip(multiple::holm(&own)) {
        let t = trial.significance.returns.t.unwrap_or(0.0);
        (trial.p_holm, trial.verdict) = (Some(p), Verdict::of(trial.pnl.trades, t, p, alpha, trial.pnl.net));
    }
}

fn heat<R: Listed>(study: &Study<R>, p: &[f64]) -> Result<Option<Heat>> {
    let mut strongest: Vec<usize> = (0..p.len()).collect();
    strongest.sort_by(|&a, &b| p[a].total_cmp(&p[b]));
    strongest.truncate(HEAT_SYMBOLS);
    let (mut columns, mut weights) = (Vec::new(), BTreeMap::<String, f64>::new());
    for &at in &strongest {
        let rules = study.in_full(at)?.1.rules;
        rules
            .iter()
            .filter(|rule| rule.like.is_none())
            .for_each(|rule| *weights.entry(rule.rule.clone()).or_default() += rule.t.powi(4));
        columns.push(
            rules
                .into_iter()
                .map(|rule| (rule.rule, (rule.t * f64::from(rule.side.sign())) as f32))
                .collect::<HashMap<_, _>>(),
        );
    }
    let mut rules: Vec<_> = weights.into_iter().collect();
    rules.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rules: Vec<String> = rules.into_iter().take(HEAT_RULES).map(|(rule, _)| rule).collect();
    let t = rules.iter().map(|rule| columns.iter().map(|column| column.get(rule).copied()).collect()).collect();
    Ok((!rules.is_empty()).then(|| Heat {
        rules,
        symbols: strongest.iter().map(|&at| study.results[at].symbol().to_owned()).collect(),
        t,
    }))
}

impl<R: Listed> Study<R> {
    /// A result of the list with its chart data and tables, where those were kept.
    pub(crate) fn in_full(&self, at: usize) -> Result<(R, Tables)> {
        let mut result = self.results[at].clone();
        let Some(store) = &self.kept.store else { return Ok((result, self.tables.clone())) };
        let mut finished = store.get(&self.kept.entries[at].0)?;
        result.take_detail(Some(R::of(finished.result)?));
        if let Some(across) = result.across_list() {
            finished.tables.rules.iter_mut().for_each(|rule| correct_rule(rule, across, self.alpha()));
        }
        Ok((result, finished.tables))
    }
}
