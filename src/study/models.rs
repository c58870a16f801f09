//! `score`: any classifier's or forecaster's columns, or a typed table.

use super::{
    ScoreResult, Settings, Study,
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
use std::collections::HashMap;

const USUAL_POSITIVES: [[&str; 2]; 6] =
    [["1", "0"], ["1", "-1"], ["true", "false"], ["yes", "no"], ["up", "down"], ["positive", "negative"]];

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

/// The labels met so far, numbered in order of appearance.
#[derive(Default)]
struct Classes<'a> {
    labels: Vec<&'a str>,
    numbers: HashMap<&'a str, usize>,
}

impl<'a> Classes<'a> {
    fn number(&mut self, file: &'a Predictions, column: &str, flag: &str) -> Result<Vec<usize>> {
        let number = |(case, label): (usize, &'a str)| {
            // Comparing with a few labels is quicker than hashing.
            if let Some(number) = self
                .labels
                .iter()
                .take(4)
                .position(|known| *known == label)
                .or_else(|| self.numbers.get(label).copied())
            {
                return Ok(number);
            }
            if self.labels.len() == Confusion::MAX_CLASSES {
                return Err(file.error_at(case, format!("`{}` brings the classes past 1,000, so it is probably numeric. Score numbers with --probability or --forecast", excerpt(column))));
            }
            if let Some(twin) = self.labels.iter().find(|known| known.len() > 1 && known.eq_ignore_ascii_case(label)) {
                return Err(file.error_at(
                    case,
                    format!(
                        "the labels `{}` and `{}` differ only in case. Spell a class one way, or tell two apart",
                        excerpt(label),
                        excerpt(twin)
                    ),
                ));
            }
            self.numbers.insert(label, self.labels.len());
            self.labels.push(label);
            Ok(self.labels.len() - 1)
        };
        file.labels(column, flag)?.into_iter().enumerate().map(number).collect()
    }

    fn positive<'s>(&self, settings: &'s Settings) -> Result<Option<&'s str>>
    where
        'a: 's,
    {
        let known = |name: &str| self.labels.iter().copied().find(|label| label.eq_ignore_ascii_case(name));
        match settings.text("positive") {
            Some(label) if self.labels.contains(&label) => Ok(Some(label)),
            Some(label) => match known(label.trim_end_matches(".0")) {
                // With one class only, the positive one may simply not occur.
                None if self.labels.len() > 1 => Err(bad_usage!(
                    "--positive is `{}`, but the classes are {}. Name one of them",
                    excerpt(label),
                    some_of(&self.labels, 10)
                )),
                found => Ok(found.or(Some(label))),
            },
            None => {
                let fits = |pair: &[&str; 2]| {
                    self.labels.iter().all(|label| pair.iter().any(|usual| label.eq_ignore_ascii_case(usual)))
                };
                Ok(USUAL_POSITIVES.into_iter().find(fits).map(|[positive, _]| known(positive).unwrap_or(positive)))
            }
        }
    }

    /// The labels as the table lists them, and each class's place there. Unless an order is
    /// `given`, the positive class is first, and the rest follow by number or name.
    fn ordered(&self, positive: Option<&str>, given: Option<Vec<String>>) -> Result<(Vec<String>, Vec<usize>)> {
        let labels = given.unwrap_or_else(|| {
            let mut labels = self.labels.clone();
            labels.sort_by_key(|&label| (Some(label) != positive, label.parse::<i64>().ok(), label));
            labels.into_iter().map(str::to_owned).collect()
        });
        let place = |label: &&str| {
            labels
                .iter()
                .position(|known| known == label)
                .ok_or_else(|| bad_usage!("the class `{}` is not in --labels. Add it", excerpt(label)))
        };
        let places = self.labels.iter().map(place).collect::<Result<_>>()?;
        if labels.len() > Confusion::MAX_CLASSES {
            Err(bad_usage!("--labels names more than 1,000 classes. Merge some"))
        } else {
            Ok((labels, places))
        }
    }
}
