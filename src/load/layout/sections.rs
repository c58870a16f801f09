//! Files that hold several tables, one under another, as Ken French's do.

use crate::{
    Result,
    load::{options::ReadOptions, table::Table},
    warning::Warning,
    words::{excerpt, some_of},
};
use std::ops::Range;

const MAX_PREAMBLE: usize = 200;

struct Section {
    title: String,
    rows: Range<usize>,
}

/// Cuts the table down to the one that `--sheet` names, or the first. Returns the options to read that with.
pub fn choose_section(table: &mut Table, options: &ReadOptions) -> Result<ReadOptions> {
    let (sections, mut options) = (sections(table), options.clone());
    if sections.len() < 2 {
        return Ok(options);
    }
    let section = match &options.sheet {
        Some(wanted) => named(table, &sections, wanted)?,
        None => {
            table.warnings.push(Warning::SeveralTables { tables: sections.len(), first: excerpt(&sections[0].title) });
            &sections[0]
        }
    };
    table.keep_rows(section.rows.clone());
    let first_date = (0..table.len()).find(|&row| is_data(table, row)).map_or("", |row| table.cell(row, 0));
    if first_date.len() == 4 {
        options.date_format.get_or_insert_with(|| "%Y".into());
    }
    Ok(options)
}

pub fn has_sections(table: &Table) -> bool {
    sections(table).len() > 1
}

/// Whether the file starts as one of several tables does, with a title above its header.
pub fn may_have_sections(table: &Table) -> bool {
    sections(table).first().is_some_and(|section| !section.title.starts_with('#'))
}

fn is_data(table: &Table, row: usize) -> bool {
    let cell = table.cell(row, 0);
    cell.starts_with(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
}

/// A new table has a title and then the same header. A header with no title is where two files were joined.
fn sections(table: &Table) -> Vec<Section> {
    let first_data = (0..table.len().min(MAX_PREAMBLE)).find(|&row| is_data(table, row));
    let (Some(header @ 1..), Some(_)) = (first_data.and_then(|row| row.checked_sub(1)), table.separator) else {
        return vec![];
    };
    let is_title = |row: usize| !is_data(table, row) && !table.cell(row, 0).starts_with('#');
    let starts_table = |&row: &usize| {
        !is_data(table, row) && table.cells(row).eq(table.cells(header)) && (row == header || is_title(row - 1))
    };
    let mut sections: Vec<Section> = Vec::new();
    for row in (header..table.len()).filter(starts_table) {
        let start = (0..row).rfind(|&above| is_data(table, above)).map_or(0, |above| above + 1);
        if let Some(before) = sections.last_mut() {
            before.rows.end = start;
        }
        sections.push(Section { title: table.cell(row - 1, 0).to_owned(), rows: start..table.len() });
    }
    // Files that were joined whole repeat their title too.
    if sections.iter().all(|section| section.title == sections[0].title) {
        sections.truncate(1);
    }
    sections
}

fn named<'a>(table: &Table, sections: &'a [Section], wanted: &str) -> Result<&'a Section> {
    let fitting: Vec<_> =
        sections.iter().filter(|section| section.title.to_lowercase().contains(&wanted.to_lowercase())).collect();
    let numbered = wanted.parse::<usize>().ok().and_then(|number| sections.get(number.checked_sub(1)?));
    let only = if let [only] = fitting[..] { Some(only) } else { None };
    numbered.or(only).ok_or_else(|| {
        let titles = sections.iter().zip(1..).map(|(section, number)| format!("{number} {}", section.title));
        table.error(format!(
            "--sheet `{}` does not name exactly one table. Give its number: {}",
            excerpt(wanted),
            some_of(titles, 20)
        ))
    })
}
