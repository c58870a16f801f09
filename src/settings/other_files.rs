//! The settings that `--reading` gives to one of the files beside the prices.

use super::{
    key::{Read, Refusal},
    readers::{self, expect},
};
use crate::{load::ReadOptions, words::excerpt};

/// What `--reading` can set.
pub const KEYS: [&str; 10] =
    ["date-format", "date-column", "symbol-column", "column", "decimal", "encoding", "sheet", "tz", "skip", "unit"];

/// One setting of one file.
#[derive(Clone)]
pub struct FileSetting {
    /// The flag that gives the file, or the name of an event or a series.
    pub file: String,
    key: String,
    pub value: String,
}

pub fn file_setting(text: &str) -> Read<FileSetting> {
    let parts = text.split_once(':').and_then(|(file, rest)| Some((file, rest.split_once('=')?)));
    let (file, (key, value)) = expect(parts, "FILE:KEY=VALUE, such as fills:date-format=%d/%m/%Y")?;
    let setting =
        FileSetting { file: file.trim().to_lowercase(), key: key.trim().replace('_', "-"), value: value.to_owned() };
    setting.apply(&mut ReadOptions::default()).map(|()| setting)
}

impl FileSetting {
    pub fn apply(&self, options: &mut ReadOptions) -> Read<()> {
        let value = &self.value;
        match &*self.key {
            "date-format" => options.date_format = Some(value.clone()),
            "date-column" => options.date_column = Some(value.clone()),
            "symbol-column" => options.symbol_column = Some(value.clone()),
            "column" => options.column = Some(value.clone()),
            "decimal" => options.decimal = Some(readers::decimal_mark(value)?),
            "encoding" => options.encoding = Some(readers::encoding(value)?),
            "sheet" => options.sheet = Some(value.clone()),
            "tz" => options.tz = Some(expect(value.trim().parse().ok(), "a zone such as events:tz=America/New_York")?),
            "skip" => options.skipped_columns.push(value.clone()),
            "unit" => options.rate_unit = Some(readers::return_unit(value)?),
            other => {
                return Err(Refusal::Worded(bad_usage!(
                    "a file has no setting `{}`. Choose from {}",
                    excerpt(other),
                    KEYS.join(", ")
                )));
            }
        }
        Ok(())
    }
}
