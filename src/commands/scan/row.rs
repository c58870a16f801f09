//! One rule's figures, and its verdict once the other symbols are known.

use crate::{
    assess::{History, Standing, Strength, judge},
    market::{Money, Side},
    result::{AcrossList, Group, Outlook, ScannedRule},
    score::{Bookmaker, Significance, verdict::Grounds},
};
use serde::{Deserialize, Serialize};

/// One rule's figures, without its verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub rule: String,
    pub side: Side,
    pub hold: String,
    pub score: f64,
    /// Only for a rule that is listed.
    pub history: History,
    /// The test that the search ranks on.
    pub t: f64,
    pub p: f64,
    pub p_adjusted: f64,
    pub effect: Significance,
    pub without_controls: Option<Significance>,
    pub bookmaker: Bookmaker,
    pub break_even_bp: Option<f64>,
    pub grounds: Grounds,
    pub costs: Money,
    /// The adjusted p-value of the returns test, and in a list the same from more shuffles.
    pub p_returns: f64,
    pub p_refined: Option<f64>,
    pub strength: Strength,
    pub outlook: Option<Outlook>,
    pub like: Option<String>,
}

/// A row that copies no better one, with the rules that nearly copy it.
#[derive(Serialize, Deserialize)]
pub struct Leader {
    pub row: Row,
    pub copies: usize,
    pub examples: Vec<String>,
}

impl Row {
    pub fn judged(self, standing: &Standing) -> ScannedRule {
        let p_across_list = self.p_refined.zip(standing.across_list).map(|(own, across)| in_list(own, across));
        let p = self.p_returns.max(p_across_list.unwrap_or(0.0));
        let (verdict, journal) = judge(self.grounds, p, self.strength, standing.journal.as_ref(), standing.alpha);
        ScannedRule {
            verdict,
            p_verdict: journal.map_or(Some(p), |journal| journal.p),
            journal,
            score: Some(self.score),
            hold: Some(self.hold),
            recent: self.history.recent,
            periods: self.history.periods,
            rule: self.rule,
            side: self.side,
            t: self.t,
            without_controls: self.without_controls,
            p: self.p,
            p_adjusted: self.p_adjusted,
            p_across_list,
            effect: self.effect.effect,
            interval: self.effect.interval,
            informedness: self.bookmaker.informedness,
            edge_per_bet: self.bookmaker.edge_per_bet,
            trades: self.grounds.trades,
            net: self.grounds.net,
            break_even_bp: self.break_even_bp,
            outlook: self.outlook,
            like: self.like,
        }
    }
}

impl Leader {
    pub fn judged(self, standing: &Standing) -> Group {
        Group { leader: self.row.judged(standing), copies: self.copies, examples: self.examples }
    }
}

/// Holm's step frees a symbol's share of alpha only once all its rules are rejected, so rules
/// after the best pay for the whole list.
fn in_list(own: f64, across: AcrossList) -> f64 {
    if own <= across.p { across.p_holm } else { (own * across.symbols as f64).clamp(across.p_holm, 1.0) }
}
