//! A universe's rules, each with the scored days that it matches.

use crate::{
    Result, bits::Bits, commands::subject::Subject, panel::event_warnings, resample::Universe, rule::Rule,
    warning::Warning,
};

pub struct Matched {
    pub rules: Vec<Rule>,
    pub days: Vec<Bits>,
    pub warnings: Vec<Warning>,
}

impl Matched {
    pub fn new(universe: &Universe, subject: &Subject) -> Result<Self> {
        let (tape, mut warnings) = (subject.tape, Vec::new());
        let (rules, days) = universe.matched(tape, subject.progress)?;
        if !tape.calendar().daily && !universe.custom {
            warnings.push(Warning::NotDaily);
        }
        warnings.extend(event_warnings(tape, rules.iter()));
        Ok(Self { rules, days, warnings })
    }
}
