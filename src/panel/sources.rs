//! Finds the symbols in a study's inputs, and works through them a few files at a time.

use super::instruments::Assembly;
use crate::{
    ErrorKind, Result,
    futures::look_like_contracts,
    load::{
        Fingerprint, Input, Loaded, ReadOptions, ReadSymbol, files, join_daily_files, read_batches, read_prices,
        read_text,
    },
    progress::Progress,
    result::Failure,
    settings::{Request, exchange_choice, keys, read_options},
    threads::in_parallel,
    warning::{Examples, Warning},
    words,
};
use std::collections::{HashMap, HashSet};

/// Files in hand for each thread. Memory follows this, and not the length of the list.
const FILES_A_THREAD: usize = 16;

pub struct Symbols {
    files: Vec<Input>,
    options: ReadOptions,
    assembly: Assembly,
    /// The names asked for, by their lower case.
    wanted: Option<HashMap<String, String>>,
    pub warnings: Vec<Warning>,
    pub failed: Vec<Failure>,
    pub sources: Vec<Fingerprint>,
    /// Those of them that are part of every instrument.
    pub assembled_from: Vec<Fingerprint>,
}

impl Symbols {
    pub fn new(request: &Request) -> Result<Self> {
        if request.inputs.is_empty() {
            return Err(bad_usage!("no prices given. Name a file, a folder, or - for standard input"));
        }
        let (mut tables, mut warnings, mut failed, mut sources) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        for input in &request.inputs {
            match files(input) {
                Ok(listing) => {
                    tables.extend(listing.tables.into_iter().filter(|file| seen.insert(file.identity())));
                    warnings.extend(Examples::of(listing.others, 3).map(Warning::FilesPassedOver));
                }
                Err(error) => failed.push(Failure::new(input.stem(), &error)),
            }
        }
        let mut options = read_options(&request.settings);
        for (symbol, settings) in &request.by_symbol {
            let choice = exchange_choice(settings);
            options.exchange_by_symbol.insert(symbol.clone(), choice);
        }
        let tables = join_daily_files(tables, &options);
        let assembly = Assembly::new(&request.settings, &options, &request.inputs[0].stem(), &tables, &mut sources)?;
        let mut symbols = Self {
            files: tables,
            options,
            assembly,
            wanted: None,
            warnings,
            failed,
            assembled_from: sources.clone(),
            sources,
        };
        if let Some(list) = request.settings.get(&keys::SYMBOLS) {
            symbols.choose(&list)?;
        }
        Ok(symbols)
    }

    fn choose(&mut self, list: &str) -> Result<()> {
        let text = match list.strip_prefix('@').map(read_text).transpose()? {
            Some((text, source)) => {
                self.sources.push(source);
                text
            }
            None => list.to_owned(),
        };
        let names = text
            .split(['\n', '\r'])
            .filter(|line| !line.trim_start().starts_with('#'))
            .flat_map(|line| line.split([',', ';', '\t']));
        let wanted: HashMap<_, _> = names
            .map(|name| name.trim().trim_matches('"'))
            .filter(|name| !name.is_empty())
            .map(|name| (name.to_lowercase(), name.to_owned()))
            .collect();
        if wanted.is_empty() {
            return Err(bad_usage!("--symbols names no symbol. Write AAPL,MSFT, or @FILE with one to a line"));
        }
        // If each symbol has a file of its name, the other files need not be opened.
        let stems: HashSet<_> = self.files.iter().map(|file| file.stem().to_lowercase()).collect();
        if wanted.keys().all(|name| stems.contains(name)) && !self.assembly.joins_files() {
            self.files.retain(|file| wanted.contains_key(&file.stem().to_lowercase()));
        }
        self.wanted = Some(wanted);
        Ok(())
    }

