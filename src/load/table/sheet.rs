//! A worksheet's filled cells to a table. Only those are held, so one far-off cell costs nothing.

use super::{
    grid::Grid,
    rows::{Cells, Table},
};
use crate::{
    Result,
    warning::{Examples, Warning},
};
use std::collections::BTreeMap;

/// Stands in a cell whose formula has no saved result.
pub const NEVER_COMPUTED: &str = "#UNCOMPUTED";
/// So many empty columns part a table from whatever else is on its sheet.
const WIDE_GAP: u32 = 20;
const MAX_CELLS: usize = 200_000_000;

#[derive(Default)]
pub struct Sheet {
    /// Each cell's text, by its row and column from zero.
    pub cells: BTreeMap<(u32, u32), String>,
    pub has_numbers: bool,
    /// Some number is stored as text with a comma in it.
    pub has_commas: bool,
}

impl Sheet {
    /// The first and last of the run of columns that has the most cells.
    fn columns(&self) -> Option<(u32, u32)> {
        let mut counts: BTreeMap<u32, usize> = BTreeMap::new();
        self.cells.keys().for_each(|&(_, column)| *counts.entry(column).or_default() += 1);
        let counts: Vec<_> = counts.into_iter().collect();
        let runs = counts.chunk_by(|a, b| b.0 - a.0 <= WIDE_GAP);
        let fullest = runs.rev().max_by_key(|run| run.iter().map(|(_, cells)| cells).sum::<usize>())?;
        Some((fullest[0].0, fullest[fullest.len() - 1].0))
    }

    pub fn fill(&self, table: &mut Table, lines_before: u32) -> Result<()> {
        let Some((first, last)) = self.columns() else { return Ok(()) };
        let (inside, strays): (Vec<_>, Vec<_>) =
            self.cells.iter().partition(|((_, column), _)| (first..=last).contains(column));
        let strays = strays.iter().map(|((row, column), _)| format!("row {} of column {}", row + 1, column + 1));
        table.warnings.extend(Examples::of(strays, 3).map(Warning::StrayCells));
        table.typed_numbers = self.has_numbers && !self.has_commas;
        let (rows, width) = (inside.chunk_by(|a, b| a.0.0 == b.0.0), (last - first + 1) as usize);
        if rows.clone().count() * width > MAX_CELLS {
            return Err(table.error("the sheet spans more than the limit of 200 million cells. Delete the stray ones"));
        }
        let mut grid = Grid::default();
        for filled in rows {
            let mut row = vec![""; width];
            filled.iter().for_each(|((_, column), text)| row[(column - first) as usize] = text);
            grid.push_row(lines_before + filled[0].0.0 + 1, row.into_iter());
        }
        table.cells = Cells::Text(grid);
        Ok(())
    }
}
