//! All of a file's rows as typed columns, gathered a table at a time.

use super::{
    groups::{Group, Named},
    head::{Head, used_columns},
    numbers,
    rows::{Stamps, add_to_runs},
};
use crate::{
    Error, Result,
    load::{
        cells::{Stamp, is_number},
        layout::Layout,
        memory::check_free,
        options::Action,
    },
    market::Packed,
};

/// More undated rows in a run than this are no footer.
const LONGEST_FOOTER: usize = 10_000;

/// The lines that gave no row.
#[derive(Default)]
pub struct Skipped {
    /// Comments, totals, notes and repeated headers.
    pub asides: Vec<u32>,
    pub footer: Vec<u32>,
    /// Those of the footer that have a number where a price would be.
    pub numbered_footer: Vec<u32>,
    /// How many `--where` left out.
    pub filtered: usize,
}

/// A row without a date. It is part of the footer if no dated row follows.
struct Undated {
    line: u32,
    has_number: bool,
    /// Its symbol and what is wrong with it, unless it is an aside.
    fault: Option<(String, Error)>,
}

#[derive(Default)]
pub struct Collected {
    pub stamps: Stamps,
    /// For each of the file's columns, its numbers if it is used.
    pub numbers: Vec<Vec<Packed>>,
    /// The number of each row's contract, and the names that those stand for.
    pub contracts: Vec<u32>,
    pub contract_names: Named<String>,
    pub groups: Named<Group>,
    pub skipped: Skipped,
    used: Vec<usize>,
    undated: Vec<Undated>,
}

impl Collected {
    pub fn new(head: &Head, expected_rows: usize) -> Self {
        let (layout, used) = (&head.layout, used_columns(&head.plan));
        let mut collected = Self { numbers: vec![vec![]; layout.names.len()], used, ..Self::default() };
        collected.skipped.asides.extend(layout.notes().map(|row| layout.table.line(row)));
        if head.plan.symbols.is_none() {
            collected.groups.add(b"", "", Group::default);
        }
        // The guess may be far out, so room that is refused now is asked for again as it is needed.
        let _ = collected.reserve(expected_rows + expected_rows / 8);
        collected
    }

    fn reserve(&mut self, rows: usize) -> Result<()> {
        let Stamps { lines, dates, .. } = &mut self.stamps;
        if lines.capacity() - lines.len() >= rows {
            return Ok(());
        }
        let more = rows.max(lines.len() / 2);
        // Times, offsets and the symbols' runs may take four words besides.
        check_free(
            (lines.len() + more) * (self.used.len() + 4) * size_of::<Packed>()
                - lines.len() * self.used.len() * size_of::<Packed>(),
        )?;
        lines.reserve_exact(more);
        dates.reserve_exact(more);
        self.used.iter().for_each(|&column| self.numbers[column].reserve_exact(more));
        Ok(())
    }

    /// Adds the rows of a table that has this `layout`.
    pub fn add(&mut self, head: &Head, layout: &Layout) -> Result<()> {
        let table = layout.table;
        self.reserve(table.len() - layout.rows.start).map_err(|cause| cause.at(&table.origin.name))?;
        let (mut rows, mut owners) = (Vec::with_capacity(table.len()), Vec::with_capacity(table.len()));
        for row in layout.rows.start..table.len() {
            let stamp = match layout.usual_stamp(row) {
                Some(stamp) => Some(stamp),
                None => self.unusual_stamp(head, layout, row)?,
            };
            let Some(stamp) = stamp else { continue };
            if !self.undated.is_empty() {
                self.end_undated(head, layout)?;
            }
            if !head.plan.filters.is_empty() && !is_wanted(head, layout, row) {
                self.skipped.filtered += 1;
                continue;
            }
            let owner = self.group(head, layout, row)?;
            if table.width(row) != layout.names.len() && !self.is_whole(head, layout, row, owner, stamp) {
                continue;
            }
            if head.plan.contracts.is_some() {
                self.add_contract(head, layout, row);
            }
            add_to_runs(&mut self.groups.all[owner].runs, self.stamps.lines.len() as u32);
            self.stamps.push(table.line(row), stamp);
            rows.push(row as u32);
            owners.push(owner);
        }
        for place in 0..self.used.len() {
            self.add_numbers(head, layout, &rows, &owners, self.used[place]);
        }
        Ok(())
    }

