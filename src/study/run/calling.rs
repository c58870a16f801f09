//! Where a run's calls come from.

use crate::{
    Result,
    engine::{Hold, Record, Tape, Terms, replay},
    load::Fingerprint,
    progress::Progress,
    rule::Rule,
    settings::{Settings, Setup, hold, keys},
    strategy::{self, Description, Plan, called_days},
    study::subject::Maker,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calling {
    pub name: String,
    /// None for a strategy in the user's own code, and for a file of calls until a symbol's are chosen.
    pub plan: Option<Plan>,
}

impl Calling {
    /// `own` names a strategy in the user's code.
    pub fn new(settings: &Settings, own: Option<&str>, sources: &mut Vec<Fingerprint>) -> Result<Self> {
        let (long, short) = (settings.get(&keys::LONG)?, settings.get(&keys::SHORT)?);
        let given = settings.first_given(&[&keys::LONG, &keys::SHORT, &keys::STRATEGY, &keys::CALLS]);
        let (name, plan) = if let Some(name) = own {
            if let Some(flag) = given {
                return Err(bad_usage!("--{flag} cannot be used with a strategy of your own. Leave it out"));
            }
            (name.to_owned(), None)
        } else if let Some(name) = settings.get(&keys::STRATEGY)? {
            strategy::resolve(&name, sources).map(|(name, plan)| (name, Some(plan)))?
        } else if let Some(path) = settings.get(&keys::CALLS)? {
            (format!("calls from {path}"), None)
        } else if given.is_some() {
            (strategy::notation(&long, &short), Some(Plan::Rules { long, short }))
        } else {
            return Err(bad_usage!("say what to trade: --long RULE, --short RULE, --strategy NAME or --calls FILE"));
        };
        let sees_last_close = settings.has(&keys::SAME_CLOSE) || !hold(settings)?.starts_the_day_before();
        if plan.as_ref().is_some_and(Plan::needs_previous_close) && !sees_last_close {
            return Err(bad_usage!(
                "{name} reacts to the very close at which it would trade, which is not known until that trade is done. \
                 Give --hold day to enter at the next open, or --same-close to assume that you could"
            ));
        }
        Ok(Self { name, plan })
    }

    pub fn rules(&self) -> Vec<&Rule> {
        self.plan.iter().flat_map(Plan::rules).collect()
    }

    /// None for a strategy in the user's own code.
    pub fn description(&self, setup: &Setup) -> Option<Description> {
        self.plan.as_ref().map(|plan| plan.description(setup.hold == Hold::CLOSE))
    }

    /// Whether the calls follow from the calendar alone.
    pub fn is_fixed(&self) -> bool {
        self.plan.as_ref().is_some_and(Plan::is_fixed)
    }

    pub fn record(&self, tape: &Tape, terms: &Terms, maker: Option<&dyn Maker>, progress: &Progress) -> Result<Record> {
        let mut strategy = match (&self.plan, maker) {
            // Rules need no history, so they are spared the replay.
            (Some(Plan::Rules { long, short }), _) => {
                let sides = called_days(long.as_ref(), short.as_ref(), &mut tape.moves.matcher())?;
                return Ok(Record::of_sides(tape.scored().iter().map(|found| sides(found.day as usize)).collect()));
            }
            (Some(plan), _) => plan.build(&mut tape.moves.matcher())?,
            (None, Some(maker)) => maker.make()?,
            (None, None) => return Err(bad_usage!("the strategy {} is not available here", self.name)),
        };
        replay(tape, &mut *strategy, terms, progress)
    }
}
