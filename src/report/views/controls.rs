//! What a test allowed for, and what that changed.

use crate::{
    report::page::{
        Cell, Table,
        figures::{bp, p_value, significant},
    },
    result::{Coefficient, Study},
    score::Significance,
    settings::keys,
    words::some_of,
};

pub fn are_given<R>(study: &Study<R>) -> bool {
    !study.setting(&keys::CONTROL).is_null() || !study.setting(&keys::FACTORS).is_null()
}

/// The effect with the controls and without, in a sentence.
pub fn sentence(
    controls: &[Coefficient],
    effect: Option<f64>,
    without: Option<Significance>,
    bar: &str,
) -> Option<String> {
    let without = without?;
    let p = without.p.map(|p| format!(" (p = {})", p_value(p))).unwrap_or_default();
    Some(format!(
        "Allowing for {}, the effect is {} a {bar}. Without that it is {}{p}.",
        some_of(controls.iter().map(|control| &control.name), 5),
        bp(effect),
        bp(without.effect)
    ))
}

pub fn table(controls: &[Coefficient]) -> Table {
    let row = |control: &Coefficient| {
        vec![
            Cell::text(&control.name),
            Cell::value(control.coefficient, significant),
            Cell::value(control.error, significant),
        ]
    };
    let columns = [
        "Control",
        "Coefficient|what 1 of it adds to the return, by least squares; for a rule, 0.0001 is 1bp",
        "Error|the coefficient's standard error",
    ];
    Table::new("What the test allowed for", &columns, controls.iter().map(row))
}
