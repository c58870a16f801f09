//! `inspect` for the terminal.

use crate::{
    load::{PriceField, Void, Voided},
    report::render::terminal,
    result::{Inspected, Rolled, Study},
    words::{count, printable, some_of},
};
use std::collections::BTreeMap;

pub fn inspected(study: &Study<Inspected>) -> String {
    let described = study.results.iter().map(describe);
    described.chain((study.results.len() > 1).then(|| findings(&study.results))).collect::<Vec<_>>().join("\n")
}

/// A row for every doubtful day of every symbol, and for each of their other findings.
fn findings(results: &[Inspected]) -> String {
    let mut rows = Vec::new();
    for result in results {
        let symbol = printable(&result.symbol);
        let codes: Vec<String> = result
            .doubtful
            .iter()
            .map(|day| serde_json::json!(day.code).as_str().unwrap_or_default().to_owned())
            .collect();
        let facts = |text: &str| printable(text.split(". ").next().unwrap_or_default());
        rows.extend(result.refusals.iter().map(|refusal| vec![symbol.clone(), "refused".into(), facts(refusal)]));
        rows.extend(voided(&result.voided).into_iter().map(|text| vec![symbol.clone(), "void".into(), text]));
        for (day, code) in result.doubtful.iter().zip(&codes) {
            rows.push(vec![symbol.clone(), code.clone(), format!("{} ({:+.1}%)", day.date, day.size * 100.0)]);
        }
        for finding in result.findings.iter().filter(|finding| !codes.contains(&finding.code)) {
            rows.push(vec![symbol.clone(), finding.code.clone(), facts(&finding.message)]);
        }
    }
    match rows.len() {
        0 => "Findings: none\n".into(),
        _ => format!("Findings\n{}\n", terminal::grid(rows.into_iter(), &[false; 3])),
    }
}

/// A line for each field and reason. `--json` lists every day.
fn voided(voided: &[Voided]) -> Vec<String> {
    let mut kinds = BTreeMap::<(Void, PriceField), Vec<_>>::new();
    voided.iter().for_each(|voided| kinds.entry((voided.code, voided.field)).or_default().push(voided.date));
    let line = |((code, field), dates): ((Void, PriceField), Vec<_>)| {
        let days = match &dates[..] {
            [first, _, _, _, _, .., last] => format!("from {first} to {last}"),
            few => format!("on {}", some_of(few, 5)),
        };
        format!("{} {days}: {}", count(dates.len(), &field.to_string()), code.reason())
    };
    kinds.into_iter().map(line).collect()
}

fn describe(result: &Inspected) -> String {
    let (data, reading) = (&result.data, &result.reading);
    let columns: Vec<_> = reading.columns.iter().map(|(role, column)| format!("{role} = {column}")).collect();
    let closes = data.first_close.zip(data.last_close).map(|(first, last)| ("closes", format!("{first} to {last}")));
    let facts = [
        Some(("file", result.file.clone())),
        Some(("span", format!("{}, {} to {}", count(data.days, result.bar.word()), data.first, data.last))),
        closes,
        Some(("columns", columns.join(", "))),
        Some(("dates", reading.date_format.clone())),
        reading.decimal_comma.then(|| ("numbers", "decimal comma".into())),
        Some(("adjustment", reading.adjustment.clone())),
        Some((
            "trading week",
            if result.trading_week.is_empty() {
                "none: weekly or monthly bars".into()
            } else {
                result.trading_week.join(" ")
            },
        )),
        Some((
            "exchange",
            match &result.exchange {
                Some(code) if result.is_recognised => format!("{code}, as the dates show"),
                Some(code) => code.clone(),
                None => "none".into(),
            },
        )),
        result.warnings.is_empty().then(|| ("warnings", "none".into())),
    ];
    let roll = |roll: &Rolled| {
        format!("{}  {} at {} to {} at {}", roll.date, roll.from, roll.from_close, roll.to, roll.to_close)
    };
    let rolls: Vec<String> = result.rolls.iter().map(roll).collect();
    let labelled =
        |label: &'static str, texts: &[String]| texts.iter().map(|text| (label, text.clone())).collect::<Vec<_>>();
    let lists = [
        labelled("decided", &reading.decisions),
        labelled("void", &voided(&result.voided)),
        labelled("refused", &result.refusals),
        labelled("roll", &rolls),
        labelled("skipped", &reading.skipped),
        labelled("warning", &result.warnings),
    ]
    .concat();
    let rows = facts.into_iter().flatten().chain(lists).map(|(name, text)| vec![name.to_owned(), printable(&text)]);
    format!("{}\n{}\n", printable(&result.symbol), terminal::grid(rows, &[false, false]))
}
