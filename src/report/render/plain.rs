//! A table as Markdown or LaTeX. Users' text stays text in each.

use crate::report::page::{Cell, Table};

pub fn markdown(table: &Table) -> String {
    let escaped = |cell: &Cell| {
        cell.text
            .chars()
            .flat_map(|c| "\\`*_[]<>|&~$".contains(c).then_some('\\').into_iter().chain([c]))
            .collect::<String>()
    };
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rules = table.columns.iter().map(|column| if column.numeric { "---:" } else { "---" }.to_owned()).collect();
    let rows = table.rows.iter().map(|row| line(row.iter().map(escaped).collect()));
    [line(table.columns.iter().map(escaped).collect()), line(rules)].into_iter().chain(rows).collect()
}

/// A `tabular` that needs no package.
pub fn latex(table: &Table) -> String {
    let escaped = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' | '>' | '|' => format!("${c}$"),
        '[' | '*' => format!("{{{c}}}"),
        // pdfLaTeX stops at a character that it has no glyph for.
        c if c.is_ascii() || c.is_alphabetic() && ('À'..='ÿ').contains(&c) && !"ÐðÞþ".contains(c) => c.into(),
        c => format!("U+{:04X}", u32::from(c)),
    };
    let line = |row: &Vec<Cell>| {
        row.iter().map(|cell| cell.text.chars().map(escaped).collect::<String>()).collect::<Vec<_>>().join(" & ")
            + " \\\\\n"
    };
    let sides: String = table.columns.iter().map(|column| if column.numeric { 'r' } else { 'l' }).collect();
    format!(
        "\\begin{{tabular}}{{{sides}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n",
        line(&table.columns),
        table.rows.iter().map(line).collect::<String>()
    )
}
