//! The sides that make the most of a forecast, after costs.

use crate::market::Side;

/// What it takes to keep a position from one day to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holding {
    /// Otherwise each day is a round trip of its own.
    pub stays_open: bool,
    /// The share of days on which a future changes contract.
    pub rolls: f64,
    /// What a day short costs, as a share of the position.
    pub borrow: f64,
}

/// As shares of the position.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub round_trip: f64,
    pub holding: Holding,
}

impl Costs {
    pub fn of_a_day(&self, side: Side) -> f64 {
        self.holding.rolls * self.round_trip + if side == Side::Short { self.holding.borrow } else { 0.0 }
    }
}

/// No position comes first, so that it wins a tie.
const STATES: [Option<Side>; 3] = [None, Some(Side::Long), Some(Side::Short)];

/// The side for each day that gives the most `expected` return less costs, by dynamic programming.
pub fn best_sides(expected: &[f64], costs: &Costs) -> Vec<Option<Side>> {
    let best_of =
        |totals: [f64; 3]| (1..3).fold(0, |best, state| if totals[state] > totals[best] { state } else { best });
    let (mut totals, mut came_from) = ([0.0, f64::NEG_INFINITY, f64::NEG_INFINITY], Vec::new());
    for &change in expected {
        let (mut next, mut from) = ([0.0; 3], [0; 3]);
        for (state, side) in STATES.into_iter().enumerate() {
            // A trade pays for its exit as it enters.
            let is_free = |before: usize| side.is_none() || before == state && costs.holding.stays_open;
            let ways = [0, 1, 2].map(|before| totals[before] - if is_free(before) { 0.0 } else { costs.round_trip });
            from[state] = best_of(ways);
            next[state] = ways[from[state]] + side.map_or(0.0, |side| side.sign() * change - costs.of_a_day(side));
        }
        totals = next;
        came_from.push(from);
    }
    let (mut sides, mut state) = (vec![None; expected.len()], best_of(totals));
    for (side, from) in sides.iter_mut().zip(came_from).rev() {
        *side = STATES[state];
        state = from[state];
    }
    sides
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{collection::vec, prelude::*};

    fn net(sides: &[Option<Side>], expected: &[f64], costs: &Costs) -> f64 {
        let day = |(day, side): (usize, &Option<Side>)| {
            let Some(held) = *side else { return 0.0 };
            let goes_on = day > 0 && sides[day - 1] == *side && costs.holding.stays_open;
            held.sign() * expected[day] - costs.of_a_day(held) - if goes_on { 0.0 } else { costs.round_trip }
        };
        sides.iter().enumerate().map(day).sum()
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn no_choice_of_sides_makes_more(expected in vec(-1.0..1.0, 0..7), round_trip in 0.0..1.5, borrow in 0.0..0.3, stays_open: bool) {
            let costs = Costs { round_trip, holding: Holding { stays_open, rolls: 0.1, borrow } };
            let days = expected.len() as u32;
            let sides = |choice: usize| (0..days).map(|day| STATES[choice / 3_usize.pow(day) % 3]).collect::<Vec<_>>();
            let most = (0..3_usize.pow(days)).map(|choice| net(&sides(choice), &expected, &costs)).fold(0.0, f64::max);
            prop_assert!((net(&best_sides(&expected, &costs), &expected, &costs) - most).abs() < 1e-12);
        }
    }
}
