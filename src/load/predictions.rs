//! A table of actual values and models' predictions.

use super::{
    cells::{is_missing, is_number},
    layout::{decimal_mark, named_column},
    options::{Mark, ReadOptions},
    table::{Fingerprint, Input, NEVER_COMPUTED, Table, read_table},
};
use crate::{Error, Result, words::excerpt};
use std::ops::Range;

pub struct Predictions {
    table: Table,
    header: usize,
    decimal: Option<Mark>,
    pub source: Fingerprint,
}

impl Predictions {
    /// The header is the first row that has the column `actual`.
    pub fn read(input: &Input, options: &ReadOptions, actual: &str) -> Result<Self> {
        let (table, source) = read_table(input, options)?;
        let heads = |&row: &usize| {
            table.width(row) > 1 && table.cells(row).any(|name| name.to_lowercase() == actual.to_lowercase())
        };
        let header = if is_number(actual) { 0 } else { (0..table.len().min(200)).find(heads).unwrap_or(0) };
        if table.cells(header).all(is_number) {
            return Err(table.error_at(header, "these are numbers, not the names of columns. Add a header"));
        }
        if header + 1 == table.len() {
            return Err(table.error("there is a header but no rows. Check that the export finished"));
        }
        (header + 1..table.len()).try_for_each(|row| table.check_width(row, table.filled_width(header)))?;
        Ok(Self { table, header, decimal: options.decimal, source })
    }

    fn rows(&self) -> Range<usize> {
        self.header + 1..self.table.len()
    }

    fn column(&self, name: &str, flag: &str) -> Result<usize> {
        named_column(&self.table, &self.table.cells(self.header).collect::<Vec<_>>(), name, flag)
    }

    /// An error about the case at `index`, counted from the first row under the header.
    pub fn error_at(&self, index: usize, message: impl std::fmt::Display) -> Error {
        self.table.error_at(self.header + 1 + index, message)
    }

    /// A column of class labels.
    pub fn labels(&self, name: &str, flag: &str) -> Result<Vec<&str>> {
        let column = self.column(name, flag)?;
        let heading = self.table.cell(self.header, column);
        let label = |row| {
            let fault = match self.table.cell(row, column) {
                "" => "is empty. Fill in the label or delete the row",
                "NA" | "NaN" | "nan" | "null" | "NULL" | "<NA>" | "#N/A" => {
                    "is marked as missing. Fill in the label or delete the row; if that is a class, rename it"
                }
                cell if cell == heading && heading != name => {
                    "repeats the first row, which may be a case. Add a header"
                }
                cell => return Ok(cell),
            };
            Err(self.table.error_at(row, format!("`{}` {fault}", excerpt(heading))))
        };
        self.rows().map(label).collect()
    }

    pub fn numbers(&self, name: &str, flag: &str) -> Result<Vec<f64>> {
        let column = self.column(name, flag)?;
        let mark = self.decimal.map_or_else(|| decimal_mark(&self.table, self.rows(), &[column], false), Ok)?;
        let number = |row| {
            self.table.float(row, column, mark).filter(|number| number.abs() < 1e100).ok_or_else(|| {
                let cell = self.table.cell(row, column);
                let fault = if cell == NEVER_COMPUTED {
                    "a formula that was never computed"
                } else if is_missing(cell) {
                    "a missing value"
                } else {
                    "not a number below 1e100"
                };
                self.table.error_at(
                    row,
                    format!(
                        "`{}` in `{}` is {fault}. Correct the cell or delete the row",
                        excerpt(cell),
                        excerpt(name)
                    ),
                )
            })
        };
        self.rows().map(number).collect()
    }
}
