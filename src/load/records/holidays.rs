//! A file of holidays.

use super::{
    ranges,
    reader::{Meaning, Records},
};
use crate::{
    Result,
    load::{
        options::ReadOptions,
        table::{Fingerprint, Input, read_table},
    },
};
use chrono::NaiveDate;

const LONGEST_HOLIDAY: i64 = 366;

/// Each date, with the text of a name column or of the cell after the date.
pub fn read_holidays(input: &Input, options: &ReadOptions) -> Result<(Vec<(NaiveDate, String)>, Fingerprint)> {
    let (table, source) = read_table(input, options)?;
    let mut records = Records::dated(&table, &format!("observed {}", ranges::STARTS), options)?;
    let ends = ranges::take_ends(&mut records);
    let names = records.take("name holiday").or(ends.or(records.date_column()).map(|column| column + 1));
    // The date that a holiday is named for may stand beside the one on which it is observed.
    records.take("date");
    records.check_rest(&[Meaning::Date])?;
    let (rows, mut holidays) = (records.stamped()?, Vec::new());
    let has_times = rows.iter().any(|(_, stamp)| stamp.has_time());
    for (row, stamp) in rows {
        let first = if has_times { stamp.trading_date(options) } else { stamp.local.date() };
        let last = ranges::end(&records, row, ends, stamp.local.date())?.unwrap_or(first);
        if (last - first).num_days() > LONGEST_HOLIDAY {
            return Err(table.error_at(row, "the holiday lasts over a year. Check its dates"));
        }
        let name = names.map_or("", |column| records.cell(row, column));
        holidays.extend(first.iter_days().take_while(|date| *date <= last).map(|date| (date, name.to_owned())));
    }
    holidays.sort();
    Ok((holidays, source))
}
