//! `run` and `scan` over any number of symbols, here or on other machines.

use super::{
    Study,
    basket::Basket,
    job::{Factory, Finished, Job, Task},
    list::{self, Listed},
    options::Command,
    request::Request,
    run::Calling,
    search::Search,
    setup::{Setup, beside_prices},
    store::{Kept, Store, Tables},
    symbols::{Symbols, distinct_names},
};
use crate::{
    Error, Result,
    load::{Calls, Fingerprint, Loaded, read_calls},
    progress::Progress,
    strategy::Plan,
    words::{count, some_of},
};
use serde::{Serialize, de::DeserializeOwned};
use std::{collections::BTreeMap, path::Path};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Has a job done elsewhere: it gives the bytes to [`work`] there, and returns the answer.
pub type Remote<'a> = &'a (dyn Fn(&[u8]) -> Result<Vec<u8>> + Sync);

/// What a front end adds to a study's settings.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub progress: &'a Progress,
    /// A strategy in the user's own code, with its name.
    pub own: Option<(&'a str, Factory<'a>)>,
    /// A way to have jobs done elsewhere, and how many to have in hand at once.
    pub remote: Option<(Remote<'a>, usize)>,
    /// The report's folder, in which a list keeps its progress.
    pub folder: Option<&'a Path>,
}

impl<'a> Context<'a> {
    pub fn new(progress: &'a Progress) -> Self {
        Self { progress, own: None, remote: None, folder: None }
    }
}

struct Batch<'a> {
    request: &'a Request,
    context: Context<'a>,
    task: Task,
    setup: Setup,
    by_symbol: BTreeMap<&'a str, Setup>,
    calls: Option<Calls>,
    store: Option<Store>,
    detailed: bool,
}

/// What is kept in memory of one symbol.
struct Done<R> {
    result: R,
    tables: Tables,
    entry: (String, Fingerprint),
    returns: Option<Basket>,
    in_list: bool,
    reused: bool,
}

pub fn study<R: Listed>(request: &Request, context: Context) -> Result<Study<R>> {
    request.on_threads(context.remote.map_or(0, |(_, width)| width.clamp(1, 1024)), || {
        let (mut symbols, mut sources) = (Symbols::new(request)?, Vec::new());
        let batch = Batch::new(request, context, &mut sources)?;
        let (mut done, mut basket) = (Vec::<Done<R>>::new(), Basket::default());
        symbols.each(
            context.progress,
            |symbol, loaded, in_list| batch.symbol(symbol, loaded, in_list),
            |mut one| {
                one.returns.take().into_iter().for_each(|returns| basket.join(returns));
                done.push(one);
                Ok(())
            },
        )?;
        let mut warnings = [symbols.warnings, batch.unused(&done)].concat();
        distinct_names(done.iter_mut().map(|one| (one.result.symbol_mut(), one.entry.1.name.as_str())));
        let (in_list, reused) = (done.iter().any(|one| one.in_list), done.iter().filter(|one| one.reused).count());
        let tables = done.first_mut().map(|one| std::mem::take(&mut one.tables)).unwrap_or_default();
        let (results, entries): (Vec<R>, Vec<_>) = done.into_iter().map(|one| (one.result, one.entry)).unzip();
        let mut inputs: Vec<_> = entries.iter().map(|(_, source)| source.clone()).collect();
        inputs.dedup();
        let price_files = inputs.len();
        let mut study = Study::new(request, [inputs, symbols.sources, sources].concat(), results);
        (study.failed, study.tables) = (symbols.failed, tables);
        if in_list {
            let basket = basket.test(&batch.job("basket", false), context.progress)?;
            study.kept = Kept { store: batch.store.filter(|_| batch.detailed), entries, reused };
            warnings.extend(list::summarise(&mut study, basket, price_files, &batch.setup.tests)?);
        }
        study.warnings = warnings;
        Ok(study)
    })
}

impl<'a> Batch<'a> {
    fn new(request: &'a Request, context: Context<'a>, sources: &mut Vec<Fingerprint>) -> Result<Self> {
        let settings = &request.settings;
        if context.own.is_some() && settings.given("resume") {
            return Err(bad_usage!("--resume cannot tell whether a strategy of your own has changed. Leave it out"));
        }
        let task = match request.command {
            Command::Scan => Task::Scan(Search::new(settings, sources)?),
            _ => Task::Run(Calling::new(settings, context.own.map(|(name, _)| name), sources)?),
        };
        let setup = Setup::new(settings, sources)?;
        let own_setup = |(symbol, settings): (&'a String, _)| {
            Ok((
                symbol.as_str(),
                Setup::new(settings, sources).map_err(|cause| cause.at(format!("[symbol.{symbol}]")))?,
            ))
        };
        let by_symbol = request.by_symbol.iter().map(own_setup).collect::<Result<_>>()?;
        let calls = settings
            .text("calls")
            .map(|path| beside_prices(settings, |options| read_calls(&settings.file(path), options)))
            .transpose()?;
        let (calls, source) = calls.unzip();
        sources.extend(source);
        let detailed = !settings.given("no-report");
        let store = (detailed || settings.given("resume")).then(|| Store::new(context.folder)).transpose()?;
        Ok(Self { request, context, task, setup, by_symbol, calls, store, detailed })
    }

