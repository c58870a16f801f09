//! A table of returns by rule.

use super::wording;
use crate::{
    Result,
    report::{
        page::{
            Cell, Page, Section, Table,
            chart::{Axis, BLUE, Chart, GREY, INK, SKY, Shape},
            figures::{self, bp, fixed, p_value, percent},
        },
        render::{plain, sheets, terminal},
    },
    study::{
        result::{CellResult, Study, TableResult},
        settings::Format,
    },
    words::{count, grouped},
};

/// Each chart's file has a name of its own, and more would not be looked at.
const FILES: [[&str; 2]; 6] = [
    ["means", "path"],
    ["means-2", "path-2"],
    ["means-3", "path-3"],
    ["means-4", "path-4"],
    ["means-5", "path-5"],
    ["means-6", "path-6"],
];
const MOST_DRAWN: usize = 70;

fn cells(study: &Study<TableResult>) -> impl Iterator<Item = (&TableResult, &CellResult)> + Clone {
    study.results.iter().flat_map(|result| result.cells.iter().map(move |cell| (result, cell)))
}

fn table(study: &Study<TableResult>) -> Table {
    let has = [
        study.results.len() > 1,
        cells(study).any(|(_, cell)| cell.period.is_some()),
        true,
        cells(study).any(|(_, cell)| cell.column.is_some()),
    ];
    let row = |(result, cell): (&TableResult, &CellResult)| {
        let names = [Some(&result.symbol), cell.period.as_ref(), Some(&cell.row), cell.column.as_ref()];
        let names = names
            .into_iter()
            .zip(has)
            .filter(|(_, has)| *has)
            .map(|(name, _)| Cell::text(name.map_or("", String::as_str)));
        let returns = [cell.mean, cell.median, cell.deviation].map(|figure| Cell::value(figure, bp));
        names
            .chain([Cell::count(cell.days)])
            .chain(returns)
            .chain([
                Cell::value(cell.share_up, percent),
                Cell::value(cell.effect, bp),
                Cell::t(cell.t),
                Cell::p(cell.p),
                Cell::p(cell.p_adjusted),
            ])
            .collect()
    };
    let names =
        ["Symbol", "Period", "Row", "Column"].into_iter().zip(has).filter(|(_, has)| *has).map(|(name, _)| name);
    let figures = [
        &(figures::capitalised(study.bar.word()) + "s"),
        "Mean",
        "Median",
        "Deviation",
        "Up|the share that rose",
        "Effect|how much more it earned than what it is compared with, as the test weighs and clips returns",
        "t|the effect over its standard error",
        "p|for this cell alone",
        "Adjusted p|allowing for the other cells of its symbol and period",
    ];
    Table::new("Each cell", &names.chain(figures).collect::<Vec<_>>(), cells(study).map(row)).interactive()
}

fn head(study: &Study<TableResult>) -> Page {
    let (page, standing_out) =
        (Page::of(study), cells(study).filter(|(_, cell)| cell.p_adjusted.is_some_and(|p| p <= study.alpha())).count());
    let strongest = cells(study)
        .filter_map(|(result, cell)| Some((result, cell, cell.t?.abs())))
        .max_by(|a, b| a.2.total_cmp(&b.2))
        .map(|(result, cell, _)| {
            let names = [
                Some(&result.symbol).filter(|_| study.results.len() > 1),
                Some(&cell.row),
                cell.column.as_ref(),
                cell.period.as_ref(),
            ];
            format!(
                " The strongest is {}: an effect of {} a {} (adjusted p = {}).",
                names.into_iter().flatten().cloned().collect::<Vec<_>>().join(", "),
                bp(cell.effect),
                study.bar.word(),
                p_value(cell.p_adjusted)
            )
        });
    let (first, others) =
        (&study.results[0], study.results.len() > 1 || cells(study).any(|(_, cell)| cell.period.is_some()));
    let failed = study.failed.iter().map(|failure| format!("No result for {failure}"));
    Page {
        title: format!(
            "{}: returns by rule",
            if study.results.len() > 1 { count(study.results.len(), "symbol") } else { first.symbol.clone() }
        ),
        subtitle: if study.results.len() > 1 {
            String::new()
        } else {
            format!("{} scored, {}", count(first.scored.days, study.bar.word()), figures::span(first.scored))
        },
        headline: format!(
            "Cells that differ from {}, once {} allowed for: {} of {}.{}",
            wording::benchmark(study),
            if others { "the cells of their own symbol and period are" } else { "the table is" },
            grouped(standing_out),
            grouped(cells(study).count()),
            strongest.unwrap_or_default()
        ),
        warnings: page
            .warnings
            .iter()
            .cloned()
            .chain(failed)
            .chain(
                study
                    .results
                    .iter()
                    .flat_map(|result| result.warnings.iter().map(|warning| format!("{}: {warning}", result.symbol))),
            )
            .collect(),
        notes: others
            .then(|| "Each symbol and period is adjusted by itself; looking at several is a search too.".to_owned())
            .into_iter()
            .chain(first.notes.clone())
            .collect(),
        ..page
    }
}

