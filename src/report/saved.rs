//! Which files each kind of study becomes, and a saved study read back.

use super::{
    draw,
    folder::{FRONT_PAGE, Staged, parent},
    html, list_page,
    page::Page,
    run_page, scan_page, score_page,
    sheets::{self, Sheet},
};
use crate::{
    Result,
    load::read_text,
    progress::Progress,
    study::{RunResult, ScanResult, ScoreResult, Study, list::Listed, options::Command, result::SCHEMA},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::path::Path;

const RESULT: &str = "result.json";

/// A kind of result that has a report.
pub trait Reported: Serialize + DeserializeOwned + Sync + Sized {
    fn page(study: &Study<Self>) -> Page;
    fn summary(study: &Study<Self>) -> String;
    /// The tables that sum the whole study up.
    fn overview(study: &Study<Self>) -> Result<Vec<Sheet>>;
    /// For a list, each symbol's folder.
    fn folders(_study: &Study<Self>) -> Vec<String> {
        vec![]
    }
    /// One symbol of a list as a study of its own.
    fn part(_study: &Study<Self>, _at: usize) -> Result<Option<Study<Self>>> {
        Ok(None)
    }
    /// Each result's warnings, with its symbol.
    fn warnings(_study: &Study<Self>) -> Vec<(&str, &[String])> {
        vec![]
    }
}

macro_rules! reported_by_symbol {
    ($result:ty, $one:ident, $list:path, $row:path) => {
        impl Reported for $result {
            fn page(study: &Study<Self>) -> Page {
                alone(study).map_or_else(|| $list(study), |result| $one::page(study, result))
            }

            fn summary(study: &Study<Self>) -> String {
                alone(study).map_or_else(|| list_page::summary(&$list(study)), |result| $one::summary(study, result))
            }

            fn overview(study: &Study<Self>) -> Result<Vec<Sheet>> {
                sheets::of_list(study, $row)
            }

            fn folders(study: &Study<Self>) -> Vec<String> {
                if alone(study).is_some() { vec![] } else { list_page::folders(study) }
            }

            fn part(study: &Study<Self>, at: usize) -> Result<Option<Study<Self>>> {
                let (result, tables) = study.in_full(at)?;
                Ok(Some(study.of_one(result, study.kept.entries.get(at).map(|(_, source)| source), tables)))
            }

            fn warnings(study: &Study<Self>) -> Vec<(&str, &[String])> {
                study.results.iter().map(|result| (result.symbol(), result.warnings())).collect()
            }
        }
    };
}

reported_by_symbol!(RunResult, run_page, list_page::runs, sheets::run_row);
reported_by_symbol!(ScanResult, scan_page, list_page::scans, sheets::scan_row);

impl Reported for ScoreResult {
    fn page(study: &Study<Self>) -> Page {
        score_page::page(study)
    }

    fn summary(study: &Study<Self>) -> String {
        score_page::summary(study)
    }

    fn overview(study: &Study<Self>) -> Result<Vec<Sheet>> {
        sheets::of_scores(study)
    }
}

fn alone<R>(study: &Study<R>) -> Option<&R> {
    study.results.first().filter(|_| study.list.is_none())
}

pub fn json<R: Serialize>(study: &Study<R>) -> Result<String> {
    serde_json::to_string(study).map(|text| text + "\n").map_err(|cause| bad_data!("cannot write JSON: {cause}"))
}

/// `origin` is the folder that a saved study was read from. Its long tables are carried over.
pub fn save<R: Reported>(study: &Study<R>, folder: &Path, origin: Option<&Path>, progress: &Progress) -> Result<()> {
    let (staged, folders) = (Staged::new(folder)?, R::folders(study));
    if !folders.is_empty() {
        progress.symbols(folders.len(), 2 * folders.len());
    }
    folders.par_iter().enumerate().try_for_each(|(at, name)| {
        progress.check()?;
        let origin = origin.map(|origin| origin.join(name));
        let earlier =
            origin.as_ref().and_then(|origin| read::<R>(&std::fs::read_to_string(origin.join(RESULT)).ok()?).ok());
        // The folder may since have been filled by another study.
        let earlier = earlier.filter(|earlier| {
            earlier.reproduce == study.reproduce && earlier.inputs.iter().all(|input| study.inputs.contains(input))
        });
        let origin = origin.as_deref().filter(|_| earlier.is_some());
        if let Some(part) = earlier.map_or_else(|| R::part(study, at), |earlier| Ok(Some(earlier)))? {
            add_files(
                &staged,
                &format!("{name}/"),
                &part,
                Page { parent: Some("../../index.html"), ..R::page(&part) },
                origin,
            )?;
        }
        progress.symbol_done();
        Ok(())
    })?;
    add_files(&staged, "", study, R::page(study), origin)?;
    if !folders.is_empty() || study.command == Command::Score {
        R::overview(study)?.into_iter().try_for_each(|(name, contents)| staged.add(name.to_owned(), &contents))?;
    }
    progress.check()?;
    staged.commit()
}

fn add_files<R: Reported>(
    staged: &Staged,
    prefix: &str,
    study: &Study<R>,
    page: Page,
    origin: Option<&Path>,
) -> Result<()> {
    let add = |name: &str, contents: &[u8]| staged.add(format!("{prefix}{name}"), contents);
    let carried = [sheets::TRADES, sheets::CALLS, sheets::RULES]
        .into_iter()
        .filter_map(|name| Some((name, std::fs::read(origin?.join(name)).ok()?)));
    let text_files = || {
        add(FRONT_PAGE, html::render(&page)?.as_bytes())?;
        add(RESULT, json(study)?.as_bytes())?;
        sheets::of_symbol(&study.tables)?
            .into_iter()
            .chain(carried)
            .try_for_each(|(name, contents)| add(name, &contents))
    };
    let charts: Vec<_> = page.charts().collect();
    let (text, pictures) = rayon::join(text_files, || {
        charts.par_iter().try_for_each(|chart| add(&format!("{}.png", chart.file), &draw::png(chart)?))
    });
    text.and(pictures)
}

fn read<R: Reported>(text: &str) -> serde_json::Result<Study<R>> {
    serde_json::from_str(text)
}

/// A study of any kind that has a report.
#[allow(missing_docs)]
pub enum AnyStudy {
    Run(Study<RunResult>),
    Scan(Study<ScanResult>),
    Score(Study<ScoreResult>),
}

macro_rules! whichever {
    ($any:expr, $study:ident => $then:expr) => {
        match $any {
            AnyStudy::Run($study) => $then,
            AnyStudy::Scan($study) => $then,
            AnyStudy::Score($study) => $then,
        }
    };
}

#[allow(missing_docs)]
impl AnyStudy {
    /// Reads a result.json.
    pub fn open(path: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            schema: u32,
            command: Option<Command>,
        }
        let (text, _) = read_text(path)?;
        let spoilt =
            |cause| bad_data!("{path}: not a result that fairodds saved ({cause}). Give the result.json of a report");
        let study = match serde_json::from_str(&text).map_err(spoilt)? {
            Header { schema, .. } if schema != SCHEMA => {
                return Err(bad_data!(
                    "{path}: its schema is {schema}, and this fairodds reads {SCHEMA}. Upgrade fairodds"
                ));
            }
            Header { command: Some(Command::Scan), .. } => read(&text).map(Self::Scan),
            Header { command: Some(Command::Score), .. } => read(&text).map(Self::Score),
            _ => read(&text).map(Self::Run),
        };
        Some(study.map_err(spoilt)?)
            .filter(Self::has_results)
            .ok_or_else(|| bad_data!("{path}: it holds no result to draw. Run the study again"))
    }

    pub fn has_results(&self) -> bool {
        whichever!(self, study => !study.results.is_empty())
    }

    pub fn failed(&self) -> &[crate::study::Failure] {
        whichever!(self, study => &study.failed)
    }

    /// How many symbols `--resume` did not have to do again.
    pub fn reused(&self) -> usize {
        whichever!(self, study => study.kept.reused)
    }

    /// Copies a list's details out of its report folder, so that they outlast the progress kept there.
    pub(crate) fn keep_details_aside(&mut self) -> Result<()> {
        whichever!(self, study => study.kept.set_aside())
    }

    /// The study's warnings, then each symbol's.
    pub fn warnings(&self) -> Vec<String> {
        let (own, by_symbol, in_list) =
            whichever!(self, study => (&study.warnings, Reported::warnings(study), study.list.is_some()));
        let named = by_symbol.into_iter().flat_map(|(symbol, warnings)| {
            warnings.iter().map(move |warning| if in_list { format!("{symbol}: {warning}") } else { warning.clone() })
        });
        own.iter().cloned().chain(named).collect()
    }

    pub fn to_json(&self) -> Result<String> {
        whichever!(self, study => study.to_json())
    }

    pub fn to_html(&self) -> Result<String> {
        whichever!(self, study => study.to_html())
    }

    pub fn summary(&self) -> String {
        whichever!(self, study => study.to_string())
    }

    /// The CSV files that sum the study up or, given a result's place, that result's long ones.
    pub fn sheets(&self, of_result: Option<usize>) -> Result<Vec<Sheet>> {
        whichever!(self, study => match of_result.filter(|&at| at < study.results.len()) {
            None => Reported::overview(study),
            Some(at) => Reported::part(study, at)?.map_or(Ok(vec![]), |part| sheets::of_symbol(&part.tables)),
        })
    }

    /// `read_from` is the result.json that the study came from, if it did.
    pub fn save(&self, folder: &Path, read_from: Option<&Path>, progress: &Progress) -> Result<()> {
        let origin = read_from.filter(|path| path.ends_with(RESULT)).map(parent);
        whichever!(self, study => save(study, folder, origin, progress))
    }
}
