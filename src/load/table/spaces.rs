//! Columns that are set apart by spaces, or by spaces and tabs.

use super::grid::Grid;

const SAMPLE_LINES: usize = 200;

/// A row that ends in a number, with a space and no separator before one of its numbers.
fn is_spaced_row(line: &str) -> bool {
    // Four or six bare digits after a date may be a time of day, or its offset.
    let is_value = |cell: &str| {
        cell.parse::<f64>().is_ok()
            && (cell.contains('.') || ![4, 6].contains(&cell.trim_start_matches(['+', '-']).len()))
    };
    let is_dated =
        line.split_whitespace().take(2).any(|cell| cell.len() >= 4 && cell.starts_with(|c: char| c.is_ascii_digit()));
    let is_spaced = line.split('\t').any(|cell| cell.split_whitespace().skip(1).any(is_value));
    is_dated && is_spaced && !line.contains([',', ';', '|', '"'])
}

/// A few spaces among tabs are enough, since the tabs alone would then misplace those rows.
pub fn applies(text: &str, separator: u8) -> bool {
    match separator {
        b'\t' => text.lines().any(|line| line.contains("  ") && is_spaced_row(line)),
        _ => {
            let rows = text.lines().take(SAMPLE_LINES).filter(|line| line.contains(|c: char| c.is_ascii_digit()));
            rows.clone().filter(|line| is_spaced_row(line)).count() * 2 > rows.count()
        }
    }
}

pub fn rows(text: &str, lines_before: u32) -> Grid {
    let mut grid = Grid::default();
    let is_data = |line: &str| {
        line.split_whitespace().next_back().is_some_and(|last| last.parse::<f64>().is_ok())
            || line.trim_start().starts_with(|c: char| c.is_ascii_digit())
    };
    let mut lines = text.lines().zip(lines_before + 1..).filter(|(line, _)| !line.trim().is_empty()).peekable();
    while let Some((line, number)) = lines.next() {
        // The words of a title are not the names of columns.
        if is_data(line) || lines.peek().is_some_and(|(next, _)| is_data(next)) {
            grid.push_row(number, line.split_whitespace());
        } else {
            grid.push_row(number, [line].into_iter());
        }
    }
    grid
}