pub fn summary(study: &Study<TableResult>) -> String {
    terminal::summary(&head(study), &[terminal::table(&table(study), &[], usize::MAX)])
}

pub fn printed(study: &Study<TableResult>, format: Format) -> Result<String> {
    Ok(match format {
        Format::Text => summary(study),
        Format::Csv | Format::Ibkr => String::from_utf8_lossy(&sheets::of_cells(study).csv()?).into_owned(),
        Format::Markdown => plain::markdown(&table(study)),
        Format::Latex => plain::latex(&table(study)),
    })
}

pub fn page(study: &Study<TableResult>) -> Page {
    let parts: Vec<_> = study
        .results
        .iter()
        .flat_map(|result| result.cells.chunk_by(|a, b| a.period == b.period).map(move |cells| (result, cells)))
        .collect();
    let drawn = parts.iter().zip(FILES).flat_map(|((result, cells), [means_file, path_file])| {
        let title = [Some(&result.symbol), cells[0].period.as_ref()]
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>()
            .join(", ");
        [means(means_file, &title, cells), path(path_file, &title, cells)].into_iter().flatten()
    });
    let lead = if parts.len() > FILES.len() {
        format!("The first {} of {} symbols and periods are drawn, each on its own scale.", FILES.len(), parts.len())
    } else {
        String::new()
    };
    Page {
        sections: vec![
            Section::new("Charts", lead, drawn.collect(), vec![]),
            Section::new("Table", "", vec![], vec![table(study)]),
        ],
        ..head(study)
    }
}

fn means(file: &'static str, title: &str, cells: &[CellResult]) -> Option<Chart> {
    let distinct = |name: fn(&CellResult) -> Option<&String>| {
        cells.iter().filter_map(name).fold(Vec::new(), |mut names: Vec<String>, name| {
            names.extend((!names.contains(name) && names.len() <= MOST_DRAWN).then(|| name.clone()));
            names
        })
    };
    let (rows, columns) = (distinct(|cell| Some(&cell.row)), distinct(|cell| cell.column.as_ref()));
    let place = |names: &[String], name: &String| Some(names.iter().position(|known| known == name)? as f64 + 1.0);
    let (title, large) = (format!("Mean return: {title}"), rows.len().max(columns.len()) > 20);
    let chart = if rows.len().max(columns.len()) > MOST_DRAWN {
        return None;
    } else if columns.is_empty() || rows.len() == 1 {
        let bars = cells.iter().zip(1..).filter_map(|(cell, x)| Some((f64::from(x), cell.mean? * 1e4))).collect();
        let intervals = cells
            .iter()
            .zip(1..)
            .filter_map(|(cell, x)| {
                Some([
                    f64::from(x),
                    cell.mean? * 1e4,
                    (cell.mean? - cell.margin?) * 1e4,
                    (cell.mean? + cell.margin?) * 1e4,
                ])
            })
            .collect();
        let x = Axis::named("", if columns.is_empty() { rows } else { columns });
        Chart::new(
            file,
            title,
            "Bars are means, and lines their 95% intervals, each for that bar alone.",
            x,
            Axis::of("Return (bp)"),
        )
        .with_signed_bars(bars)
        .with("", INK, Shape::Intervals(intervals))
    } else {
        let heat: Vec<_> = cells
            .iter()
            .filter_map(|cell| {
                Some(((place(&columns, cell.column.as_ref()?)?, place(&rows, &cell.row)?), cell.mean? * 1e4))
            })
            .collect();
        let limit = heat.iter().map(|cell| cell.1.abs()).fold(0.1, f64::max);
        Chart::new(
            file,
            title,
            "Blue cells rose on average and orange ones fell.",
            Axis::named("", columns),
            Axis::named("", rows).downwards(),
        )
        .with_heat(heat.into_iter(), limit, |mean| format!("{}bp", fixed(mean, 1)))
    };
    Some(Chart { large, ..chart })
}

fn path(file: &'static str, title: &str, cells: &[CellResult]) -> Option<Chart> {
    let path: Vec<_> = cells.iter().map(|cell| cell.path).collect::<Option<_>>()?;
    let line = |margins: f64| {
        path.iter().map(|&(offset, sum, margin)| (f64::from(offset), (sum + margins * margin) * 1e4)).collect()
    };
    let chart = Chart::new(
        file,
        format!("Cumulative path: {title}"),
        "The means added up from the first offset, with a 95% band that takes the days to be independent.",
        Axis::whole("Trading days from the event"),
        Axis::of("Return so far (bp)"),
    );
    Some(
        chart
            .with("", GREY, Shape::Level(0.0))
            .with("95% band", SKY, Shape::Dashes(line(1.0)))
            .with("", SKY, Shape::Dashes(line(-1.0)))
            .with("Mean", BLUE, Shape::Line(line(0.0))),
    )
}
