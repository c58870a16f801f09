//! `score`: any classifier's or forecaster's columns, or a typed table.

use super::{
    ScoreResult, Settings, Study,
    labels::Classes,
    request::Request,
    scorecard::{Joint, Scoring},
    setup::read_options,
};
use crate::{
    Result,
    load::Predictions,
    score::{Confusion, Hull, multiple},
    words::{excerpt, some_of},
};

pub fn score(request: &Request) -> Result<Study<ScoreResult>> {
    let settings = &request.settings;
    let scoring = Scoring::new(settings)?;
    let has_models = ["predicted", "probability", "forecast"].iter().any(|kind| settings.given(kind));
    let mut study = match (
        &request.inputs[..],
        settings.text("actual"),
        has_models,
        settings.parsed::<Confusion>("table")?,
    ) {
        ([], None, false, Some(table)) => Ok(Study::new(request, vec![], vec![typed(table, settings, &scoring)?])),
        ([input], Some(actual), true, None) => {
            from_file(&Predictions::read(input, &read_options(settings)?, actual)?, actual, request, &scoring)
        }
        _ => Err(bad_usage!(
            "give one FILE with --actual and at least one of --predicted, --probability and --forecast; or give --table alone"
        )),
    }?;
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

fn given_labels(settings: &Settings) -> Result<Option<Vec<String>>> {
    let distinct = |labels: &Vec<String>| labels.iter().collect::<std::collections::HashSet<_>>().len() == labels.len();
    settings.read("labels", "different names with commas between", |text| {
        Some(text.split(',').map(|label| label.trim().to_owned()).collect()).filter(distinct)
    })
}

fn typed(table: Confusion, settings: &Settings, scoring: &Scoring) -> Result<ScoreResult> {
    let classes = table.counts().len();
    let labels = given_labels(settings)?.unwrap_or_else(|| match classes {
        2 => vec![
            settings.text("positive").filter(|label| *label != "negative").unwrap_or("positive").to_owned(),
            "negative".to_owned(),
        ],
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
    let (mut results, mut rankings) = (Vec::new(), Vec::new());
    if settings.given("predicted") || settings.given("probability") {
        let mut classes = Classes::default();
        let outcomes = classes.number(file, actual, "--actual")?;
        let calls: Vec<_> = settings
            .list("predicted")
            .iter()
            .map(|name| classes.number(file, name, "--predicted"))
            .collect::<Result<_>>()?;
        for (name, calls) in settings.list("predicted").iter().zip(&calls).filter(|_| !settings.given("labels")) {
            classes.check_spelling(file, name, calls, &outcomes)?;
        }
        let positive = classes.positive(settings)?;
        let (labels, places) = classes.ordered(positive, given_labels(settings)?)?;
        for (name, calls) in settings.list("predicted").iter().zip(calls) {
            let mut counts = vec![vec![0; labels.len()]; labels.len()];
            calls.iter().zip(&outcomes).for_each(|(&call, &outcome)| counts[places[call]][places[outcome]] += 1);
            results.push(ScoreResult::named(name));
            results
                .last_mut()
                .map_or(Ok(()), |result| result.add_table(Confusion::new(counts)?, labels.clone(), scoring))?;
        }
        for name in settings.list("probability") {
            let label = positive.ok_or_else(|| {
                bad_usage!("say which class the probabilities are of, with --positive: {}", some_of(&labels, 10))
            })?;
            let probabilities = file.numbers(name, "--probability")?;
            if let Some(case) = probabilities.iter().position(|p| !(0.0..=1.0).contains(p)) {
                return Err(file.error_at(
                    case,
                    format!(
                        "the probability {} in `{}` is outside 0 to 1. Divide percentages by 100",
                        probabilities[case],
                        excerpt(name)
                    ),
                ));
            }
            let others: Vec<_> = labels.iter().filter(|other| *other != label).collect();
            let rest = if let [other] = others[..] { other.clone() } else { format!("not {label}") };
            let is_positive: Vec<bool> = outcomes.iter().map(|&outcome| classes.labels[outcome] == label).collect();
            let mut result = ScoreResult::named(name);
            rankings.push(result.add_probabilities(&is_positive, &probabilities, [label.to_owned(), rest], scoring)?);
            results.push(result);
        }
    }
    for name in settings.list("forecast") {
        let mut result = ScoreResult::named(name);
        result.add_forecasts(&file.numbers(actual, "--actual")?, &file.numbers(name, "--forecast")?, scoring)?;
        results.push(result);
    }
    let mut study = Study::new(request, vec![file.source.clone()], results);
    study.joint = Hull::new(&rankings).filter(|_| rankings.len() > 1).map(|hull| {
        let best = scoring.best(&hull, rankings[0].positives / (rankings[0].positives + rankings[0].negatives));
        Joint { models: settings.list("probability").to_vec(), hull, best }
    });
    Ok(study)
}
