//! Whether the closes fell when a split or dividend says that they should.

use super::rows::Rows;
use crate::market::to_f64;
use serde::{Deserialize, Serialize};

/// In a normal market, noise overturns a habit that was right about once in 700 files at worst.
pub const CONVINCING: f64 = 9.0;
const SUGGESTIVE: f64 = 4.0;
/// It takes this much for one file to differ from its neighbours.
const OVERWHELMING: f64 = 40.0;
const LEAST_USUAL_MOVE: f64 = 0.001;

/// How much of the falls that were due shows in the closes.
pub struct Fit {
    /// 1 if all of it does, 0 if none, and -1 if the closes rose by as much.
    pub share: f64,
    /// Its standard error, unless there are no other moves to go by.
    error: Option<f64>,
    /// Twice the log of how much likelier a fall is than none. No one day counts for much, since it may be a fault.
    pub evidence: f64,
}

/// What the closes say to a belief that they fell, or did not.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Refuted,
    Doubted,
    Silent,
    Confirmed,
}

impl Fit {
    /// `due` is the fall that each row's action would cause, and `known` the one from other actions, as logarithms.
    pub fn new(rows: &Rows, due: &[f64], known: &[f64]) -> Self {
        let (mut agreement, mut size, mut others, mut falls) = (0.0, 0.0, Vec::new(), Vec::new());
        for (at, due) in due.iter().enumerate().skip(1) {
            let fall = (to_f64(rows.close(at - 1)) / to_f64(rows.close(at))).ln() - known.get(at).unwrap_or(&0.0);
            if fall.is_finite() && *due == 0.0 {
                others.push(fall.abs());
            } else if fall.is_finite() {
                (agreement, size) = (agreement + due * fall, size + due.powi(2));
                falls.push((fall, *due));
            }
        }
        // A normal deviation is 1.25 mean moves.
        let usual =
            (others.len() > 1).then(|| (1.25 * others.iter().sum::<f64>() / others.len() as f64).max(LEAST_USUAL_MOVE));
        let of_a_day = |&(fall, due): &(f64, f64)| {
            usual.map_or(0.0, |usual| {
                ((fall.powi(2) - (fall - due).powi(2)) / usual.powi(2)).clamp(-SUGGESTIVE, SUGGESTIVE)
            })
        };
        Self {
            evidence: falls.iter().map(of_a_day).sum(),
            share: agreement / size,
            error: usual.map(|usual| usual / size.sqrt()),
        }
    }

    /// Twice the log of how much likelier the closes are with a share of `rival` than of `believed`.
    fn favour(&self, rival: f64, believed: f64) -> f64 {
        self.error.map_or(0.0, |error| ((self.share - believed).powi(2) - (self.share - rival).powi(2)) / error.powi(2))
    }

    pub fn answer(&self, believed_to_fall: bool) -> Answer {
        let believed = f64::from(believed_to_fall);
        match self.favour(1.0 - believed, believed) {
            CONVINCING.. => Answer::Refuted,
            SUGGESTIVE.. => Answer::Doubted,
            against if against <= -CONVINCING => Answer::Confirmed,
            _ => Answer::Silent,
        }
    }

    /// The nearest of -1, 0 and 1, if the closes are plainly against `believed`; otherwise that.
    pub fn nearest(&self, believed: f64) -> f64 {
        let nearest = self.share.round().clamp(-1.0, 1.0);
        if self.favour(nearest, believed) >= CONVINCING { nearest } else { believed }
    }
}

/// What a file shows of whether its closes lack one kind of action, and what was decided.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Leaning {
    /// As a [`Fit`] has it.
    pub evidence: f64,
    pub lack: bool,
    pub is_uncertain: bool,
}

impl Leaning {
    /// Whether it goes along with neighbours whose closes `lack` them, or do not.
    pub fn yields_to(evidence: f64, lack: bool) -> bool {
        (if lack { -evidence } else { evidence }) < OVERWHELMING
    }
}
