//! The tables in a folder or a zip archive.

use super::{
    archive::{Zip, is_clutter},
    input::{Input, Partition},
};
use crate::{Error, Result};
use percent_encoding::percent_decode_str;
use std::{
    fs,
    path::{Path, PathBuf},
};

const EXTENSIONS: &str = "csv tsv txt tab dat parquet pq feather arrow arrows ipc jsonl ndjson json xlsx xlsm xls ods gz zip zst xz bz2 tgz tar";
/// The value of a partition whose key is missing.
const NULL_KEY: &str = "__HIVE_DEFAULT_PARTITION__";
/// Partitions by these repeat what the dates say.
const PARTS_OF_DATES: [&str; 5] = ["year", "quarter", "month", "day", "yr"];

#[derive(Default)]
pub struct Listing {
    pub tables: Vec<Input>,
    /// The names of what was passed over.
    pub others: Vec<String>,
}

/// A folder's or an archive's tables in order of name; anything else as it is.
pub fn files(input: &Input) -> Result<Listing> {
    let mut listing = Listing::default();
    match input.plain_path() {
        Some(folder) if folder.is_dir() => listing.add_folder(folder)?,
        Some(file) => listing.add_file(file),
        None => listing.tables.push(input.clone()),
    }
    if listing.tables.is_empty() {
        return Err(bad_data!(
            "{}: the folder holds no CSV, Parquet, Arrow, JSON or Excel file. Name the files themselves",
            input.name()
        ));
    }
    Ok(listing)
}

impl Listing {
    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        if let Some(log) = ["_delta_log", ".hoodie"].into_iter().find(|log| folder.join(log).is_dir()) {
            return Err(bad_data!(
                "{}: it is a table whose log, {log}, says which of its files are still live. Read by themselves they would bring deleted rows back. Export the table as plain Parquet",
                folder.display()
            ));
        }
        let mut paths = entries(folder)?;
        let is_part = |path: &PathBuf| path.is_file() && is_table(path);
        let parts: Vec<String> = paths.iter().filter(|path| is_part(path)).map(|path| name_of(path)).collect();
        let has_keys = paths.iter().any(|path| path.is_dir() && key_of(&name_of(path)).is_some());
        if has_keys || are_parts(&parts) {
            let is_in = |path: &PathBuf| match (path.is_dir(), has_keys) {
                (true, _) => key_of(&name_of(path)).is_some(),
                (false, true) => has_extension(path, "parquet pq"),
                (false, false) => is_part(path),
            };
            let mut partitions = Vec::new();
            for path in paths.extract_if(.., |path| is_in(path)) {
                add_partitions(&path, &[], &mut partitions)?;
            }
            self.tables.push(Input::dataset(folder, partitions));
        }
        for path in paths {
            if !path.is_dir() && is_table(&path) && name_of(&path) != "result.json" {
                self.add_file(&path);
            } else if path.is_dir() && has_extension(&path, "parquet") {
                self.add_folder(&path)?;
            } else {
                self.others.push(path.display().to_string());
            }
        }
        Ok(())
    }

    /// An archive that cannot be opened is left for the reader to report.
    fn add_file(&mut self, path: &Path) {
        let is_keyed = |member: &String| !keys_in(member).is_empty();
        let members = || Zip::open(fs::File::open(path).ok()?).ok()?.members();
        let members = has_extension(path, "zip").then(members).flatten().unwrap_or_default();
        if members.len() < 2 && !members.iter().any(is_keyed) {
            return self.tables.push(Input::path(path));
        }
        let (tables, others): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|member| is_table(Path::new(member)) || is_keyed(member));
        self.others.extend(others.iter().map(|member| path.join(member).display().to_string()));
        let names: Vec<String> = tables.iter().map(|member| name_of(Path::new(member))).collect();
        let is_one_folder = tables.iter().all(|member| Path::new(member).parent() == Path::new(&tables[0]).parent());
        if tables.iter().any(|member| member.contains('=') && member.contains('/'))
            || is_one_folder && are_parts(&names)
        {
            let partition = |member: String| Partition { keys: keys_in(&member), file: Input::member(path, member) };
            self.tables.push(Input::dataset(path, tables.into_iter().map(partition).collect()));
        } else {
            self.tables.extend(tables.into_iter().map(|member| Input::member(path, member)));
        }
    }
}

fn is_table(path: &Path) -> bool {
    has_extension(path, EXTENSIONS)
}

fn has_extension(path: &Path, among: &str) -> bool {
    path.extension().is_some_and(|extension| among.split(' ').any(|known| extension.eq_ignore_ascii_case(known)))
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|cause| Error::io("list", folder, cause))?;
    paths.retain(|path| !is_clutter(&name_of(path)));
    paths.sort();
    Ok(paths)
}

/// The column and value that a folder such as `symbol=AAPL` stands for.
fn key_of(folder: &str) -> Option<(String, String)> {
    let (key, value) = folder.split_once('=')?;
    let value = if value == NULL_KEY { "" } else { value };
    Some((key.to_owned(), percent_decode_str(value).decode_utf8_lossy().into_owned()))
}

fn is_news((key, _): &(String, String)) -> bool {
    !PARTS_OF_DATES.contains(&&*key.to_lowercase())
}

/// The keys in the path of an archive's member.
fn keys_in(member: &str) -> Vec<(String, String)> {
    let folders = member.rsplit_once('/').map_or("", |(folders, _)| folders);
    folders.split('/').filter_map(key_of).filter(is_news).collect()
}

/// The number of a file that is named as a part of a table: `part-0` by pyarrow and Spark, `part.0` by Dask, `data_0` by
/// DuckDB, `00000000` by polars, and a random name with `-0` after it by pyarrow again.
fn part_number(name: &str) -> Option<u64> {
    let is_random = |(start, _): &(&str, &str)| start.len() == 32 && start.chars().all(|c| c.is_ascii_hexdigit());
    let after_a_word = ["part-", "part.", "part_", "data_"].iter().find_map(|word| name.strip_prefix(word));
    let rest = after_a_word.or(name.split_once('-').filter(is_random).map(|(_, rest)| rest)).unwrap_or(name);
    let number = rest.split(['.', '-', '_']).next()?;
    // People number their own text files too, as 0.csv or data_0.csv.
    let is_a_writers = has_extension(Path::new(name), "parquet pq") || name.starts_with("part") || number.len() == 8;
    if is_a_writers { u64::from_str_radix(number, 16).ok() } else { None }
}

/// Tickers can be numbers too, but parts are counted from zero.
fn are_parts(names: &[String]) -> bool {
    let numbers: Option<Vec<u64>> = names.iter().map(|name| part_number(name)).collect();
    let is_called_so = |name: &String| name.starts_with("part");
    numbers.is_some_and(|numbers| numbers.contains(&0) || !names.is_empty() && names.iter().all(is_called_so))
}

fn add_partitions(path: &Path, keys: &[(String, String)], partitions: &mut Vec<Partition>) -> Result<()> {
    if path.is_file() {
        partitions.push(Partition { file: Input::path(path), keys: keys.to_vec() });
    } else if let Some(key) = key_of(&name_of(path)) {
        let keys = [keys, Some(key).filter(is_news).as_slice()].concat();
        for inner in entries(path)? {
            add_partitions(&inner, &keys, partitions)?;
        }
    }
    Ok(())
}
