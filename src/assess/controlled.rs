//! What the controls did to a test.

use super::tested::{compared_returns, returns_sample};
use crate::{
    Result,
    engine::Tape,
    progress::Progress,
    resample::resample,
    result::Coefficient,
    score::{
        Significance,
        blocks::{BLOCK, Blocks},
        controls::regress,
        significance::Signal,
    },
    settings::{Against, Setup},
};

/// The tape's controls in a least-squares fit of the `values`, which has the calls in it too.
pub fn coefficients(values: &[f64], tape: &Tape, setup: &Setup, calls: Signal) -> Vec<Coefficient> {
    let constant = Vec::from_iter((setup.tests.against == Against::Days).then(|| vec![1.0; tape.len()]));
    let (controls, first) = (tape.controls(), constant.len());
    let count = controls.len();
    if count == 0 {
        return vec![];
    }
    let fitted =
        regress(values, &[constant, controls, vec![calls.values()]].concat(), &Blocks::even(tape.len(), BLOCK));
    let named = setup.control_names().into_iter().zip(&fitted[first..first + count]);
    named
        .map(|(name, own)| Coefficient {
            name,
            coefficient: own.map(|own| own.coefficient),
            error: own.and_then(|own| own.error),
        })
        .collect()
}

/// The same for the returns.
pub fn coefficients_of_returns(tape: &Tape, setup: &Setup, calls: Signal) -> Vec<Coefficient> {
    if setup.has_controls() { coefficients(&compared_returns(tape, &setup.tests), tape, setup, calls) } else { vec![] }
}

/// The test of the same calls on the same days with no controls, if there are some. Calls that they explain are refused.
pub fn without_controls(
    tape: &Tape,
    setup: &Setup,
    calls: Signal,
    with_them: Significance,
    progress: &Progress,
) -> Result<Option<Significance>> {
    if !setup.has_controls() {
        return Ok(None);
    }
    let sample = returns_sample(&tape.with_first_controls(0), &setup.tests);
    let test = resample(&sample, &[calls], setup.tests.shuffles, progress)?;
    let without = test.contrasts[0].of_returns(Some(test.p[0]));
    if without.effect.is_some() && with_them.effect.is_none() {
        return Err(bad_data!(
            "the controls explain the calls entirely, so nothing is left to test. Leave out a control that has the same days"
        ));
    }
    Ok(Some(without))
}
