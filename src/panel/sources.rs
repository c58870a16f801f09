//! Finds the files in a study's inputs, and reads the symbols that are wanted from them.

use super::instruments::Assembly;
use crate::{
    Result,
    load::{
        Fingerprint, Input, Neighbours, ReadOptions, ReadSymbol, Survey, files, join_daily_files, read_actions,
        read_batches, read_prices, read_text,
    },
    progress::Progress,
    result::Failure,
    settings::{Request, beside_prices, exchange_choice, keys, read_options},
    threads::in_parallel,
    warning::{Examples, Warning},
    words,
};
use std::collections::{HashMap, HashSet};

pub struct Sources {
    files: Vec<Input>,
    options: ReadOptions,
    assembly: Assembly,
    neighbours: Neighbours,
    /// The names asked for, by their lower case.
    wanted: Option<HashMap<String, String>>,
    pub warnings: Vec<Warning>,
    pub failed: Vec<Failure>,
    /// The files that were read besides the prices.
    pub sources: Vec<Fingerprint>,
    /// Those of them that are part of every instrument.
    pub assembled_from: Vec<Fingerprint>,
}

impl Sources {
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
        if let Some(path) = request.settings.get(&keys::ACTIONS) {
            let (actions, source) = beside_prices(&request.settings, &["actions"], |options| {
                read_actions(&request.settings.file(&path), options)
            })?;
            options.actions = actions.into();
            sources.push(source);
        }
        let tables = join_daily_files(tables, &options);
        let assembly = Assembly::new(&request.settings, &options, &request.inputs[0].stem(), &tables, &mut sources)?;
        let mut symbols = Self {
            files: tables,
            options,
            assembly,
            neighbours: Neighbours::default(),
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
        let names: Vec<String> =
            names.map(|name| name.trim().trim_matches('"').to_owned()).filter(|name| !name.is_empty()).collect();
        let wanted: HashMap<_, _> = names.iter().map(|name| (name.to_lowercase(), name.clone())).collect();
        self.options.typed_symbols = names;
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

    /// How many parts there are to read. A part is one file, or all the contracts that are rolled together.
    pub fn parts(&self) -> usize {
        if self.assembly.joins_files() { 1 } else { self.files.len() }
    }

    /// Standard input can be read only once.
    pub fn can_read_again(&self, part: usize) -> bool {
        !self.assembly.joins_files() && self.files[part].name() != "-"
    }

    /// Whether the user asked for several symbols, however many are then found.
    pub fn asks_for_several(&self) -> bool {
        self.wanted.as_ref().map_or(self.parts() + self.failed.len(), HashMap::len) > 1
    }

    pub fn is_wanted(&self, symbol: &str) -> bool {
        self.wanted.as_ref().is_none_or(|wanted| wanted.contains_key(&symbol.to_lowercase()))
    }

    /// Hands a part's symbols to `take`, a few at a time. A file that cannot be read is one symbol with that fault.
    pub fn read(
        &self,
        part: usize,
        progress: &Progress,
        take: &mut dyn FnMut(Vec<ReadSymbol>) -> Result<()>,
    ) -> Result<()> {
        progress.check()?;
        if !self.assembly.joins_files() {
            let mut assembled = |read| {
                let mut symbols = self.assembly.assemble(read, &self.files);
                symbols.iter_mut().for_each(|symbol| self.settle(symbol));
                take(symbols)
            };
            return read_batches(&self.files[part], &self.options, &|name| self.is_wanted(name), &mut assembled);
        }
        let read = |file: &Input| {
            let contracts = progress.check().and_then(|()| read_prices(file, &self.options, &|_| true));
            contracts.unwrap_or_else(|error| vec![(file.stem(), Err(error))])
        };
        let contracts = in_parallel(&self.files, read).into_iter().flatten().collect();
        progress.check()?;
        let mut chains = self.assembly.assemble(contracts, &self.files);
        chains.retain(|(name, loaded)| self.is_wanted(name) || loaded.is_err());
        take(chains)
    }

    pub fn read_whole(&self, part: usize, progress: &Progress) -> Result<Vec<ReadSymbol>> {
        let mut symbols = Vec::new();
        self.read(part, progress, &mut |batch| {
            symbols.extend(batch);
            Ok(())
        })?;
        Ok(symbols)
    }

    /// From here on, each symbol is read in the light of its neighbours.
    pub fn learn(&mut self, survey: Survey) {
        self.neighbours = survey.settle(self.options.exchange);
        self.options.vendor_habits = self.neighbours.habits();
    }

    pub fn must_read_again(&self, (_, loaded): &ReadSymbol) -> bool {
        loaded.as_ref().is_ok_and(|loaded| self.neighbours.overrule(loaded))
    }

    pub fn settle(&self, (name, loaded): &mut ReadSymbol) {
        if let Ok(loaded) = loaded {
            let choice = self.options.exchange_by_symbol.get(&name.to_lowercase()).copied();
            self.neighbours.apply(loaded, choice.unwrap_or(self.options.exchange), self.options.keeps_doubtful);
        }
    }

    /// Refuses a file of actions that is for other symbols.
    pub fn check_actions(&self, found: &HashSet<String>) -> Result<()> {
        let listed = &self.options.actions;
        let root =
            |name: &str| name.rsplit(':').next().and_then(|name| name.split('.').next()).unwrap_or("").to_owned();
        let strays: HashMap<String, &String> =
            listed.keys().filter(|name| !found.contains(*name)).map(|name| (root(name), name)).collect();
        // Shares of two classes have one root, but then both names have a suffix.
        let misnamed = |own: &&String| {
            !listed.contains_key(*own)
                && strays.get(&root(own)).is_some_and(|stray| [*stray, *own].contains(&&root(own)))
        };
        if let Some(own) = found.iter().filter(misnamed).min() {
            return Err(bad_data!(
                "--actions has `{}` where the prices have `{own}`. Name the symbol alike in both",
                strays[&root(own)]
            ));
        }
        // One symbol may well have had no action.
        if listed.keys().any(|name| found.contains(name))
            || listed.is_empty()
            || self.wanted.is_some()
            || found.len() < 2
        {
            return Ok(());
        }
        Err(bad_data!(
            "--actions has none of these symbols, only {}. Name them as the prices do",
            words::some_of(listed.keys(), 5)
        ))
    }

    pub fn joins_files(&self) -> bool {
        self.assembly.joins_files()
    }

    /// The symbols that were asked for and not `found`, with the files that might have held them.
    pub fn missing(&self, found: &HashSet<String>, unreadable: Vec<Failure>) -> Vec<Failure> {
        let mut missing: Vec<_> =
            self.wanted.iter().flatten().filter(|(lower, _)| !found.contains(*lower)).map(|(_, name)| name).collect();
        missing.sort();
        // A file that could not be read matters only if a symbol might have been in it.
        if missing.is_empty() {
            return vec![];
        }
        let stems: Vec<_> = self.files.iter().map(Input::stem).collect();
        let absent = |name: &&String| {
            let hint = words::suggestion(name, stems.iter().map(String::as_str));
            Failure::new(
                (*name).clone(),
                &bad_data!("not found in the prices given.{hint} `fairodds inspect` lists the symbols"),
            )
        };
        missing.iter().map(absent).chain(unreadable).collect()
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
