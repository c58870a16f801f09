//! A table as Markdown or LaTeX, and orders as a calendar. Users' text stays text in each.

use crate::{
    report::page::{Cell, Table},
    study::result::OrderRow,
};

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

pub const CALENDAR_START: &str = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//fairodds//orders//EN\r\n";

/// An all-day event for each order, as RFC 5545 has it.
pub fn calendar(orders: &[OrderRow]) -> String {
    let mut text = String::from(CALENDAR_START);
    for order in orders {
        let (action, value) = (format!("{:?}", order.action), format!("{:.2}", order.value));
        let words = [&action, &value, &order.symbol, "at", &order.at, &order.condition]
            .into_iter()
            .filter(|word| !word.is_empty());
        let summary = crate::words::printable(&words.collect::<Vec<_>>().join(" "))
            .replace('\\', "\\\\")
            .replace(';', "\\;")
            .replace(',', "\\,");
        let (date, id) =
            (order.date.format("%Y%m%d"), blake3::hash(format!("{} {summary}", order.date).as_bytes()).to_string());
        text += &format!(
            "BEGIN:VEVENT\r\nUID:{}@fairodds\r\nDTSTAMP:{date}T000000Z\r\nDTSTART;VALUE=DATE:{date}\r\n{}END:VEVENT\r\n",
            &id[..32],
            folded(&format!("SUMMARY:{summary}"))
        );
    }
    text + "END:VCALENDAR\r\n"
}

/// No line may pass 75 bytes.
fn folded(mut line: &str) -> String {
    let mut parts = Vec::new();
    while !line.is_empty() {
        let (part, rest) = line.split_at(line.floor_char_boundary(74));
        parts.push(part);
        line = rest;
    }
    parts.join("\r\n ") + "\r\n"
}
