//! Strategy files, and the ready-made ones that are built in.

use super::{Plan, combine::Method, learn::Learn, react::React};
use crate::{
    Result,
    load::{Fingerprint, read_text},
    rule::Rule,
    words,
};
use serde::Deserialize;
use std::path::Path;

const MAX_PARTS: usize = 64;

macro_rules! built_in {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../strategies/", $name, ".toml")))),*] };
}

/// Each ready-made strategy's name and file.
pub const BUILT_IN: [(&str, &str); 16] = built_in!(
    "day-of-week" "day-of-month" "turn-of-month" "pre-holiday" "halloween" "january" "santa-claus"
    "option-expiry-week" "buy-and-hold" "learn-dow" "learn-dom" "learn-tdom" "learn-month" "learn-blend"
    "turnaround-tuesday" "outlook"
);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StrategyFile {
    name: Option<String>,
    #[serde(rename = "description")]
    _description: Option<String>,
    long: Option<Rule>,
    short: Option<Rule>,
    learn: Option<Learn>,
    outlook: Option<Outlook>,
    react: Option<React>,
    combine: Option<Combine>,
}

/// It has no setting.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outlook {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Combine {
    method: Method,
    /// Built-in names, or paths from this file's folder.
    members: Vec<String>,
}

/// The name and plan of a built-in strategy or a file. The files that were read join `sources`.
pub fn resolve(name: &str, sources: &mut Vec<Fingerprint>) -> Result<(String, Plan)> {
    read(name, Path::new(""), sources, &mut 0)
}

fn read(name: &str, folder: &Path, sources: &mut Vec<Fingerprint>, parts: &mut usize) -> Result<(String, Plan)> {
    *parts += 1;
    if *parts > MAX_PARTS {
        return Err(bad_usage!(
            "{name}: a strategy may have at most {MAX_PARTS} parts. Check that no file includes itself"
        ));
    }
    let path = folder.join(name);
    let text = match BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, text)) => (*text).to_owned(),
        None if path.extension().is_none() && !path.is_file() => {
            let known = BUILT_IN.map(|(name, _)| name);
            let hint = words::suggestion(name, known);
            return Err(bad_usage!(
                "no strategy is called `{}`.{hint} Give a .toml file, or one of {}",
                words::excerpt(name),
                known.join(", ")
            ));
        }
        None => {
            let (text, source) = read_text(&path.display().to_string())?;
            sources.push(source);
            text
        }
    };
    let file: StrategyFile = toml::from_str(&text).map_err(|cause| bad_usage!("{}: {cause}", path.display()))?;
    let plan = match (file.long, file.short, file.learn, file.outlook, file.react, file.combine) {
        (long, short, None, None, None, None) if long.is_some() || short.is_some() => Plan::Rules { long, short },
        (None, None, Some(learn), None, None, None) => Plan::Learn(learn),
        (None, None, None, Some(_), None, None) => Plan::Outlook,
        (None, None, None, None, Some(react), None) => Plan::React(react),
        (None, None, None, None, None, Some(Combine { method, members })) if !members.is_empty() => {
            let member = |member: &String| Ok(read(member, path.parent().unwrap_or(folder), sources, parts)?.1);
            let members: Vec<Plan> = members.iter().map(member).collect::<Result<_>>()?;
            if method == Method::Average && !members.iter().all(Plan::forecasts) {
                return Err(bad_usage!(
                    "{}: only strategies that learn give probabilities to average. Use method = \"vote\"",
                    path.display()
                ));
            }
            Plan::Combine(method, members)
        }
        _ => {
            return Err(bad_usage!(
                "{}: a strategy has exactly one of: long and short rules, [learn], [outlook], [react], or [combine] with members",
                path.display()
            ));
        }
    };
    Ok((file.name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into_owned()), plan))
}
