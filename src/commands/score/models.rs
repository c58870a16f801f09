//! Which models were asked for, and their columns.

use super::{
    labels::Classes,
    rivals::{self, Model},
    scorecard::Scoring,
};
use crate::{
    Result,
    load::Predictions,
    result::{Comparison, Joint, ScoreResult, Study},
    score::{Confusion, Hull, Ranking, multiple},
    settings::{Request, Settings, keys, read_options},
    words::{excerpt, some_of},
};

pub fn study(request: &Request) -> Result<Study<ScoreResult>> {
    let settings = &request.settings;
    let scoring = Scoring::new(settings)?;
    let has_models = settings.first_given(&[&keys::PREDICTED, &keys::PROBABILITY, &keys::FORECAST]).is_some();
    let mut study = match (&request.inputs[..], settings.get(&keys::ACTUAL), settings.get(&keys::TABLE)) {
        ([], None, Some(table)) if !has_models => Study::new(request, vec![], vec![typed(table, settings, &scoring)?]),
        ([input], Some(actual), None) if has_models => request.on_threads(0, || {
            from_file(&Predictions::read(input, &read_options(settings), &actual)?, &actual, request, &scoring)
        })?,
        _ => {
            return Err(bad_usage!(
                "give one FILE with --actual and at least one of --predicted, --probability and --forecast; or give --table alone"
            ));
        }
    };
    allow_for_the_others(&mut study.results);
    Ok(study)
}

/// Trying several models is a search too.
fn allow_for_the_others(results: &mut [ScoreResult]) {
    let own = |result: &ScoreResult| match result.ranked.auc {
        Some(_) => result.ranked.auc_p,
        None => result.overall.fisher_p.or(result.overall.chi_squared.map(|test| test.p)),
    };
    let rivals: Vec<_> = results.iter_mut().filter(|result| result.skill().is_some()).collect();
    let adjusted = multiple::holm(&rivals.iter().map(|result| own(result).unwrap_or(1.0)).collect::<Vec<_>>());
    rivals.into_iter().zip(adjusted).for_each(|(result, p)| result.p_adjusted = own(result).map(|_| p));
}

fn typed(table: Confusion, settings: &Settings, scoring: &Scoring) -> Result<ScoreResult> {
    let classes = table.counts().len();
    let positive = settings.get(&keys::POSITIVE).filter(|label| label != "negative");
    let labels = settings.get(&keys::LABELS).unwrap_or_else(|| match classes {
        2 => vec![positive.unwrap_or("positive".into()), "negative".into()],
        _ => (1..=classes).map(|class| class.to_string()).collect(),
    });
    if labels.len() != classes {
        return Err(bad_usage!("--labels names {} classes, but the table has {classes}. Name each once", labels.len()));
    }
    let mut result = ScoreResult::named("table");
    result.add_table(table, labels, scoring)?;
    Ok(result)
}

fn from_file(file: &Predictions, actual: &str, request: &Request, scoring: &Scoring) -> Result<Study<ScoreResult>> {
    let settings = &request.settings;
    let mut scored = Scored::default();
    if settings.has(&keys::PREDICTED) || settings.has(&keys::PROBABILITY) {
        scored = classifiers(file, actual, settings, scoring)?;
    }
    if settings.has(&keys::FORECAST) {
        let (actual, mut models) = (file.numbers(actual, "--actual")?, Vec::new());
        for name in settings.get(&keys::FORECAST) {
            let (mut result, answers) = (ScoreResult::named(&name), file.numbers(&name, "--forecast")?);
            result.add_forecasts(&actual, &answers, scoring)?;
            scored.results.push(result);
            models.push(Model { name, answers });
        }
        scored.comparisons.extend(rivals::of_forecasts(&actual, &models));
    }
    let mut study = Study::new(request, vec![file.source.clone()], scored.results);
    study.comparisons = scored.comparisons;
    if let ([first, _, ..], Some(hull)) = (&scored.rankings[..], Hull::new(&scored.rankings)) {
        let best = scoring.best(&hull, first.positives / (first.positives + first.negatives));
        study.joint = Some(Joint { models: settings.get(&keys::PROBABILITY), hull, best });
    }
    Ok(study)
}

