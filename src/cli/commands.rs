//! What each command does with its arguments.

use super::{
    Cluster, FAILED,
    arguments::{self, COMMANDS, OPERANDS},
    console,
};
use crate::{
    progress::Progress,
    report::{self, AnyStudy, Export},
    study::{Failure, Input, batch::Context, dates::dates, inspect::inspect, options::Command, request::Request},
    words::count,
};
use anyhow::Result;
use clap::ArgMatches;
use std::path::{Path, PathBuf};

pub fn dispatch(matches: &ArgMatches, progress: &Progress, cluster: Option<Cluster>) -> Result<u8> {
    let Some((name, matches)) = matches.subcommand() else { return Ok(0) };
    let Some((command, _)) = COMMANDS.into_iter().find(|(command, _)| command.to_string() == name) else {
        return completions(matches);
    };
    let settings = arguments::settings(command, matches)?;
    if command == Command::Dates {
        let (dates, warning) = dates(matches.get_one::<String>(OPERANDS).map_or("", String::as_str), &settings)?;
        console::warn(warning.filter(|_| !settings.given("quiet")).as_slice());
        return console::print(dates.iter().map(|date| format!("{date}\n")).collect::<String>().as_bytes()).map(|()| 0);
    }
    let paths: Vec<&PathBuf> = matches.get_many(OPERANDS).into_iter().flatten().collect();
    let request = Request::new(command, &paths.iter().map(Input::path).collect::<Vec<_>>(), &settings)?;
    match command {
        Command::Inspect => look(&request, progress),
        Command::Report => redraw(paths[0], &request, progress),
        _ => study(&request, progress, cluster),
    }
}

fn completions(matches: &ArgMatches) -> Result<u8> {
    let mut script = Vec::new();
    if let Some(&shell) = matches.get_one::<clap_complete::Shell>(OPERANDS) {
        clap_complete::generate(shell, &mut arguments::command(), "fairodds", &mut script);
    }
    console::print(&script).map(|()| 0)
}

fn study(request: &Request, progress: &Progress, cluster: Option<Cluster>) -> Result<u8> {
    let (settings, quiet) = (&request.settings, request.settings.given("quiet"));
    let remote = match (settings.text("scheduler"), cluster) {
        (Some(address), Some(cluster)) => Some((cluster.remote, (cluster.connect)(address)?)),
        (Some(_), None) => Err(bad_usage!(
            "--scheduler needs the command that the Python package installs. In the source folder: pip install './python[dask]'"
        ))?,
        (None, _) => None,
    };
    let folder = settings.text("out").map_or_else(|| Path::new("reports").join(request.name()), PathBuf::from);
    let context = Context { remote, folder: Some(&folder), ..Context::new(progress) };
    let study = console::with_progress(progress, quiet, || report::perform(request, context))?;
    report::tidy(&study, &folder);
    let mut output = match settings.given("json") {
        true => study.to_json()?,
        false if study.has_results() => study.summary(),
        false => String::new(),
    };
    if !quiet {
        console::warn(&study.warnings());
        if settings.given("resume") {
            console::complain("note", &format!("reused {} from the earlier run", count(study.reused(), "symbol")));
        }
    }
    let written =
        (study.has_results() && !settings.given("no-report")).then(|| folder.join("index.html").display().to_string());
    match written {
        Some(page) if !settings.given("json") => output += &format!("Report: {page}\n"),
        Some(page) if !quiet => console::complain("report", &page),
        _ => {}
    }
    console::print(output.as_bytes())?;
    Ok(status(study.failed()))
}

fn look(request: &Request, progress: &Progress) -> Result<u8> {
    let (settings, quiet) = (&request.settings, request.settings.given("quiet"));
    let mut export = settings.text("export").map(|path| Export::new(Path::new(path))).transpose()?;
    let study = console::with_progress(progress, quiet, || {
        inspect(request, progress, |symbol, series| export.as_mut().map_or(Ok(()), |export| export.add(symbol, series)))
    })?;
    export.filter(|_| !study.results.is_empty()).map(Export::finish).transpose()?;
    console::warn(if quiet { &[] } else { &study.warnings });
    console::print(if settings.given("json") { study.json()? } else { study.summary() }.as_bytes())?;
    Ok(status(&study.failed))
}

fn redraw(path: &Path, request: &Request, progress: &Progress) -> Result<u8> {
    let path = if path.is_dir() { path.join("result.json") } else { path.to_owned() };
    let study = AnyStudy::open(&path.display().to_string())?;
    let beside = path.parent().filter(|folder| folder.join(".fairodds").is_file() && path.ends_with("result.json"));
    let own = || Path::new("reports").join(request.name());
    let folder = request
        .settings
        .text("out")
        .map(PathBuf::from)
        .or(beside.map(|folder| Path::new(".").join(folder)))
        .unwrap_or_else(own);
    console::with_progress(progress, request.settings.given("quiet"), || {
        request.on_threads(0, || study.save(&folder, Some(&path), progress))
    })?;
    console::print(format!("{}Report: {}\n", study.summary(), folder.join("index.html").display()).as_bytes())
        .map(|()| 0)
}

fn status(failed: &[Failure]) -> u8 {
    failed.iter().for_each(|failure| console::complain("error", &failure.to_string()));
    if failed.is_empty() { 0 } else { FAILED }
}
