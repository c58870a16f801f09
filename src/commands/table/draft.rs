//! A table of one symbol.

use super::{
    cells::{Period, TestedCell},
    grid::Tabulation,
    measured::Measured,
    pooled::{PeriodTotals, Share},
};
use crate::{
    Result,
    assess::{Called, Member, Standing, check_splits, periods_of},
    commands::{
        subject::{Head, Subject},
        task::Draft,
    },
    engine::Tape,
    panel::event_warnings,
    result::{CellResult, TableResult, Tables, findings, sentences},
    settings::Setup,
    words::count,
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Serialize, Deserialize)]
pub struct TableDraft {
    head: Head,
    cells: Vec<CellResult>,
    /// Its part in a list's pool.
    pub share: Share,
}

impl TableDraft {
    /// `holds` are the subject itself, or its slots.
    pub fn new(table: &Tabulation, subject: &Subject, holds: &[Subject]) -> Result<Self> {
        let Subject { setup, tape, progress, .. } = *subject;
        let (dates, is_pooled) = (tape.dates(), table.is_pooled && subject.wanted.in_list);
        if !is_pooled {
            check_splits(&dates, &setup.splits)?;
        }
        let holds: Vec<Measured> =
            holds.iter().map(|hold| Measured::new(hold, table.outcome)).collect::<Result<_>>()?;
        let mut periods = periods_of(&dates, &setup.splits);
        if periods.is_empty() {
            periods.push(0..dates.len());
        }

        let (mut cells, mut share, mut earlier) = (Vec::new(), Share::default(), HashMap::new());
        for (number, days) in periods.into_iter().enumerate().filter(|(_, days)| !days.is_empty()) {
            let (first, last) = (dates[days.start], dates[days.end - 1]);
            // A slot may have a day that the whole has not.
            let span = if setup.splits.is_empty() { NaiveDate::MIN..=NaiveDate::MAX } else { first..=last };
            let period = Period::new(table, &holds, &span, setup, progress)?;
            if is_pooled {
                share.periods.insert(number, PeriodTotals::of(&period));
            }
            for TestedCell { name, contrast, mut result, .. } in period.cells {
                result.period = (!setup.splits.is_empty()).then(|| format!("{first}..{last}"));
                result.change = earlier.insert(name, contrast).and_then(|before| contrast.change_from(&before));
                cells.push(result);
            }
        }
        if cells.is_empty() {
            return Err(bad_data!("no row matches a day that is scored. Check the family with `fairodds dates`"));
        }
        if is_pooled {
            for hold in &holds {
                share.members.push(member(table, hold, &hold.tape, setup)?);
                if setup.has_controls() {
                    share.uncontrolled.push(member(table, hold, &hold.tape.with_first_controls(0), setup)?);
                }
            }
        }

        let mut head = subject.head(());
        head.warnings.extend(event_warnings(tape, table.rows.iter().chain(&table.columns)));
        head.notes.extend(subject.scored.sight_note(table.rows.iter().chain(&table.columns)));
        head.notes.push(subject.scored.schedule_note());
        if table.slots.is_none() && holds[0].tape.len() < tape.len() {
            head.notes.push(format!(
                "The file lacks this outcome on {}, left out here.",
                count(tape.len() - holds[0].tape.len(), "day")
            ));
        }
        Ok(Self { head, cells, share })
    }
}

fn member(table: &Tabulation, hold: &Measured, tape: &Tape, setup: &Setup) -> Result<Member> {
    let mut member = Member::of(tape, setup, |tape| hold.sample(tape));
    for cell in table.cell_days(tape)? {
        member.add_untraded(cell.name.key(), Called::long(cell.days));
    }
    Ok(member)
}

impl Draft for TableDraft {
    type Result = TableResult;

    fn head(&self) -> &Head {
        &self.head
    }

    fn lighten(&mut self) {}

    fn judged(self, standing: &Standing) -> (TableResult, Tables) {
        let Head { warnings, notes, data, scored, .. } = self.head;
        let (symbol, findings) = (standing.symbol.clone(), findings(&warnings));
        (
            TableResult { symbol, warnings: sentences(&warnings), findings, notes, data, scored, cells: self.cells },
            Tables::default(),
        )
    }
}
