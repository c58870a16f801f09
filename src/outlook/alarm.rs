//! Whether a promise is being kept. The alarm is a mixture of exponential supermartingales, so it may be looked at every day.

/// By Ville's inequality, a promise that is being kept ever reaches this in one case of twenty at most.
pub const GOES_OFF_AT: f64 = 20.0;
/// The variance of a return that is counted in usual moves.
pub const VARIANCE: f64 = 0.8;
const STAKES: [f64; 4] = [0.05, 0.1, 0.2, 0.4];
const LARGEST_SHORTFALL: f64 = 5.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Alarm {
    sum: f64,
    squares: f64,
}

impl Alarm {
    /// Takes in a called day that earned so many usual moves less than was promised.
    pub fn add(&mut self, shortfall: f64) {
        let shortfall = shortfall.clamp(-LARGEST_SHORTFALL, LARGEST_SHORTFALL);
        self.sum += shortfall;
        self.squares += shortfall * shortfall;
    }

    pub fn level(self) -> f64 {
        // Any more would not fit a float.
        let grown = |stake: f64| (stake * self.sum - stake * stake * self.squares / 2.0).min(700.0).exp();
        STAKES.map(grown).iter().sum::<f64>() / STAKES.len() as f64
    }

    /// The smallest shortfall a day, in usual moves, that would usually have set it off in so many called days.
    pub fn detectable(days: usize) -> Option<f64> {
        let after = |shortfall: f64| Self {
            sum: days as f64 * shortfall,
            squares: days as f64 * (VARIANCE + shortfall * shortfall),
        };
        (1..=250)
            .map(|hundredths| f64::from(hundredths) / 100.0)
            .find(|&shortfall| after(shortfall).level() >= GOES_OFF_AT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_value() {
        let mut alarm = Alarm::default();
        [1.0, 0.5, -0.5, 2.0, 1.0].into_iter().for_each(|shortfall| alarm.add(shortfall));
        assert!((alarm.level() - 1.888639).abs() < 1e-6);
    }

    /// These are the median days by which simulated shortfalls were caught.
    #[test]
    fn what_could_have_been_caught_agrees_with_trials() {
        for (days, shortfall) in [(34, 0.5), (151, 0.2), (550, 0.1)] {
            assert!((Alarm::detectable(days).unwrap() / shortfall - 1.0).abs() < 0.15, "{days}");
        }
        assert_eq!(Alarm::detectable(2), None);
    }
}
