//! Whether the best of some models has skill, in a sentence.

use crate::{
    report::page::{
        Tone,
        figures::{fixed, p_value, percent, significant},
    },
    result::ScoreResult,
    words::count,
};

const LEVEL: f64 = 0.05;

pub fn headline(results: &[ScoreResult]) -> (String, Tone) {
    let best_by = |figure: fn(&ScoreResult) -> Option<f64>| {
        results.iter().filter_map(|result| Some((result, figure(result)?))).max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let subject = |result: &ScoreResult| {
        if results.len() > 1 { format!("best model, {},", result.model) } else { "model".to_owned() }
    };
    match (best_by(ScoreResult::skill), best_by(|result| result.forecasts.r2)) {
        (Some((best, skill)), _) => {
            let (word, tone) = match best.p_adjusted {
                Some(..=LEVEL) if skill > 0.0 => ("Informed", Tone::Good),
                Some(..=LEVEL) if skill < 0.0 => ("Backwards", Tone::Bad),
                _ => ("No evidence of skill", Tone::Plain),
            };
            let rivals = results.iter().filter(|result| result.skill().is_some()).count();
            (format!("{word}: the {} {}", subject(best), evidence(best, rivals)), tone)
        }
        (None, Some((best, r2))) => {
            let scale = "where forecasting the mean scores 0 and perfection 1";
            (format!("The {} has R-squared {}, {scale}.", subject(best), significant(r2)), Tone::Plain)
        }
        (None, None) => {
            ("No score: the actual values are all alike, so there is nothing to tell apart.".to_owned(), Tone::Plain)
        }
    }
}

fn evidence(result: &ScoreResult, rivals: usize) -> String {
    let overall = &result.overall;
    let across = if rivals > 1 { format!(" across {}", count(rivals, "model")) } else { String::new() };
    let p =
        result.p_adjusted.map(|p| format!(" (p = {}{across})", p_value(p)).replace("= <", "< ")).unwrap_or_default();
    let informedness = fixed(overall.informedness, 3);
    let skill = match result.ranked.auc {
        Some(auc) => format!(
            "has AUC {}, where guessing scores 0.5 and perfection 1{p}. At the threshold its informedness is {informedness} and its",
            fixed(auc, 3)
        ),
        None => format!("has informedness {informedness}, where guessing scores 0 and perfection 1{p}. Its"),
    };
    format!(
        "{skill} accuracy is {}; guessing with the same calls gets {}, and always calling the commonest class {}.",
        percent(overall.accuracy),
        percent(overall.chance_accuracy),
        percent(overall.majority_accuracy)
    )
}
