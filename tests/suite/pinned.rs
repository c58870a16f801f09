//! What the product gives for a spread of commands, so that no figure changes unnoticed.
//!
//! `FAIRODDS_PIN=1 cargo test pinned` writes the figures again. Each one that moves needs a line in CHANGELOG.md.

use crate::support::{Desk, project};
use serde_json::Value;
use std::fs;

const PINNED: &str = "tests/pinned";
/// What only draws the report, or says again what was asked.
const LEFT_OUT: [&str; 10] =
    ["detail", "curves", "groups", "heat", "hull", "settings", "version", "inputs", "findings", "three_class"];
const TABLES: [&str; 8] =
    ["trades.csv", "calls.csv", "years.csv", "rules.csv", "symbols.csv", "equity.csv", "fills.csv", "payments.csv"];

/// The first two places of a list, and the last.
fn sampled(length: usize) -> impl Iterator<Item = usize> {
    (0..length).filter(move |&at| at < 2 || at + 1 == length)
}

fn is_flat(value: &Value) -> bool {
    match value {
        Value::Array(values) => values.len() <= 3 && !values.iter().any(|value| value.is_object() || value.is_array()),
        other => !other.is_object(),
    }
}

/// A line for each object, with its own figures.
fn flatten(path: &str, value: &Value, lines: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            let kept = || fields.iter().filter(|(key, _)| !LEFT_OUT.contains(&key.as_str()));
            let own: String =
                kept().filter(|(_, value)| is_flat(value)).map(|(key, value)| format!(" {key}={value}")).collect();
            lines.push(format!("{path}:{own}"));
            for (key, value) in kept().filter(|(_, value)| !is_flat(value)) {
                flatten(&format!("{path}.{key}"), value, lines);
            }
        }
        Value::Array(values) if !is_flat(value) => {
            for at in sampled(values.len()) {
                flatten(&format!("{path}[{}/{}]", at + 1, values.len()), &values[at], lines);
            }
        }
        _ => lines.push(format!("{path}: {value}")),
    }
}

fn figures(desk: &Desk, case: &str, arguments: &str) -> Vec<String> {
    let mut lines = Vec::new();
    match arguments.split(' ').next().unwrap() {
        "dates" | "orders" => return desk.ends(0, arguments).0.lines().map(String::from).collect(),
        "inspect" => flatten("study", &desk.json(arguments), &mut lines),
        _ => flatten("study", &desk.json(&format!("{arguments} --out {case}")), &mut lines),
    }
    for name in TABLES {
        let Ok(table) = fs::read_to_string(desk.path(&format!("{case}/{name}"))) else { continue };
        let rows: Vec<&str> = table.lines().collect();
        lines.extend(sampled(rows.len()).map(|at| format!("{name}[{}/{}]: {}", at + 1, rows.len(), rows[at])));
    }
    lines
}

/// Logarithms and powers may differ in their last place between systems.
fn agree(pinned: &str, now: &str) -> bool {
    let words = |line: &'_ str| line.split([' ', '=', ',', '[', ']']).map(String::from).collect::<Vec<_>>();
    let is_close = |(pinned, now): (&String, &String)| match (pinned.parse::<f64>(), now.parse::<f64>()) {
        (Ok(pinned), Ok(now)) => (pinned - now).abs() <= 1e-13 * pinned.abs().max(1.0),
        _ => pinned == now,
    };
    let (pinned, now) = (words(pinned), words(now));
    pinned.len() == now.len() && pinned.iter().zip(&now).all(is_close)
}

#[test]
fn commands_give_the_pinned_figures() {
    let desk = Desk::new();
    for folder in ["data", "data/euro", "data/simulated-corn", "strategies/books"] {
        desk.copy(folder, folder);
    }
    desk.copy(&format!("{PINNED}/inputs"), "inputs");
    let mut differences = Vec::new();
    for line in fs::read_to_string(project(&format!("{PINNED}/cases.txt"))).unwrap().lines() {
        let (case, arguments) = line.split_once(": ").unwrap();
        let (file, now) = (project(&format!("{PINNED}/figures/{case}.txt")), figures(&desk, case, arguments));
        if std::env::var_os("FAIRODDS_PIN").is_some() {
            fs::write(&file, now.join("\n") + "\n").unwrap();
        }
        let pinned = fs::read_to_string(file).unwrap();
        if pinned.lines().count() != now.len() {
            differences.push(format!("{case} has {} lines, not {}", now.len(), pinned.lines().count()));
        }
        let changed = pinned.lines().zip(&now).find(|(pinned, now)| !agree(pinned, now));
        differences.extend(changed.map(|(pinned, now)| format!("{case} has\n  {now}\nnot\n  {pinned}")));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn every_released_flag_is_still_taken() {
    for line in fs::read_to_string(project(&format!("{PINNED}/flags.txt"))).unwrap().lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = Desk::new().ends(0, &format!("{command} --help")).0;
        for flag in flags.split(' ') {
            assert!(help.lines().any(|line| line.split_whitespace().next() == Some(flag)), "{command} {flag}");
        }
    }
}