    fn job(&self, symbol: &str, in_list: bool) -> Job {
        let setup = self.by_symbol.get(symbol.to_lowercase().as_str()).unwrap_or(&self.setup).clone();
        Job { symbol: symbol.to_owned(), task: self.task.clone(), setup, in_list, detailed: self.detailed }
    }

    fn symbol<R: Listed>(&self, symbol: &str, loaded: &Loaded, in_list: bool) -> Result<Done<R>> {
        let mut job = self.job(symbol, in_list);
        if let (Task::Run(calling), Some(calls)) = (&mut job.task, &self.calls) {
            let own = calls.by_symbol.get(&symbol.to_lowercase()).or(calls.by_symbol.get(""));
            let own = own.ok_or_else(|| {
                bad_data!(
                    "the calls file has no rows for this symbol, only for {}. Add them, or choose with --symbols",
                    some_of(calls.by_symbol.keys(), 5)
                )
            })?;
            calling.plan = Some(Plan::Calls(own.clone()));
        }
        let store = self.store.as_ref().filter(|_| in_list);
        // Per-symbol settings are in the job; the others that shape the prices are the input flags.
        let reading = format!("{:?}", super::setup::read_options(&self.request.settings)?);
        let key = Fingerprint::of("", &encode(&(VERSION, &job, reading, &loaded.source.blake3))?).blake3;
        let stored = store.filter(|_| self.request.settings.given("resume")).and_then(|store| store.get(&key).ok());
        let reused = stored.is_some();
        let finished = match (stored, self.context.remote) {
            (Some(finished), _) => finished,
            (None, Some((remote, _))) => decode::<Result<Finished>>(&remote(&encode(&(VERSION, &job, loaded))?)?)??,
            (None, None) => {
                job.evaluate(loaded, self.context.own.map(|(_, factory)| factory), self.context.progress)?
            }
        };
        if let Some(store) = store.filter(|_| !reused) {
            store.put(&key, &finished)?;
        }
        let mut result = R::of(finished.result)?;
        let tables = if in_list {
            result.take_detail(None);
            Tables::default()
        } else {
            finished.tables
        };
        Ok(Done {
            result,
            tables,
            entry: (key, loaded.source.clone()),
            returns: Basket::of(&job, &loaded.series),
            in_list,
            reused,
        })
    }

    /// Warns of symbols that the study file or the calls name, but that were not studied, and of columns that were not read.
    fn unused<R: Listed>(&self, done: &[Done<R>]) -> Vec<String> {
        let studied: std::collections::HashSet<_> = done.iter().map(|one| one.result.symbol().to_lowercase()).collect();
        let unused = |file: &str, names: Vec<&String>| {
            let names: Vec<_> = names
                .into_iter()
                .filter(|name| !name.is_empty() && !studied.contains(*name) && !self.request.settings.given("symbols"))
                .collect();
            (!names.is_empty()).then(|| {
                format!(
                    "The {file} file names {} with no result: {}. Check the spelling.",
                    count(names.len(), "symbol"),
                    some_of(names, 5)
                )
            })
        };
        [
            unused("study", self.request.by_symbol.keys().collect()),
            unused("calls", self.calls.iter().flat_map(|calls| calls.by_symbol.keys()).collect()),
            self.calls.as_ref().and_then(|calls| calls.doubt.clone()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// Does a job that a [`Remote`] was given. The answer holds the result or the symbol's error.
pub fn work(job: &[u8], factory: Option<Factory>, progress: &Progress) -> Result<Vec<u8>> {
    let (version, ..): (String, serde::de::IgnoredAny, serde::de::IgnoredAny) = decode(job)?;
    if version != VERSION {
        return Err(bad_usage!(
            "a worker has fairodds {VERSION}, but the study uses {version}. Install the same version everywhere"
        ));
    }
    let (_, job, loaded): (String, Job, Loaded) = decode(job)?;
    // The cluster runs a job on each of its threads, so a job takes one.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .map_err(|cause| bad_data!("cannot start a thread: {cause}"))?;
    encode(&pool.install(|| job.evaluate(&loaded, factory, progress)))
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(garbled)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(garbled)
}

fn garbled(cause: serde_json::Error) -> Error {
    bad_data!("a job was garbled in transit ({cause}). Install the same version of fairodds everywhere")
}
