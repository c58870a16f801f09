//! What a scan was asked to try.

use crate::{
    Result,
    load::Fingerprint,
    resample::Universe,
    rule::Rule,
    settings::{By, Settings, keys},
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How picks are tried on days that they were not picked on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Trial {
    Holdout(NaiveDate),
    WalkForward(Training),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Training {
    pub years: i32,
    /// Only so many years are remembered.
    pub rolling: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    pub universe: Universe,
    pub by: By,
    /// How many rules to list.
    pub top: usize,
    pub trial: Option<Trial>,
    /// How many rules to pick; the survivors if not set.
    pub pick: Option<usize>,
    pub second_opinion: bool,
    /// The seconds in a slot.
    pub slots: Option<u32>,
}

impl Search {
    pub fn from_settings(settings: &Settings, sources: &mut Vec<Fingerprint>) -> Result<Self> {
        settings.needs(&keys::PICK, &[&keys::HOLDOUT, &keys::WALK_FORWARD])?;
        settings.needs(&keys::ROLLING, &[&keys::WALK_FORWARD])?;
        settings.needs(&keys::TRAIN_YEARS, &[&keys::WALK_FORWARD])?;
        if let Some(other) = settings.first_given(&[&keys::HOLDOUT, &keys::WALK_FORWARD, &keys::SECOND_OPINION])
            && settings.has(&keys::SLOTS)
        {
            return Err(bad_usage!(
                "--{other} works on one hold, so it cannot be used with --slots. Search with --to, and then run the picks with --hold and --from"
            ));
        }
        if let (By::Outlook, Some(trial)) =
            (settings.get(&keys::BY)?, settings.first_given(&[&keys::HOLDOUT, &keys::WALK_FORWARD]))
        {
            return Err(bad_usage!(
                "--{trial} picks by the test, so it cannot be used with --by outlook. A book's `pick` leg walks forward by the outlook"
            ));
        }
        if let Some(control) = settings.first_given(&[&keys::CONTROL, &keys::FACTORS]) {
            if settings.get(&keys::BY)? == By::Informedness {
                return Err(bad_usage!(
                    "--{control} bears on returns, so it cannot be used with --by informedness. Keep one"
                ));
            } else if settings.has(&keys::SECOND_OPINION) {
                return Err(bad_usage!("the tests of --second-opinion take no --{control}. Keep one"));
            }
        }
        let universe = Universe::new(settings.get(&keys::UNIVERSE)?.as_deref(), &settings.get(&keys::RULE)?, sources)?;
        universe.rules()?;
        let training = Training { years: settings.get(&keys::TRAIN_YEARS)?, rolling: settings.has(&keys::ROLLING) };
        let walk = settings.has(&keys::WALK_FORWARD).then_some(Trial::WalkForward(training));
        Ok(Self {
            universe,
            by: settings.get(&keys::BY)?,
            top: Some(settings.get(&keys::TOP)?).filter(|&top| top > 0).unwrap_or(usize::MAX),
            trial: settings.get(&keys::HOLDOUT)?.map(Trial::Holdout).or(walk),
            pick: settings.get(&keys::PICK)?,
            slots: settings.get(&keys::SLOTS)?,
            second_opinion: settings.has(&keys::SECOND_OPINION),
        })
    }

    /// What makes this search a look of its own, for the journal.
    pub fn question(&self, rules: &[Rule]) -> impl Serialize {
        (rules.iter().map(Rule::to_string).collect::<BTreeSet<_>>(), self.slots, self.by, self.trial, self.pick)
    }
}
