//! Folders with a file for each day, as exchanges publish them.

use crate::load::{
    layout::Role,
    options::ReadOptions,
    table::{Batches, Input},
};

/// So many of a folder's first files are looked at, since a holiday's may be empty.
const SAMPLE_FILES: usize = 5;

/// The files, with each folder of days made one table.
pub fn join_daily_files(files: Vec<Input>, options: &ReadOptions) -> Vec<Input> {
    let mut joined = Vec::new();
    for folder in files.chunk_by(|a, b| a.folder().is_some() && a.folder() == b.folder()) {
        if folder.len() > 1 && are_days(folder, options) {
            joined.push(Input::joined(folder));
        } else {
            joined.extend_from_slice(folder);
        }
    }
    joined
}

fn are_days(files: &[Input], options: &ReadOptions) -> bool {
    let mut days = Vec::new();
    for file in files.iter().take(SAMPLE_FILES).filter(|file| file.on_disk().is_some_and(|path| path.is_file())) {
        match look(file, options) {
            Look::OneDay(date) if days.iter().all(|day| *day != date) => days.push(date),
            Look::Empty => {}
            _ => return false,
        }
    }
    days.len() > 1
}

enum Look {
    Empty,
    /// It has a column of symbols, and every row has this date.
    OneDay(String),
    Other,
}

fn look(file: &Input, options: &ReadOptions) -> Look {
    let table = match Batches::open(file, options, &|_| None) {
        Ok((table, _)) if table.len() > 1 => table,
        Err(error) if !error.is_about_emptiness() => return Look::Other,
        _ => return Look::Empty,
    };
    let column = |role: Role, flag: &Option<String>| {
        let rank =
            |name: &str| flag.as_ref().map_or(role.rank(name), |flag| flag.eq_ignore_ascii_case(name).then_some(0));
        table
            .cells(0)
            .enumerate()
            .filter_map(|(column, name)| Some((rank(name)?, column)))
            .min()
            .map(|(_, column)| column)
    };
    let symbols = column(Role::Symbol, &options.symbol_column).or(column(Role::Contract, &None));
    let (Some(dates), Some(_)) = (column(Role::Date, &options.date_column), symbols) else { return Look::Other };
    let mut dates = (1..table.len()).map(|row| table.cell(row, dates)).filter(|date| !date.is_empty());
    match dates.next() {
        Some(first) if dates.all(|date| date == first) => Look::OneDay(first.to_owned()),
        _ => Look::Other,
    }
}