    /// Whether the rest of the file need not be read, since its one symbol has a fault.
    pub fn has_failed(&self, head: &Head) -> bool {
        head.plan.symbols.is_none()
            && self.groups.all[0].faults.iter().any(|fault| fault.column.is_none() || head.plan.parts.len() == 1)
    }

    /// What is left undated at the end is the footer.
    pub fn finish(&mut self) {
        for Undated { line, has_number, .. } in self.undated.drain(..) {
            self.skipped.footer.push(line);
            self.skipped.numbered_footer.extend(has_number.then_some(line));
        }
    }

    #[inline(never)]
    fn unusual_stamp(&mut self, head: &Head, layout: &Layout, row: usize) -> Result<Option<Stamp>> {
        let (table, stamp) = (layout.table, layout.stamp(row));
        if let Ok(Some(_)) = stamp {
            return stamp;
        }
        let is_left_out = !head.plan.filters.is_empty() && !is_wanted(head, layout, row) && table.filled_width(row) > 1;
        let fault = if is_left_out { None } else { stamp.err().map(|error| (symbol(head, layout, row), error)) };
        let has_number = head.plan.parts.iter().any(|part| is_number(table.cell(row, part.columns.close)));
        self.undated.push(Undated { line: table.line(row), has_number, fault });
        if !layout.is_footer(row) || self.undated.len() > LONGEST_FOOTER {
            self.end_undated(head, layout)?;
        }
        Ok(None)
    }

    /// More of the table follows the undated rows, so they are no footer.
    #[inline(never)]
    fn end_undated(&mut self, head: &Head, layout: &Layout) -> Result<()> {
        for Undated { line, fault, .. } in std::mem::take(&mut self.undated) {
            match fault {
                Some((symbol, error)) => {
                    let group = self.group_named(head, layout, symbol.as_bytes(), &symbol, line)?;
                    self.groups.all[group].add_fault(line, None, error);
                }
                None => self.skipped.asides.push(line),
            }
        }
        Ok(())
    }

    /// The number of the row's symbol.
    #[inline]
    fn group(&mut self, head: &Head, layout: &Layout, row: usize) -> Result<usize> {
        let Some(column) = head.plan.symbols else { return Ok(0) };
        let written = layout.table.bytes(row, column);
        if head.plan.issues.is_none()
            && let Some(group) = self.groups.find(written)
        {
            return Ok(group);
        }
        let name = symbol(head, layout, row);
        self.group_named(head, layout, written, &name, layout.table.line(row))
    }

    fn group_named(&mut self, head: &Head, layout: &Layout, written: &[u8], name: &str, line: u32) -> Result<usize> {
        match head.plan.symbols {
            Some(column) if name.is_empty() => {
                let fault = format!("`{}` is empty. Fill in the symbol or delete the row", layout.label(column));
                Err(layout.table.origin.error_on_line(line, fault))
            }
            _ => Ok(self.groups.add(written, name, || Group { name: name.to_owned(), ..Group::default() })),
        }
    }

    fn add_contract(&mut self, head: &Head, layout: &Layout, row: usize) {
        let Some(contracts) = &head.plan.contracts else { return };
        let written = layout.table.bytes(row, contracts.column);
        let number = self.contract_names.find(written).unwrap_or_else(|| {
            let cell = layout.table.cell(row, contracts.column);
            let expiry = contracts.expiries.as_ref().and_then(|spelling| spelling.parse(cell));
            let name =
                expiry.map_or_else(|| cell.trim_end_matches(".0").to_owned(), |stamp| stamp.local.date().to_string());
            self.contract_names.add(written, &name, || name.clone())
        });
        self.contracts.push(number as u32);
    }

