//! The ROC convex hull of one or several models (Provost and Fawcett, 2001).

use super::Ranking;
use serde::{Deserialize, Serialize};

/// One model at one threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OperatingPoint {
    /// The model's place in the list that the hull was built from.
    pub model: usize,
    /// Cases that score this or more are called. `None` calls no case.
    pub threshold: Option<f64>,
    /// The share of negative cases that are called.
    pub fallout: f64,
    /// The share of positive cases that are called.
    pub recall: f64,
}

/// Two operating points, with a coin tossed for each case to choose between them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mix {
    /// The point with the lower fallout.
    pub first: OperatingPoint,
    /// The point with the higher fallout. It is `first` again if no mixing is needed.
    pub second: OperatingPoint,
    /// The share of cases given to `second`.
    pub second_share: f64,
    /// The fallout of the mix.
    pub fallout: f64,
    /// The recall of the mix.
    pub recall: f64,
}

/// The operating points that are best for some costs and prevalence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hull(Vec<OperatingPoint>);

impl Hull {
    /// The joint hull. It is `None` unless some model ranks cases of both classes.
    pub fn new<'a>(models: impl IntoIterator<Item = &'a Ranking>) -> Option<Self> {
        let mut corners = Vec::new();
        for (model, ranking) in models.into_iter().enumerate() {
            let points = ranking.cuts.iter().zip(ranking.roc());
            corners.extend(upper_hull(points.map(|(cut, (fallout, recall))| OperatingPoint {
                model,
                threshold: Some(cut.threshold).filter(|t| t.is_finite()),
                fallout,
                recall,
            })));
        }
        corners.sort_by(|a, b| a.fallout.total_cmp(&b.fallout).then(a.recall.total_cmp(&b.recall)));
        corners.dedup_by(|a, b| (a.fallout, a.recall) == (b.fallout, b.recall));
        (!corners.is_empty()).then(|| Self(upper_hull(corners.into_iter())))
    }

    /// The corners, from (0, 0) to (1, 1).
    pub fn points(&self) -> &[OperatingPoint] {
        &self.0
    }

    /// The corner of least expected cost, where the isocost line touches the hull. Of equals, the one that calls least.
    pub fn best(&self, false_alarm_cost: f64, miss_cost: f64, prevalence: f64) -> OperatingPoint {
        let cost = |point: &OperatingPoint| {
            false_alarm_cost * (1.0 - prevalence) * point.fallout + miss_cost * prevalence * (1.0 - point.recall)
        };
        self.0
            .iter()
            .fold(self.0[0], |best, point| if cost(point) < cost(&best) * (1.0 - 1e-12) { *point } else { best })
    }

    /// The mix that has the highest recall at this fallout (0 to 1).
    pub fn mix(&self, fallout: f64) -> Option<Mix> {
        if fallout > 1.0 {
            return None;
        }
        let before = self.0.iter().rposition(|point| point.fallout <= fallout)?;
        let first = self.0[before];
        let second = match self.0.get(before + 1) {
            Some(&second) if first.fallout < fallout => second,
            _ => return Some(Mix::only(first)),
        };
        let second_share = (fallout - first.fallout) / (second.fallout - first.fallout);
        Some(Mix {
            first,
            second,
            second_share,
            fallout,
            recall: first.recall + second_share * (second.recall - first.recall),
        })
    }
}

impl Mix {
    pub(crate) fn only(point: OperatingPoint) -> Self {
        Self { first: point, second: point, second_share: 0.0, fallout: point.fallout, recall: point.recall }
    }
}

fn upper_hull(points: impl Iterator<Item = OperatingPoint>) -> Vec<OperatingPoint> {
    let mut hull: Vec<OperatingPoint> = Vec::new();
    for next in points {
        while let [.., a, b] = hull[..]
            && (b.recall - a.recall) * (next.fallout - a.fallout)
                <= (next.recall - a.recall) * (b.fallout - a.fallout) * (1.0 + 1e-12)
        {
            hull.pop();
        }
        hull.push(next);
    }
    hull
}
