//! One rule's figures, and its verdict once the other symbols are known.

use crate::{
    assess::{Assessment, Standing},
    market::Money,
    result::{Group, ScannedRule},
};
use serde::{Deserialize, Serialize};
use std::ops::Deref;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// As if its symbol had been the only one.
    pub figures: ScannedRule,
    pub assessment: Assessment,
    pub costs: Money,
    /// The adjusted p-value of the returns test, and in a list the same from more shuffles.
    pub p_returns: f64,
    pub p_refined: Option<f64>,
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
        let p_across_list = self.p_refined.and_then(|own| standing.p_in_list(own));
        let p = self.p_returns.max(p_across_list.unwrap_or(0.0));
        let (verdict, journal) = self.assessment.judge(p, standing.journal.as_ref(), standing.alpha);
        let p_verdict = journal.map_or(Some(p), |journal| journal.p);
        ScannedRule { verdict, p_verdict, journal, p_across_list, ..self.figures }
    }
}

impl Deref for Row {
    type Target = ScannedRule;

    fn deref(&self) -> &ScannedRule {
        &self.figures
    }
}

impl Leader {
    pub fn judged(self, standing: &Standing) -> Group {
        Group { leader: self.row.judged(standing), copies: self.copies, examples: self.examples }
    }
}
