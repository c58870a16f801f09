//! A table's cells, with their columns.

use super::sheet::Sheet;
use crate::result::{CellResult, Pooled, PooledCell, Specification, Study, TableResult};

/// Those that the study has.
pub fn all(study: &Study<TableResult>) -> Vec<Sheet> {
    let mut sheets = vec![cells(study)];
    if let Some(Pooled::Table(table)) = &study.pooled {
        sheets.push(pooled(&table.cells));
    }
    if each_cell(study).any(|(_, cell)| !cell.specifications.is_empty()) {
        sheets.push(specifications(study));
    }
    sheets
}

fn each_cell(study: &Study<TableResult>) -> impl Iterator<Item = (&str, &CellResult)> {
    study.results.iter().flat_map(|result| result.cells.iter().map(|cell| (result.symbol.as_str(), cell)))
}

pub fn cells(study: &Study<TableResult>) -> Sheet {
    Sheet::of("cells", &each_cell(study).collect::<Vec<_>>())
        .with("symbol", |(symbol, _)| *symbol)
        .with("row", |(_, cell)| cell.row.as_str())
        .with("column", |(_, cell)| cell.column.as_deref())
        .with("period", |(_, cell)| cell.period.as_deref())
        .with("days", |(_, cell)| cell.days)
        .with("mean", |(_, cell)| cell.mean)
        .with("median", |(_, cell)| cell.median)
        .with("deviation", |(_, cell)| cell.deviation)
        .with("share_up", |(_, cell)| cell.share_up)
        .with("effect", |(_, cell)| cell.effect)
        .with("t", |(_, cell)| cell.t)
        .with("p", |(_, cell)| cell.p)
        .with("p_adjusted", |(_, cell)| cell.p_adjusted)
        .with("change", |(_, cell)| cell.change.map(|change| change.effect))
        .with("change_p", |(_, cell)| cell.change.map(|change| change.p))
        .with("effect_without_controls", |(_, cell)| cell.specifications.first().and_then(|first| first.effect))
        .done()
}

pub fn pooled(cells: &[PooledCell]) -> Sheet {
    Sheet::of("pooled", cells)
        .with("row", |cell| cell.row.as_str())
        .with("column", |cell| cell.column.as_deref())
        .with("period", |cell| cell.period.as_deref())
        .with("symbols", |cell| cell.symbols)
        .with("days", |cell| cell.days)
        .with("mean", |cell| cell.mean)
        .with("effect", |cell| cell.effect)
        .with("t", |cell| cell.t)
        .with("p", |cell| cell.p)
        .with("p_adjusted", |cell| cell.p_adjusted)
        .with("agreeing", |cell| cell.agreeing)
        .with("change", |cell| cell.change.map(|change| change.effect))
        .with("change_p", |cell| cell.change.map(|change| change.p))
        .with("path", |cell| cell.path.map(|point| point.1))
        .with("path_margin", |cell| cell.path.map(|point| point.2))
        .with("effect_low", |cell| cell.interval.map(|(low, _)| low))
        .with("effect_high", |cell| cell.interval.map(|(_, high)| high))
        .with("effect_without_controls", |cell| cell.without_controls.and_then(|test| test.effect))
        .with("p_without_controls", |cell| cell.without_controls.and_then(|test| test.p))
        .done()
}

/// A row for each figure of each term, and a column for each specification.
pub fn specifications(study: &Study<TableResult>) -> Sheet {
    struct Row<'a> {
        symbol: &'a str,
        cell: &'a CellResult,
        term: &'a str,
        figure: &'static str,
        values: Vec<Option<f64>>,
    }
    let mut rows = Vec::new();
    for (symbol, cell) in each_cell(study) {
        let mut add = |term, figure, value: &dyn Fn(&Specification) -> Option<f64>| {
            rows.push(Row { symbol, cell, term, figure, values: cell.specifications.iter().map(value).collect() });
        };
        add("effect", "coefficient", &|own| own.effect);
        add("effect", "error", &|own| own.error);
        add("effect", "t", &|own| own.t);
        add("effect", "p", &|own| own.p);
        for (place, control) in cell.specifications.last().iter().flat_map(|fullest| &fullest.controls).enumerate() {
            add(&control.name, "coefficient", &|own| own.controls.get(place)?.coefficient);
            add(&control.name, "error", &|own| own.controls.get(place)?.error);
        }
    }
    let mut sheet = Sheet::of("specifications", &rows)
        .with("symbol", |row| row.symbol)
        .with("row", |row| row.cell.row.as_str())
        .with("column", |row| row.cell.column.as_deref())
        .with("period", |row| row.cell.period.as_deref())
        .with("term", |row| row.term)
        .with("figure", |row| row.figure);
    for number in 0..rows.first().map_or(0, |row| row.values.len()) {
        sheet = sheet.with(&format!("({})", number + 1), |row| row.values.get(number).copied().flatten());
    }
    sheet.done()
}
