//! `table`: the returns of each rule in a family, or of each pair from two.

use super::{
    evidence::{Judging, Standing, check_splits, periods_of, returns_sample, span},
    result::{CellResult, ListSummary, Study, TableResult, Tables, findings, sentences},
    settings::{Format, Settings, keys},
    subject::{Draft, Head, Maker, Subject, Task, event_warnings},
};
use crate::{
    Result,
    bits::Bits,
    engine::Tape,
    load::Fingerprint,
    rule::{Family, Rule},
    scan::{flip_fortnights, resample},
    score::{
        blocks::Blocks,
        pooled::Fortnights,
        significance::{Signal, quantile_95},
        stats,
    },
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

const MAX_CELLS: usize = 20_000;
const NAMED: [(&str, &str); 4] =
    [("weekday", "{mon..sun}"), ("month", "{jan..dec}"), ("dom", "dom={1..31}"), ("tdom", "tdom={1..31}")];

#[derive(Clone, Serialize, Deserialize)]
pub struct Tabulation {
    rows: Vec<Rule>,
    /// Empty for a one-way table.
    columns: Vec<Rule>,
    slots: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct TableDraft {
    head: Head,
    cells: Vec<CellResult>,
}

fn family(settings: &Settings, key: &keys::Text) -> Result<Vec<Rule>> {
    let Some(text) = settings.get(key)? else { return Ok(vec![]) };
    let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    let rules = Family::parse(named.map_or(&text, |named| named.1))
        .and_then(|family| family.rules().take(MAX_CELLS + 1).collect());
    rules.map_err(|cause| cause.at(format!("--{}", key.name)))
}

impl Task for Tabulation {
    type Draft = TableDraft;
    type Totals = ();

    fn new(settings: &Settings, _own: Option<&str>, _sources: &mut Vec<Fingerprint>) -> Result<Self> {
        let (mut rows, columns, slots) =
            (family(settings, &keys::ROWS)?, family(settings, &keys::COLUMNS)?, settings.get(&keys::SLOTS)?);
        if settings.get(&keys::FORMAT)? == Format::Ibkr {
            return Err(bad_usage!("--format ibkr is for `orders`. Give text, csv, markdown or latex"));
        } else if rows.is_empty() && slots.is_none() {
            return Err(bad_usage!(
                "say what the rows are: --rows weekday, month, dom, tdom, or a family such as 'holiday@{{-3..3}}'"
            ));
        } else if slots.is_some() && !columns.is_empty() {
            return Err(bad_usage!("--slots makes the columns, so it cannot be used with --columns. Keep one"));
        } else if rows.len() * columns.len().max(1) > MAX_CELLS {
            return Err(bad_usage!(
                "that is more than the limit of 20,000 cells. Narrow the families, or use `fairodds scan`"
            ));
        }
        rows.extend(rows.is_empty().then_some(Rule::Always));
        Ok(Self { rows, columns, slots })
    }

    fn rules(&self) -> Result<Vec<Rule>> {
        Ok([&self.rows[..], &self.columns].concat())
    }

    fn evaluate(&self, subject: &Subject, _maker: Option<&dyn Maker>) -> Result<TableDraft> {
        let cells = match self.slots {
            Some(length) => subject.with_slots(length, |holds| self.cells(subject, holds))?,
            None => self.cells(subject, std::slice::from_ref(subject))?,
        };
        if cells.is_empty() {
            return Err(bad_data!("no row matches a day that is scored. Check the family with `fairodds dates`"));
        }
        let mut head = subject.head(());
        head.warnings.extend(event_warnings(subject.tape, self.rows.iter().chain(&self.columns)));
        head.notes.extend(subject.scored.sight_note(self.rows.iter().chain(&self.columns)));
        head.notes.push(subject.scored.schedule_note());
        Ok(TableDraft { head, cells })
    }

    fn gather(_: &mut (), _: &mut TableDraft) -> Result<()> {
        Ok(())
    }

    fn summarise(&self, _: (), _: &mut Study<TableResult>, _: Judging) -> Result<ListSummary> {
        Ok(ListSummary::default())
    }
}

impl Tabulation {
    fn cells(&self, subject: &Subject, holds: &[Subject]) -> Result<Vec<CellResult>> {
        let (dates, mut cells) = (subject.tape.dates(), Vec::new());
        check_splits(&dates, &subject.setup.splits)?;
        let periods = periods_of(&dates, &subject.setup.splits);
        if periods.is_empty() {
            return self.of_period(holds, NaiveDate::MIN, NaiveDate::MAX);
        }
        for days in periods {
            let span = span(&subject.tape.slice(days));
            let period = Some(format!("{}..{}", span.first, span.last));
            cells.extend(
                self.of_period(holds, span.first, span.last)?
                    .into_iter()
                    .map(|cell| CellResult { period: period.clone(), ..cell }),
            );
        }
        Ok(cells)
    }

    fn of_period(&self, holds: &[Subject], first: NaiveDate, last: NaiveDate) -> Result<Vec<CellResult>> {
        let (mut cells, mut by_fortnight, Subject { setup, progress, .. }) = (Vec::new(), Vec::new(), &holds[0]);
        for hold in holds {
            let Some(tape) = hold.tape.only(|_, found| (first..=last).contains(&found.date)) else { continue };
            let (named, sample) = (self.named_days(&tape, hold.is_slot)?, returns_sample(&tape, &setup.tests));
            let signals: Vec<_> = named.iter().map(|(.., days)| Signal::long(days)).collect();
            let (test, returns) = (resample(&sample, &signals, setup.tests.shuffles, progress)?, tape.returns());
            for (at, (row, column, days)) in named.iter().enumerate() {
                let (contrast, cell) =
                    (test.contrasts[at], described(row, column.clone(), days.ones().map(|day| returns[day]).collect()));
                let if_tested = |figure: f64| contrast.effect().map(|_| figure);
                cells.push(CellResult {
                    effect: contrast.effect(),
                    t: if_tested(contrast.t),
                    p: if_tested(test.p[at]),
                    p_adjusted: if_tested(test.p_adjusted[at]),
                    ..cell
                });
            }
            let sample = sample.in_blocks(Blocks::fortnights(&tape.dates()));
            if hold.is_slot {
                by_fortnight.extend(signals.iter().map(|&signal| (Fortnights::new(&sample, signal, 1.0), sample.skew)));
            }
        }
        let by_fortnight: Vec<_> = by_fortnight.iter().map(|(sums, skew)| (sums, *skew)).collect();
        let together = flip_fortnights(&by_fortnight, setup.tests.shuffles, progress)?;
        cells.iter_mut().zip(together.p_adjusted).for_each(|(cell, p)| cell.p_adjusted = cell.p.map(|own| own.max(p)));
        add_path(&mut cells);
        Ok(cells)
    }

    /// Each cell that has a day, with its row and column.
    fn named_days(&self, tape: &Tape, is_slot: bool) -> Result<Vec<(&Rule, Option<String>, Bits)>> {
        let (mut matcher, mut cells) = (tape.moves.matcher(), Vec::new());
        let mut columns = self
            .columns
            .iter()
            .map(|rule| Ok((Some(rule.to_string()), tape.select(&matcher.days(rule)?))))
            .collect::<Result<Vec<_>>>()?;
        columns.extend(
            columns
                .is_empty()
                .then(|| (is_slot.then(|| tape.moves.hold.to_string()), Bits::empty(tape.len()).complement())),
        );
        for row in &self.rows {
            let days = tape.select(&matcher.days(row)?);
            cells.extend(
                columns
                    .iter()
                    .map(|(name, own)| (row, name.clone(), days.clone().and(own)))
                    .filter(|(.., days)| days.count() > 0),
            );
        }
        Ok(cells)
    }
}

fn described(row: &Rule, column: Option<String>, mut returns: Vec<f64>) -> CellResult {
    let (days, mean, deviation) = (returns.len(), stats::mean(&returns), stats::deviation(&returns));
    returns.sort_by(f64::total_cmp);
    let offset = match row {
        Rule::Offset(_, spans) if spans.len() == 1 && spans[0].0 == spans[0].1 && column.is_none() => Some(spans[0].0),
        _ => None,
    };
    let margin = deviation.and_then(|deviation| Some(quantile_95(days - 1)? * deviation / (days as f64).sqrt()));
    CellResult {
        row: row.to_string(),
        column,
        period: None,
        days,
        mean,
        median: stats::mean(&returns[(days - 1) / 2..=days / 2]),
        deviation,
        share_up: stats::ratio(returns.iter().filter(|&&change| change > 0.0).count() as f64, days as f64),
        effect: None,
        t: None,
        p: None,
        p_adjusted: None,
        margin,
        path: offset.zip(mean).zip(margin).map(|((offset, mean), margin)| (offset, mean, margin)),
    }
}

/// Adds up rows that are rising offsets, taking their days to be independent. Other rows have no path.
fn add_path(cells: &mut [CellResult]) {
    let offsets: Option<Vec<i32>> = cells.iter().map(|cell| Some(cell.path?.0)).collect();
    let (is_path, mut sum, mut squares) =
        (offsets.is_some_and(|offsets| offsets.len() > 1 && offsets.is_sorted_by(|a, b| a < b)), 0.0, 0.0);
    for cell in cells {
        cell.path = cell.path.filter(|_| is_path).map(|(offset, mean, margin)| {
            (sum, squares) = (sum + mean, squares + margin * margin);
            (offset, sum, f64::sqrt(squares))
        });
    }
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