    /// Whether a row with too few cells or too many can be read all the same.
    #[inline(never)]
    fn is_whole(&mut self, head: &Head, layout: &Layout, row: usize, owner: usize, stamp: Stamp) -> bool {
        let (table, group) = (layout.table, &mut self.groups.all[owner]);
        let Err(error) = table.check_width(row, layout.names.len()) else { return true };
        if table.filled_width(row) <= 1 || lacks_only_unused_cells(head, layout, row) {
            return true;
        }
        match action_in(head, layout, row, stamp) {
            Some(action) => group.actions.push(action),
            None => group.add_fault(table.line(row), None, error),
        }
        false
    }

    fn add_numbers(&mut self, head: &Head, layout: &Layout, rows: &[u32], owners: &[usize], column: usize) {
        let (table, numbers) = (layout.table, &mut self.numbers[column]);
        let first = numbers.len();
        table.read_numbers(rows, column, head.mark, numbers);
        if !Packed::is_any_none(&numbers[first..]) {
            return;
        }
        let is_the_close = matches!(&head.plan.parts[..], [only] if only.columns.close == column);
        for (place, number) in numbers[first..].iter_mut().enumerate().filter(|(_, number)| number.is_none()) {
            let (row, group) = (rows[place] as usize, &mut self.groups.all[owners[place]]);
            if group.has_fault(Some(column)) {
                continue;
            }
            let action = || action_in(head, layout, row, self.stamps.get(first + place));
            match numbers::unusual(head, table, row, column) {
                Ok(read) => *number = read,
                Err(error) if action().is_none() => group.add_fault(table.line(row), Some(column), error),
                Err(_) => {}
            }
            if is_the_close && number.is_none() {
                group.actions.extend(action());
            }
        }
    }
}

fn symbol(head: &Head, layout: &Layout, row: usize) -> String {
    let Some(column) = head.plan.symbols else { return String::new() };
    // Spreadsheets keep a code's leading zeros with an apostrophe.
    let symbol = layout.table.cell(row, column).trim_start_matches('\'');
    match head.plan.issues {
        Some(issue) if !symbol.is_empty() => format!("{symbol}-{}", layout.table.cell(row, issue)),
        _ => symbol.to_owned(),
    }
}

fn is_wanted(head: &Head, layout: &Layout, row: usize) -> bool {
    let mut filters = head.plan.filters.iter();
    filters
        .all(|(&column, values)| values.iter().any(|value| value.eq_ignore_ascii_case(layout.table.cell(row, column))))
}

fn action_in(head: &Head, layout: &Layout, row: usize, stamp: Stamp) -> Option<Action> {
    let mut texts = (0..layout.table.width(row)).filter(|&column| layout.table.typed(row, column).is_none());
    texts.find_map(|column| Action::parse(layout.table.cell(row, column), stamp.local.date(), head.mark))
}

/// Some vendors end a row early where they have no volume. If instead a price were lost or cut
/// short, the open and close would hardly lie between the low and the high.
fn lacks_only_unused_cells(head: &Head, layout: &Layout, row: usize) -> bool {
    let table = layout.table;
    let price = |column: Option<usize>| head.mark.parse(table.cell(row, column?));
    table.width(row) < layout.names.len()
        && head.plan.parts.iter().map(|part| &part.columns).all(|columns| {
            let is_a_bar = || {
                let range = price(columns.low)?..=price(columns.high)?;
                Some(range.contains(&price(columns.open)?) && range.contains(&price(Some(columns.close))?))
            };
            let is_there = |column| column < table.width(row) || Some(column) == columns.volume;
            columns.fields().all(|(_, column)| is_there(column)) && is_a_bar() == Some(true)
        })
}
