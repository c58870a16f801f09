//! A table of returns by rule.

use super::{
    cell_tables::{self, STARS, Units, cells, pooled_cells},
    controls, table_charts, wording,
};
use crate::{
    Result,
    report::{
        page::{
            Page, Section, Table,
            figures::{self, p_value},
        },
        render::{plain, table_sheets, terminal},
    },
    study::{
        result::{Study, TableResult},
        settings::{Format, keys},
    },
    words::{count, grouped},
};

/// What the headline needs of a cell.
struct Finding<'a> {
    names: [Option<&'a String>; 4],
    effect: Option<f64>,
    t: Option<f64>,
    p_adjusted: Option<f64>,
}

fn findings(study: &Study<TableResult>) -> Vec<Finding<'_>> {
    let mut findings = Vec::new();
    for cell in pooled_cells(study) {
        let names = [None, Some(&cell.row), cell.column.as_ref(), cell.period.as_ref()];
        findings.push(Finding { names, effect: cell.effect, t: cell.t, p_adjusted: cell.p_adjusted });
    }
    if findings.is_empty() {
        for (result, cell) in cells(study) {
            let names = [
                (study.results.len() > 1).then_some(&result.symbol),
                Some(&cell.row),
                cell.column.as_ref(),
                cell.period.as_ref(),
            ];
            findings.push(Finding { names, effect: cell.effect, t: cell.t, p_adjusted: cell.p_adjusted });
        }
    }
    findings
}

fn headline(study: &Study<TableResult>) -> String {
    let findings = findings(study);
    let standing_out = findings.iter().filter(|cell| cell.p_adjusted.is_some_and(|p| p <= study.alpha())).count();
    let mut text = format!(
        "{} of {} {} out from {}{}, allowing for how many were tried.",
        if standing_out == 0 { "None".into() } else { grouped(standing_out) },
        count(findings.len(), "cell"),
        if standing_out > 1 { "stand" } else { "stands" },
        wording::benchmark(study),
        if pooled_cells(study).is_empty() { "" } else { " across the list" },
    );
    let strength = |cell: &&Finding| cell.t.map_or(-1.0, f64::abs);
    if let Some(strongest @ Finding { t: Some(_), .. }) =
        findings.iter().max_by(|a, b| strength(a).total_cmp(&strength(b)))
    {
        text += &format!(
            " The strongest is {}: an effect of {} a {} (adjusted p = {}).",
            strongest.names.into_iter().flatten().cloned().collect::<Vec<_>>().join(", "),
            (Units::of(study).effect)(strongest.effect),
            study.bar.word(),
            p_value(strongest.p_adjusted)
        );
    }
    text
}

fn head(study: &Study<TableResult>) -> Page {
    let (mut page, first, is_list) = (Page::of(study), &study.results[0], study.results.len() > 1);
    let name = if is_list { count(study.results.len(), "symbol") } else { first.symbol.clone() };
    let units = Units::of(study);
    page.title = format!("{name}: {} by rule", if units.are_returns() { "returns" } else { units.name });
    if !is_list {
        page.subtitle =
            format!("{} scored, {}", count(first.scored.days, study.bar.word()), figures::span(first.scored));
    }
    page.headline = headline(study);
    page.warnings.extend(study.failed.iter().map(|failure| format!("No result for {failure}")));
    for result in &study.results {
        page.warnings.extend(result.warnings.iter().map(|warning| format!("{}: {warning}", result.symbol)));
    }
    if is_list || cells(study).any(|(_, cell)| cell.period.is_some()) {
        page.notes.push("Each symbol and period is adjusted by itself; looking at several is a search too.".into());
    }
    if controls::are_given(study) {
        page.notes.push(STARS.into());
    }
    page.notes.extend(first.notes.clone());
    page
}

fn is_asked_to_pool(study: &Study<TableResult>) -> bool {
    study.setting(&keys::POOL) == true
}

/// The one table that answers what was asked.
fn main_table(study: &Study<TableResult>) -> Table {
    if is_asked_to_pool(study) {
        cell_tables::of_the_list(study)
    } else if controls::are_given(study) {
        cell_tables::by_specification(study)
    } else {
        cell_tables::of_each_symbol(study)
    }
}

pub fn summary(study: &Study<TableResult>) -> String {
    let table = if pooled_cells(study).is_empty() { main_table(study) } else { cell_tables::of_the_list(study) };
    terminal::summary(&head(study), &[terminal::table(&table, &[], usize::MAX)])
}

pub fn printed(study: &Study<TableResult>, format: Format) -> Result<String> {
    Ok(match format {
        Format::Text => summary(study),
        Format::Markdown => plain::markdown(&main_table(study)),
        Format::Latex => plain::latex(&main_table(study)),
        Format::Csv | Format::Ibkr => {
            let sheet = if is_asked_to_pool(study) {
                table_sheets::pooled(pooled_cells(study))
            } else if controls::are_given(study) {
                table_sheets::specifications(study)
            } else {
                table_sheets::cells(study)
            };
            String::from_utf8_lossy(&sheet.csv()?).into_owned()
        }
    })
}

pub fn page(study: &Study<TableResult>) -> Page {
    let (charts, lead) = table_charts::charts(study);
    let tables =
        vec![cell_tables::of_the_list(study), cell_tables::by_specification(study), cell_tables::of_each_symbol(study)];
    Page {
        sections: vec![Section::new("Charts", lead, charts, vec![]), Section::new("Tables", "", vec![], tables)],
        ..head(study)
    }
}