#[derive(Default)]
struct Scored {
    results: Vec<ScoreResult>,
    /// One for each model that gives probabilities.
    rankings: Vec<Ranking>,
    comparisons: Vec<Comparison>,
}

fn classifiers(file: &Predictions, actual: &str, settings: &Settings, scoring: &Scoring) -> Result<Scored> {
    let (predicted, given_labels) = (settings.get(&keys::PREDICTED), settings.get(&keys::LABELS));
    let (mut scored, mut classes) = (Scored::default(), Classes::default());
    let outcomes = classes.number(file, actual, "--actual")?;
    let calls: Vec<_> =
        predicted.iter().map(|name| classes.number(file, name, "--predicted")).collect::<Result<_>>()?;
    if given_labels.is_none() {
        for (name, calls) in predicted.iter().zip(&calls) {
            classes.check_spelling(file, name, calls, &outcomes)?;
        }
    }
    let given_positive = settings.get(&keys::POSITIVE);
    let positive = classes.positive(given_positive.as_deref())?;
    let (labels, places) = classes.ordered(positive, given_labels)?;
    let (actual, mut callers): (Vec<usize>, _) =
        (outcomes.iter().map(|&outcome| places[outcome]).collect(), Vec::new());
    for (name, calls) in predicted.into_iter().zip(calls) {
        let answers: Vec<usize> = calls.iter().map(|&call| places[call]).collect();
        let mut counts = vec![vec![0; labels.len()]; labels.len()];
        answers.iter().zip(&actual).for_each(|(&call, &outcome)| counts[call][outcome] += 1);
        let mut result = ScoreResult::named(&name);
        result.add_table(Confusion::new(counts)?, labels.clone(), scoring)?;
        scored.results.push(result);
        callers.push(Model { name, answers });
    }
    if settings.has(&keys::PROBABILITY) {
        let label = positive.ok_or_else(|| {
            bad_usage!("say which class the probabilities are of, with --positive: {}", some_of(&labels, 10))
        })?;
        let others: Vec<_> = labels.iter().filter(|other| *other != label).collect();
        let rest = if let [other] = others[..] { other.clone() } else { format!("not {label}") };
        let is_positive: Vec<bool> = outcomes.iter().map(|&outcome| classes.labels[outcome] == label).collect();
        let mut models = Vec::new();
        for name in settings.get(&keys::PROBABILITY) {
            let (mut result, answers) = (ScoreResult::named(&name), probabilities(file, &name)?);
            scored.rankings.push(result.add_probabilities(
                &is_positive,
                &answers,
                [label.to_owned(), rest.clone()],
                scoring,
            )?);
            scored.results.push(result);
            // With two classes, its calls at the threshold are like any other model's.
            if let (2, Some(place)) = (labels.len(), labels.iter().position(|known| known == label)) {
                let call = |probability: &f64| if *probability >= scoring.threshold { place } else { 1 - place };
                callers.push(Model { name: name.clone(), answers: answers.iter().map(call).collect() });
            }
            models.push(Model { name, answers });
        }
        scored.comparisons = rivals::of_probabilities(&is_positive, &models);
    }
    scored.comparisons.extend(rivals::of_calls(&actual, labels.len(), &callers));
    Ok(scored)
}

fn probabilities(file: &Predictions, column: &str) -> Result<Vec<f64>> {
    let probabilities = file.numbers(column, "--probability")?;
    let Some(case) = probabilities.iter().position(|p| !(0.0..=1.0).contains(p)) else { return Ok(probabilities) };
    let (p, column) = (probabilities[case], excerpt(column));
    Err(file.error_at(case, format!("the probability {p} in `{column}` is outside 0 to 1. Divide percentages by 100")))
}
