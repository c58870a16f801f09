//! One symbol's cells in one period, described and tested.

use super::{
    grid::{CellDays, CellName, Tabulation},
    measured::Measured,
    path::Path,
};
use crate::{
    Result,
    assess::{coefficients, test_slots},
    engine::Tape,
    progress::Progress,
    resample::{Purpose, resample},
    result::{CellResult, Specification},
    score::{
        blocks::Blocks,
        controls::Controls,
        significance::{Contrast, Signal, quantile_95},
        stats,
    },
    settings::Setup,
};
use chrono::NaiveDate;
use std::ops::RangeInclusive;

pub struct TestedCell {
    pub name: CellName,
    pub offset: Option<i32>,
    pub contrast: Contrast,
    pub result: CellResult,
}

pub struct Period {
    pub cells: Vec<TestedCell>,
    pub path: Path,
}

impl Period {
    /// `holds` are the symbol itself, or its slots.
    pub fn new(
        table: &Tabulation,
        holds: &[Measured],
        dates: &RangeInclusive<NaiveDate>,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let (mut period, mut slots) = (Self { cells: vec![], path: Path::default() }, Vec::new());
        for hold in holds {
            let Some(tape) = hold.tape.only(|_, price_move| dates.contains(&price_move.date)) else { continue };
            let (cells, fortnights) = (table.cell_days(&tape)?, Blocks::fortnights(&tape.dates()));
            period.cells.extend(tested(hold, &tape, &cells, setup, progress)?);
            let abnormal = Controls::new(&tape.controls(), true).residuals(&tape.returns());
            for CellDays { offset, days, .. } in &cells {
                offset.inspect(|&offset| period.path.add_offset(offset, days, &abnormal, &fortnights));
            }
            if table.slots.is_some() {
                slots.push((hold.sample(&tape).in_blocks(fortnights), cells));
            }
        }
        // A slot's cells allow for those of the other slots too.
        let of_slots =
            slots.iter().flat_map(|(sample, cells)| cells.iter().map(move |cell| (sample, Signal::long(&cell.days))));
        let together = test_slots(&Vec::from_iter(of_slots), setup.tests.shuffles, progress)?;
        for (cell, p) in period.cells.iter_mut().zip(together.p_adjusted) {
            cell.result.p_adjusted = cell.result.p.map(|own| own.max(p));
        }
        let points = period.path.points();
        for cell in &mut period.cells {
            cell.result.path = cell.offset.and_then(|offset| points.get(&offset).copied());
        }
        Ok(period)
    }
}

/// How many controls each specification has: none, each in turn, and then the factors together.
fn specifications(setup: &Setup) -> Vec<usize> {
    let mut counts: Vec<usize> = (0..=setup.controls.len()).collect();
    counts.extend(setup.factors.iter().map(|factors| setup.controls.len() + factors.returns.len()));
    counts
}

fn tested(
    hold: &Measured,
    tape: &Tape,
    cells: &[CellDays],
    setup: &Setup,
    progress: &Progress,
) -> Result<Vec<TestedCell>> {
    let (signals, shown) = (Vec::from_iter(cells.iter().map(|cell| Signal::long(&cell.days))), hold.shown(tape));
    let describe = |cell: &CellDays| TestedCell {
        name: cell.name.clone(),
        offset: cell.offset,
        contrast: Contrast::default(),
        result: described(&cell.name, cell.days.ones().map(|day| shown[day]).collect(), hold.is_return()),
    };
    let mut tested: Vec<TestedCell> = cells.iter().map(describe).collect();
    // The last specification has every control, and its figures stay as the cell's own.
    for count in specifications(setup) {
        let tape = tape.with_first_controls(count);
        let test = resample(&hold.sample(&tape), &signals, setup.tests.shuffles.for_purpose(Purpose::Cells), progress)?;
        let values = if setup.has_controls() { hold.compared(&tape) } else { vec![] };
        for (at, TestedCell { contrast, result, .. }) in tested.iter_mut().enumerate() {
            *contrast = test.contrasts[at];
            result.effect = contrast.effect();
            [result.t, result.p, result.p_adjusted] =
                [contrast.t, test.p[at], test.p_adjusted[at]].map(|figure| contrast.effect().map(|_| figure));
            if setup.has_controls() {
                progress.check()?;
                result.specifications.push(Specification {
                    effect: result.effect,
                    error: contrast.error(contrast.weight),
                    t: result.t,
                    p: result.p,
                    controls: coefficients(&values, &tape, setup, signals[at]),
                });
            }
        }
    }
    Ok(tested)
}

fn described(name: &CellName, mut values: Vec<f64>, are_returns: bool) -> CellResult {
    let (days, mean, deviation) = (values.len(), stats::mean(&values), stats::deviation(&values));
    values.sort_unstable_by(f64::total_cmp);
    let rises = values.iter().filter(|&&change| change > 0.0).count();
    CellResult {
        row: name.row.clone(),
        column: name.column.clone(),
        period: None,
        days,
        mean,
        median: stats::mean(&values[(days - 1) / 2..=days / 2]),
        deviation,
        share_up: are_returns.then_some(rises as f64 / days as f64),
        effect: None,
        t: None,
        p: None,
        p_adjusted: None,
        margin: deviation.and_then(|deviation| Some(quantile_95(days - 1)? * deviation / (days as f64).sqrt())),
        change: None,
        specifications: vec![],
        path: None,
    }
}
