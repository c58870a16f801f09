//! How the prices are read, and the files beside them.

use super::{keys, other_files::KEYS, readers::Outcome, values::Settings};
use crate::{Error, Result, calendar::ExchangeChoice, futures::RollRule, load::ReadOptions, words::excerpt};

/// The flags and book keys that name such a file.
const FILES: &str =
    "actions account benchmark calls carry cash events factors fills fx groups holidays level members scores series";

pub fn read_options(settings: &Settings) -> ReadOptions {
    let may_roll_by_volume =
        settings.has(&keys::FUTURES) && !matches!(settings.get(&keys::ROLL), Some(RollRule::On(_)));
    ReadOptions {
        stamps: settings.get(&keys::STAMPS),
        session: settings.get(&keys::SESSION),
        reads_volume: may_roll_by_volume || settings.get(&keys::OUTCOME) == Outcome::Volume,
        crosses_zero: settings.has(&keys::BACK_ADJUSTED),
        column: settings.get(&keys::COLUMN),
        date_column: settings.get(&keys::DATE_COLUMN),
        symbol_column: settings.get(&keys::SYMBOL_COLUMN),
        filters: settings.get(&keys::WHERE),
        keeps_doubtful: settings.has(&keys::KEEP_DOUBTFUL),
        exchange: exchange_choice(settings),
        is_futures: settings.has(&keys::FUTURES),
        date_format: settings.get(&keys::DATE_FORMAT),
        decimal: settings.get(&keys::DECIMAL),
        encoding: settings.get(&keys::ENCODING),
        sheet: settings.get(&keys::SHEET),
        tz: settings.get(&keys::TZ),
        file_clock: settings.get(&keys::FILE_TZ),
        close_has: settings.get(&keys::CLOSE_HAS),
        day_ends: settings.get(&keys::DAY_ENDS),
        returns: settings.get(&keys::RETURNS),
        price_only: settings.has(&keys::PRICE_ONLY),
        spread_column: settings.get(&keys::SPREAD_COLUMN),
        spread_unit: settings.get(&keys::SPREAD_UNIT),
        ..ReadOptions::default()
    }
}

pub fn exchange_choice(settings: &Settings) -> ExchangeChoice {
    let unless_given = if settings.has(&keys::HOLIDAYS) { ExchangeChoice::None } else { ExchangeChoice::Recognise };
    settings.get(&keys::EXCHANGE).unwrap_or(unless_given)
}

/// Refuses a setting for a file that there cannot be.
pub fn check_files(settings: &Settings) -> Result<()> {
    let named = settings.get(&keys::EVENTS).into_iter().chain(settings.get(&keys::SERIES)).map(|file| file.name);
    let known: Vec<String> = FILES.split(' ').map(str::to_owned).chain(named).collect();
    match settings.get(&keys::READING).into_iter().find(|setting| !known.contains(&setting.file)) {
        Some(stray) => Err(bad_usage!(
            "--reading names `{}`, which is no file. Choose from {}",
            excerpt(&stray.file),
            known.join(", ")
        )),
        None => Ok(()),
    }
}

/// Reads a file that `--reading` knows by these `names`, of which the last is the most exact. The market's clock applies
/// to it. The flags for spelling describe the prices, so they apply only if it cannot be read without them.
pub fn beside_prices<T>(settings: &Settings, names: &[&str], read: impl Fn(&ReadOptions) -> Result<T>) -> Result<T> {
    let ReadOptions { date_format, encoding, decimal, tz, day_ends, keeps_doubtful, .. } = read_options(settings);
    let mut own = ReadOptions { tz, day_ends, keeps_doubtful, ..ReadOptions::default() };
    for setting in settings.get(&keys::READING).iter().filter(|setting| names.contains(&&*setting.file)) {
        setting.apply(&mut own).map_err(|refusal| keys::READING.refuse(&setting.value, refusal))?;
    }
    let like_the_prices = ReadOptions {
        date_format: own.date_format.clone().or(date_format),
        encoding: own.encoding.or(encoding),
        decimal: own.decimal.or(decimal),
        ..own.clone()
    };
    read(&own).or_else(|error| read(&like_the_prices).map_err(|_| with_own_flags(&error, names[names.len() - 1])))
}

/// The reader's remedies name the flags of the prices. This makes them those of another `file`.
fn with_own_flags(error: &Error, file: &str) -> Error {
    let message = error.to_string();
    let (mut words, mut reworded) = (message.split(' ').peekable(), Vec::new());
    while let Some(word) = words.next() {
        let flag = word.trim_end_matches([',', '.', ';']);
        let Some(key) = flag.strip_prefix("--").filter(|key| KEYS.contains(key)) else {
            reworded.push(word.to_owned());
            continue;
        };
        let is_value = |next: &&str| {
            let word = next.trim_end_matches([',', '.', ';']);
            word.is_empty() || word.contains(|c: char| !c.is_alphabetic()) || ["percent", "fraction"].contains(&word)
        };
        reworded.push(match words.next_if(|next| flag == word && is_value(next)) {
            Some(value) => format!("--reading {file}:{key}={value}"),
            None => format!("--reading {file}:{key}=…{}", &word[flag.len()..]),
        });
    }
    Error::new(error.kind(), reworded.join(" "))
}