    /// Does `work` on each symbol in parallel, telling it whether there are others, and hands the
    /// outcomes to `gather` in order. Bad usage and interrupts end it; other errors fail one symbol.
    pub fn each<T: Send>(
        &mut self,
        progress: &Progress,
        work: impl Fn(&str, &Loaded, bool) -> Result<T> + Sync,
        mut gather: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let wanted = |name: &str| self.wanted.as_ref().is_none_or(|wanted| wanted.contains_key(&name.to_lowercase()));
        let (joins, chunk) = (self.assembly.joins_files(), FILES_A_THREAD * rayon::current_num_threads());
        let (chunk, to_read) =
            (if joins { self.files.len().max(1) } else { chunk }, |name: &str| joins || wanted(name));
        let several =
            self.wanted.as_ref().map_or(if joins { 1 } else { self.files.len() } + self.failed.len(), HashMap::len) > 1;
        let (mut found, mut unreadable, mut done) = (HashSet::new(), Vec::new(), 0);
        let mut take = |loaded: Vec<ReadSymbol>, to_come: usize| {
            let names: Vec<&str> = loaded.iter().map(|(name, _)| name.as_str()).collect();
            self.warnings
                .extend((done == 0 && !joins && look_like_contracts(&names)).then_some(Warning::LookLikeContracts));
            let mut loaded = self.assembly.assemble(loaded, &self.files);
            loaded.retain(|(name, loaded)| !joins || wanted(name) || loaded.is_err());
            let in_list = several || loaded.len() > 1;
            if in_list {
                progress.symbols(done, done + loaded.len() + to_come);
            }
            done += loaded.len();
            let study = |(symbol, loaded): ReadSymbol| {
                let outcome = loaded.and_then(|loaded| work(&symbol, &loaded, in_list));
                progress.symbol_done();
                (symbol, outcome)
            };
            for (symbol, outcome) in in_parallel(loaded, study) {
                found.insert(symbol.to_lowercase());
                match outcome {
                    Ok(outcome) => gather(outcome)?,
                    Err(error)
                        if error.kind() == ErrorKind::Interrupted || error.kind() == ErrorKind::Usage && !in_list =>
                    {
                        return Err(error);
                    }
                    Err(error) => self.failed.push(Failure::new(symbol, &error)),
                }
            }
            Ok(())
        };

        if let ([file], false) = (&self.files[..], joins) {
            read_batches(file, &self.options, &to_read, &mut take)?;
        } else {
            for (index, files) in self.files.chunks(chunk).enumerate() {
                let read = |file| progress.check().and_then(|()| read_prices(file, &self.options, &to_read));
                let mut loaded: Vec<ReadSymbol> = Vec::new();
                for (file, symbols) in files.iter().zip(in_parallel(files, read)) {
                    match symbols {
                        Ok(symbols) => loaded.extend(symbols),
                        Err(error) if to_read(&file.stem()) => loaded.push((file.stem(), Err(error))),
                        Err(error) => unreadable.push(Failure::new(file.stem(), &error)),
                    }
                }
                take(loaded, self.files.len().saturating_sub((index + 1) * chunk))?;
            }
        }
        self.report_missing(&found, unreadable);
        progress.check()
    }

    fn report_missing(&mut self, found: &HashSet<String>, unreadable: Vec<Failure>) {
        let mut missing: Vec<_> =
            self.wanted.iter().flatten().filter(|(lower, _)| !found.contains(*lower)).map(|(_, name)| name).collect();
        missing.sort();
        // A file that could not be read matters only if a symbol might have been in it.
        if !missing.is_empty() {
            let stems: Vec<_> = self.files.iter().map(Input::stem).collect();
            let absent = |name: &&String| {
                let hint = words::suggestion(name, stems.iter().map(String::as_str));
                Failure::new(
                    (*name).clone(),
                    &bad_data!("not found in the prices given.{hint} `fairodds inspect` lists the symbols"),
                )
            };
            self.failed.extend(missing.iter().map(absent).chain(unreadable));
        }
    }
}

/// Tells apart symbols of one name by the files that they came from.
pub fn distinct_names<'a>(symbols: impl Iterator<Item = (&'a mut String, &'a str)>) {
    let mut by_name: HashMap<String, Vec<_>> = HashMap::new();
    symbols.for_each(|(symbol, file)| by_name.entry(symbol.clone()).or_default().push((symbol, file)));
    for twins in by_name.into_values().filter(|twins| twins.len() > 1) {
        let one_file = twins.iter().filter(|(_, file)| *file == twins[0].1).count() > 1;
        for ((symbol, file), number) in twins.into_iter().zip(1..) {
            *symbol = if one_file { format!("{symbol} ({file}, {number})") } else { format!("{symbol} ({file})") };
        }
    }
}
