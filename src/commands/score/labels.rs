//! The classes that a file's labels name.

use crate::{
    Result,
    load::Predictions,
    score::Confusion,
    words::{excerpt, some_of},
};
use std::collections::HashMap;

const USUAL_POSITIVES: [[&str; 2]; 6] =
    [["1", "0"], ["1", "-1"], ["true", "false"], ["yes", "no"], ["up", "down"], ["positive", "negative"]];

/// The classes met so far, numbered in order of appearance.
#[derive(Default)]
pub struct Classes<'a> {
    pub labels: Vec<String>,
    /// Every spelling that has been met, with its class.
    numbers: HashMap<&'a str, usize>,
}

/// Data frames write the class 1 as `1.0`, `1,0` or `1.000e+00`.
fn plain(label: &str) -> String {
    let is_decimal = label.contains('.') || label.ends_with(",0");
    let whole = label.replace(',', ".").parse().ok().filter(|number: &f64| is_decimal && number.fract() == 0.0);
    whole.map_or_else(|| label.to_owned(), |whole| (whole + 0.0).to_string())
}

impl<'a> Classes<'a> {
    pub fn number(&mut self, file: &'a Predictions, column: &str, flag: &str) -> Result<Vec<usize>> {
        let number = |(case, cell): (usize, &'a str)| {
            // Comparing with a few labels is quicker than hashing.
            let usual = self.labels.iter().take(4).position(|known| known == cell);
            match usual.or_else(|| self.numbers.get(cell).copied()) {
                Some(number) => Ok(number),
                None => self.add(cell, column).map_err(|fault| file.error_at(case, fault)),
            }
        };
        file.labels(column, flag)?.into_iter().enumerate().map(number).collect()
    }

    fn add(&mut self, cell: &'a str, column: &str) -> Result<usize, String> {
        let label = plain(cell);
        let all_among = |pair: [&str; 2]| self.labels.iter().all(|known| pair.contains(&&*known.to_lowercase()));
        // A comparison in a data frame gives True and False, where the outcomes are 1 and 0.
        let synonym = match &*label.to_lowercase() {
            "true" if all_among(["0", "1"]) => "1",
            "false" if all_among(["0", "1"]) => "0",
            "1" if all_among(["true", "false"]) => "true",
            "0" if all_among(["true", "false"]) => "false",
            _ => "",
        };
        let known = self.labels.iter().position(|known| *known == label || known.eq_ignore_ascii_case(synonym));
        if known.is_none() {
            if self.labels.len() == Confusion::MAX_CLASSES {
                return Err(format!(
                    "`{}` brings the classes past 1,000, so it is probably numeric. Score numbers with --probability or --forecast",
                    excerpt(column)
                ));
            }
            if let Some(twin) = self.labels.iter().find(|known| known.len() > 1 && known.eq_ignore_ascii_case(&label)) {
                let (label, twin) = (excerpt(&label), excerpt(twin));
                return Err(format!(
                    "the labels `{label}` and `{twin}` differ only in case. Spell a class one way, or tell two apart"
                ));
            }
            self.labels.push(label);
        }
        let number = known.unwrap_or(self.labels.len() - 1);
        self.numbers.insert(cell, number);
        Ok(number)
    }

    /// Refuses calls that name the classes otherwise than the outcomes do, as 0 for -1. They would all count as wrong.
    pub fn check_spelling(&self, file: &Predictions, column: &str, calls: &[usize], outcomes: &[usize]) -> Result<()> {
        // The outcomes were numbered first.
        let occurring = outcomes.iter().max().map_or(0, |last| last + 1);
        let mut called = vec![false; self.labels.len()];
        calls.iter().for_each(|&call| called[call] = true);
        let strangers = calls.iter().filter(|&&call| call >= occurring).count();
        let suspect = occurring == 2 || occurring > 2 && strangers * 10 > calls.len();
        match (calls.iter().position(|&call| call >= occurring), called[..occurring].iter().position(|called| !called))
        {
            (Some(case), Some(uncalled)) if suspect => Err(file.error_at(
                case,
                format!(
                    "`{}` calls `{}`, which never occurs, and never calls `{}`, which does. Spell the classes alike, \
                    use --probability for probabilities, or list every class with --labels if this is meant",
                    excerpt(column),
                    excerpt(&self.labels[calls[case]]),
                    excerpt(&self.labels[uncalled])
                ),
            )),
            _ => Ok(()),
        }
    }

    pub fn positive<'s>(&'s self, given: Option<&'s str>) -> Result<Option<&'s str>> {
        let known = |name: &str| self.labels.iter().map(String::as_str).find(|label| label.eq_ignore_ascii_case(name));
        match given {
            Some(label) if self.labels.iter().any(|known| known == label) => Ok(Some(label)),
            Some(label) => match known(&plain(label)) {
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
    pub fn ordered(&self, positive: Option<&str>, given: Option<Vec<String>>) -> Result<(Vec<String>, Vec<usize>)> {
        let as_spelt = |name: String| {
            self.labels
                .iter()
                .find(|label| label.len() > 1 && label.eq_ignore_ascii_case(&name))
                .cloned()
                .unwrap_or(name)
        };
        let labels = given.map(|given| given.into_iter().map(as_spelt).collect()).unwrap_or_else(|| {
            let mut labels = self.labels.clone();
            labels.sort_by_cached_key(|label| {
                (Some(label.as_str()) != positive, label.parse::<i64>().ok(), label.clone())
            });
            labels
        });
        let place = |label: &String| {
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
