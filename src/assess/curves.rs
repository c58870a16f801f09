//! Series cut down to the size of a chart.

use crate::{
    engine::Tape,
    result::{Curve, Histogram},
};
use chrono::{Datelike, NaiveDate};

/// Enough for a point or two on every few pixels.
const BUCKETS: usize = 350;

/// A date as a year with a fraction.
pub fn year_of(date: NaiveDate) -> f64 {
    f64::from(date.year()) + f64::from(date.ordinal0()) / if date.leap_year() { 366.0 } else { 365.0 }
}

/// Keeps the ends, and the highest and lowest point of each stretch, so no peak or trough is lost.
pub fn thinned(points: impl Iterator<Item = (f64, f64)>) -> Curve {
    let narrow = |value: f64| value.clamp(-1e30, 1e30) as f32;
    let points: Curve = points.map(|(x, y)| (narrow(x), narrow(y))).collect();
    if points.len() <= 2 * BUCKETS {
        return points;
    }
    let mut kept = vec![points[0]];
    for stretch in points.chunks(points.len().div_ceil(BUCKETS)) {
        let (mut low, mut high) = (0, 0);
        for (at, point) in stretch.iter().enumerate() {
            low = if point.1 < stretch[low].1 { at } else { low };
            high = if point.1 > stretch[high].1 { at } else { high };
        }
        kept.extend([stretch[low.min(high)], stretch[low.max(high)]]);
    }
    kept.push(points[points.len() - 1]);
    kept.dedup();
    kept
}

/// A figure for each scored day, from zero before the first.
pub fn over_time(tape: &Tape, figures: impl Iterator<Item = f64>) -> Curve {
    let start = tape.moves.dates[tape.bars().start];
    let years = tape.scored().iter().map(|price_move| year_of(price_move.date));
    thinned([(year_of(start), 0.0)].into_iter().chain(years.zip(figures)))
}

pub fn histogram(values: &[f32]) -> Histogram {
    const WIDTH: f32 = 0.2;
    let bins = || values.iter().map(|value| (value / WIDTH).floor() as i32);
    let (Some(first), Some(last)) = (bins().min(), bins().max()) else { return Histogram::default() };
    let mut counts = vec![0; (last - first + 1) as usize];
    bins().for_each(|bin| counts[(bin - first) as usize] += 1);
    Histogram { start: first as f32 * WIDTH, width: WIDTH, counts }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_a_one_day_spike_and_crash() {
        let value = |day| {
            [(12_345, 9.0), (23_456, -7.0)]
                .into_iter()
                .find(|spike| spike.0 == day)
                .map_or(f64::from(day).sin(), |spike| spike.1)
        };
        let thin = thinned((0..36_500).map(|day| (f64::from(day), value(day))));
        assert!(thin.len() <= 702 && thin.contains(&(12_345.0, 9.0)) && thin.contains(&(23_456.0, -7.0)));
        assert!(thin.is_sorted_by(|a, b| a.0 <= b.0));
    }
}
