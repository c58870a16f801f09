//! A workbook's cells, as its user sees them.

use super::{
    archive::Zip,
    rows::Table,
    sheet::{NEVER_COMPUTED, Sheet},
};
use crate::{Result, load::options::ReadOptions, words};
use calamine::{Data, DataType, Dimensions, Reader, SheetVisible, Sheets, Xlsx};
use rust_decimal::Decimal;
use std::{io::Cursor, sync::Mutex};

type Read<T> = std::result::Result<T, calamine::Error>;
type Source<'a> = Cursor<&'a [u8]>;

/// The older formats come as a full grid, which a far-off cell makes huge. So only one is open at a time.
static ONE_GRID: Mutex<()> = Mutex::new(());

pub fn fill(table: &mut Table, bytes: &[u8], options: &ReadOptions, lines_before: u32) -> Result<()> {
    let name = table.origin.name.clone();
    let unreadable = |cause| bad_data!("{name}: not a readable workbook ({cause}). Save it again, as xlsx or CSV");
    let xlsx = Xlsx::new(Cursor::new(bytes)).ok();
    let _turn = xlsx.is_none().then(|| ONE_GRID.lock());
    let other = || calamine::open_workbook_auto_from_rs(Cursor::new(bytes));
    let mut workbook = xlsx.map(Sheets::Xlsx).map_or_else(other, Ok).map_err(unreadable)?;
    if matches!(workbook, Sheets::Ods(_)) && options.returns == Some(Decimal::new(1, 2)) && has_percent_cells(bytes) {
        return Err(table.error(
            "it has cells formatted as percentages, which this format stores as fractions. Give --returns fraction",
        ));
    }
    table.counts_from_1904 = match &workbook {
        Sheets::Xlsx(workbook) => workbook.has_1904_epoch(),
        Sheets::Xls(workbook) => workbook.has_1904_epoch(),
        _ => false,
    };
    let mut filled = Vec::new();
    for name in candidates(&workbook, options.sheet.as_deref()) {
        filled.extend(Some(read(&mut workbook, &name).map_err(unreadable)?).filter(|sheet| !sheet.cells.is_empty()));
    }
    match &filled[..] {
        [sheet] => sheet.fill(table, lines_before),
        [] if options.sheet.is_none() && workbook.sheet_names().len() < 2 => Ok(()),
        _ => Err(table.error(format!(
            "choose a sheet that has data with --sheet: {}",
            words::some_of(workbook.sheet_names(), 20)
        ))),
    }
}

fn has_percent_cells(ods: &[u8]) -> bool {
    let content = Zip::open(Cursor::new(ods)).and_then(|mut zip| zip.read("content.xml")).unwrap_or_default();
    memchr::memmem::find(&content, b"value-type=\"percentage\"").is_some()
}

/// The sheet that was asked for, or else all that are not hidden.
fn candidates(workbook: &Sheets<Source>, wanted: Option<&str>) -> Vec<String> {
    let all = workbook.sheets_metadata();
    let Some(wanted) = wanted else {
        return all
            .iter()
            .filter(|sheet| sheet.visible == SheetVisible::Visible)
            .map(|sheet| sheet.name.clone())
            .collect();
    };
    let numbered = || all.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    all.iter()
        .find(|sheet| sheet.name.eq_ignore_ascii_case(wanted))
        .or_else(numbered)
        .map(|sheet| sheet.name.clone())
        .into_iter()
        .collect()
}

fn read(workbook: &mut Sheets<Source>, name: &str) -> Read<Sheet> {
    if let Sheets::Xlsx(workbook) = workbook {
        return read_xlsx(workbook, name);
    }
    let (range, mut sheet) = (workbook.worksheet_range(name)?, Sheet::default());
    let (top, left) = range.start().unwrap_or_default();
    range
        .used_cells()
        .for_each(|(row, column, cell)| add(&mut sheet, (top + row as u32, left + column as u32), cell, false));
    Ok(sheet)
}

fn read_xlsx(workbook: &mut Xlsx<Source>, name: &str) -> Read<Sheet> {
    let (mut sheet, mut may_lack_results) = (Sheet::default(), false);
    let mut cells = match workbook.worksheet_cells_reader(name) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(sheet),
        cells => cells?,
    };
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let value = Data::from(cell.get_value().clone());
        may_lack_results |= is_blank_or_zero(&value.to_string());
        add(&mut sheet, cell.get_position(), &value, format.is_some_and(|format| is_percent(&format.format_code)));
    }
    drop(cells);
    if may_lack_results {
        mark_uncomputed(workbook, name, &mut sheet)?;
    }
    workbook.merge_cells_by_sheet_name(name)?.iter().for_each(|region| repeat_label(&mut sheet, region));
    Ok(sheet)
}

fn is_blank_or_zero(text: &str) -> bool {
    matches!(text, "" | "0" | "0%")
}

/// A percent sign in quotes, or after a backslash, is only a label.
fn is_percent(format: &str) -> bool {
    format.replace("\\%", "").split('"').step_by(2).any(|part| part.contains('%'))
}

/// Libraries that write formulas do not compute them, and save nothing or zero as every result.
fn mark_uncomputed(workbook: &mut Xlsx<Source>, name: &str, sheet: &mut Sheet) -> Read<()> {
    let (mut cells, mut places) = (workbook.worksheet_cells_reader(name)?, Vec::new());
    while let Some(cell) = cells.next_cell_with_formula()? {
        places.extend(cell.formula.map(|_| cell.pos));
    }
    if places.iter().all(|place| sheet.cells.get(place).is_none_or(|text| is_blank_or_zero(text))) {
        sheet.cells.extend(places.into_iter().map(|place| (place, NEVER_COMPUTED.to_owned())));
    }
    Ok(())
}

/// Data frames merge the cells of a label that several columns or rows share. A merged price is left as one.
fn repeat_label(sheet: &mut Sheet, &Dimensions { start, end }: &Dimensions) {
    let label = sheet.cells.get(&start).filter(|text| text.parse::<f64>().is_err()).cloned();
    let (Some(label), Some(&(last_row, _))) = (label, sheet.cells.keys().next_back()) else { return };
    // A block of many rows and columns is a banner, and no label.
    if start.0 == end.0 || start.1 == end.1 {
        for row in start.0..=end.0.min(last_row) {
            sheet.cells.extend((start.1..=end.1.min(start.1 + 1_000)).map(|column| ((row, column), label.clone())));
        }
    }
}

fn add(sheet: &mut Sheet, place: (u32, u32), cell: &Data, in_percent: bool) {
    let percent = || cell.to_string().parse::<Decimal>().ok()?.checked_mul(Decimal::ONE_HUNDRED);
    let text = match cell {
        Data::DateTime(stamp) if stamp.as_f64() < 1.0 => cell.as_time().map(|time| time.to_string()),
        Data::DurationIso(_) => cell.as_time().map(|time| time.to_string()),
        Data::DateTime(_) => cell.as_datetime().map(|stamp| stamp.to_string()),
        Data::Float(_) | Data::Int(_) if in_percent => percent().map(|percent| format!("{}%", percent.normalize())),
        _ => None,
    };
    let text = text.unwrap_or_else(|| cell.to_string());
    sheet.has_numbers |= cell.is_float();
    sheet.has_commas |= cell.is_string() && text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(',');
    if !text.is_empty() {
        sheet.cells.insert(place, text);
    }
}
