//! Imports run one way, between folders and inside each.

use crate::support::project;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

type Module = Vec<String>;
/// Each module's code, without its tests.
type Sources = BTreeMap<Module, String>;

fn read(folder: &Path, module: &Module, sources: &mut Sources) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().display().to_string();
        let own = if ["mod", "lib"].contains(&&*name) { module.clone() } else { [module.clone(), vec![name]].concat() };
        if path.is_dir() {
            read(&path, &own, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") && own != ["main"] {
            let text = fs::read_to_string(path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
            sources
                .insert(own, code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"));
        }
    }
}

/// Every path in `a::{b, c::{d, e}}`, which `text` starts with.
fn spelt_out(text: &str) -> Vec<Module> {
    let (mut paths, mut open, mut path) = (Vec::new(), Vec::<Module>::new(), Module::new());
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut rest = text;
    loop {
        let end = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        path.extend(Some(rest[..end].to_owned()).filter(|word| !word.is_empty() && word != "self"));
        rest = &rest[end..];
        if let Some(after) = rest.strip_prefix("::") {
            rest = after;
        } else if let Some(after) = rest.strip_prefix('{').filter(|_| end == 0) {
            open.push(path.clone());
            rest = after.trim_start();
        } else {
            paths.extend((end > 0).then(|| path.clone()));
            let Some(next) = rest.find([',', '}']).filter(|_| !open.is_empty()) else { return paths };
            if rest[next..].starts_with('}') {
                open.pop();
            }
            path = open.last().cloned().unwrap_or_default();
            rest = rest[next + 1..].trim_start();
        }
    }
}

/// The module that defines what `path` names, as seen from `from`.
fn resolve(sources: &Sources, from: &Module, path: &[String]) -> Module {
    let Some((name, rest)) = path.split_first() else { return from.clone() };
    let child = [from.clone(), vec![name.clone()]].concat();
    match name.as_str() {
        "crate" => resolve(sources, &vec![], rest),
        "super" => resolve(sources, &from[..from.len() - 1].to_vec(), rest),
        _ if sources.contains_key(&child) => resolve(sources, &child, rest),
        _ => {
            let exports =
                ["pub use ", "pub(crate) use "].into_iter().flat_map(|start| sources[from].split(start).skip(1));
            let exported = exports.flat_map(spelt_out).find(|path| path.last() == Some(name));
            exported.map_or_else(|| from.clone(), |path| resolve(sources, from, &path))
        }
    }
}

fn imports(sources: &Sources) -> BTreeSet<(Module, Module)> {
    let mut imports = BTreeSet::new();
    for (module, code) in sources.iter().filter(|(module, _)| !module.is_empty()) {
        let children = sources.keys().filter(|other| other.len() == module.len() + 1 && other.starts_with(module));
        let starts = ["crate".to_owned(), "super".to_owned()]
            .into_iter()
            .chain(children.map(|child| child[module.len()].clone()));
        // A folder's list of exports is followed through, and is no import of its own.
        let statements = code
            .split(';')
            .filter(|statement| !statement.contains("pub use ") && !statement.contains("pub(crate) use "));
        let code = statements.collect::<Vec<_>>().join(";");
        for start in starts {
            let found = code.match_indices(&format!("{start}::")).map(|(at, _)| at).collect::<Vec<_>>();
            for at in
                found.into_iter().filter(|&at| !code[..at].ends_with(|c: char| c.is_alphanumeric() || "_:".contains(c)))
            {
                imports
                    .extend(spelt_out(&code[at..]).iter().map(|path| (module.clone(), resolve(sources, module, path))));
            }
        }
    }
    imports.retain(|(from, to)| from != to && !to.is_empty());
    imports
}

/// The imports between siblings that are part of a circle.
fn circles(imports: &BTreeSet<(Module, Module)>) -> Vec<String> {
    let as_siblings = |(from, to): &(Module, Module)| {
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        [from, to].map(|module| module[..module.len().min(shared + 1)].join("::"))
    };
    let mut edges: BTreeSet<[String; 2]> = imports.iter().map(as_siblings).collect();
    loop {
        let before = edges.clone();
        edges.retain(|[from, to]| {
            before.iter().any(|edge| edge[0] == *to) && before.iter().any(|edge| edge[1] == *from)
        });
        if edges == before {
            return edges.iter().map(|edge| edge.join(" -> ")).collect();
        }
    }
}

fn of_the_project() -> Sources {
    let mut sources = Sources::new();
    read(&project("src"), &vec![], &mut sources);
    sources
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_eq!(circles(&imports(&of_the_project())), [""; 0]);
}

#[test]
fn a_circle_is_found_through_exports() {
    let mut sources = of_the_project();
    *sources.get_mut(&vec!["market".to_owned(), "quote".to_owned()]).unwrap() +=
        "use crate::{Result, market::{Instrument}};";
    assert!(circles(&imports(&sources)).contains(&"market::quote -> market::instrument".to_owned()));
}

#[test]
fn a_module_imports_only_from_those_listed_above_it() {
    let sources = of_the_project();
    let listed = sources[&vec![]]
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let order: Vec<&str> = listed.collect();
    let place = |module: &Module| order.iter().position(|name| *name == module[0]).unwrap();
    for (from, to) in imports(&sources) {
        assert!(place(&to) <= place(&from), "{from:?} imports {to:?}");
        if from[0] == "report" {
            assert!(!["panel", "assess", "book", "live", "commands"].contains(&&*to[0]), "{from:?} may run a study");
        }
    }
}
