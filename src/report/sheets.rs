//! A study's tables as CSV and Parquet.

use crate::{
    Error, Result,
    market::{Money, PriceSeries},
    study::{RunResult, ScanResult, ScannedRule, ScoreResult, Study, list::Listed, store::Tables},
};
use polars::prelude::{Column, DataFrame, ParquetWriter};
use rust_decimal::Decimal;
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::{
    io::BufRead,
    path::{Path, PathBuf},
};

/// A file's name and contents.
pub type Sheet = (&'static str, Vec<u8>);

pub const TRADES: &str = "trades.csv";
pub const CALLS: &str = "calls.csv";
pub const RULES: &str = "rules.csv";

/// Users' text, with an apostrophe in front if a spreadsheet would take it for a formula.
fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    bad_data!("cannot write a table: {cause}. Use --no-report to do without")
}

fn csv<Row: Serialize>(header: &str, rows: impl IntoIterator<Item = Row>) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(format!("{header}\n").into_bytes());
    rows.into_iter().try_for_each(|row| writer.serialize(row)).map_err(failed)?;
    writer.into_inner().map_err(failed)
}

/// The long tables of one symbol: its trades and calls, its rules, or all three.
pub fn of_symbol(tables: &Tables) -> Result<Vec<Sheet>> {
    let mut sheets = Vec::new();
    if !tables.calls.is_empty() {
        let word = |words: [&'static str; 3], sign: i8| words[(sign.signum() + 1) as usize];
        let calls = tables.calls.iter().map(|day| {
            (
                day.0,
                word(["short", "none", "long"], day.1),
                day.2,
                day.3,
                day.4,
                word(["down", "flat", "up"], day.5),
                day.6,
            )
        });
        sheets.push((
            TRADES,
            csv("side,entry_date,entry_price,exit_date,exit_price,days,quantity,gross,costs,net,open", &tables.trades)?,
        ));
        sheets.push((CALLS, csv("date,call,probability,expected_return,return,move,net", calls)?));
    }
    if !tables.rules.is_empty() {
        let row = |rule: &'_ ScannedRule| {
            let (low, high) = rule.interval.unzip();
            let tests = (rule.effect, low, high, rule.t, rule.p, rule.p_adjusted, rule.p_across_list);
            (
                rule.rule.clone(),
                rule.side,
                tests,
                (rule.informedness, rule.edge_per_bet, rule.trades, rule.net, rule.break_even_bp),
                rule.verdict,
                rule.like.clone(),
            )
        };
        let header = "rule,side,effect,effect_low,effect_high,t,p,p_adjusted,p_across_list,informedness,edge_per_bet,trades,net,break_even_bp,verdict,like";
        sheets.push((RULES, csv(header, tables.rules.iter().map(row))?));
    }
    Ok(sheets)
}

pub fn run_row(result: &RunResult) -> Value {
    let (pnl, test, informed) =
        (&result.pnl, result.significance.returns, result.significance.informedness.interval.unzip());
    json!({
        "verdict": result.verdict, "days": result.scored.days, "trades": pnl.trades, "gross": pnl.gross, "costs": pnl.costs, "net": pnl.net,
        "sharpe": pnl.sharpe, "break_even_bp": pnl.break_even_bp,
        "informedness": result.bookmaker.informedness, "informedness_low": informed.0, "informedness_high": informed.1,
        "effect": test.effect, "t": test.t, "p": result.across_list.map(|across| across.p).or(test.p),
    })
}

pub fn scan_row(result: &ScanResult) -> Value {
    let (best, unseen) = (result.best(), result.out_of_sample.as_ref().filter(|unseen| unseen.pnl.trades > 0));
    json!({
        "verdict": result.verdict(), "days": result.scored.days, "rules_tried": result.rules_tried, "survivors": result.survivors,
        "rule": best.map(|best| &best.rule), "side": best.map(|best| best.side), "net": best.map(|best| best.net),
        "t": best.map(|best| best.t), "p_adjusted": best.map(|best| best.p_adjusted),
        "out_of_sample_net": unseen.map(|unseen| unseen.pnl.net), "out_of_sample_p": unseen.and_then(|unseen| unseen.significance.returns.p),
    })
}

/// A row for each symbol, as CSV and as Parquet.
pub fn of_list<R: Listed>(study: &Study<R>, own: fn(&R) -> Value) -> Result<Vec<Sheet>> {
    let row = |result: &R| -> Map<String, Value> {
        let across = result.across_list();
        let end = json!({"p_holm": across.map(|across| across.p_holm), "p_bh": across.map(|across| across.p_bh), "warnings": result.warnings().len()});
        [json!({"symbol": result.symbol()}), own(result), end]
            .iter()
            .filter_map(Value::as_object)
            .flat_map(Map::clone)
            .collect()
    };
    let rows: Vec<_> = study.results.iter().map(row).collect();
    let names: Vec<&str> = rows.first().into_iter().flat_map(Map::keys).map(String::as_str).collect();
    let column = |name: &&str| {
        let values = || rows.iter().map(|row| &row[*name]);
        let amounts = || {
            values().map(|value| {
                value.as_str().and_then(|text| Money::try_from(text.to_owned()).ok()).map(Money::trillionths)
            })
        };
        match values().find(|value| !value.is_null()) {
            _ if ["gross", "costs", "net", "out_of_sample_net"].contains(name) => {
                let decimals = amounts().collect::<polars::prelude::Int128Chunked>().into_decimal_unchecked(38, 12);
                polars::prelude::IntoColumn::into_column(decimals).with_name((*name).into())
            }
            Some(Value::String(_)) => Column::new((*name).into(), values().map(Value::as_str).collect::<Vec<_>>()),
            Some(whole) if whole.is_i64() => {
                Column::new((*name).into(), values().map(Value::as_i64).collect::<Vec<_>>())
            }
            _ => Column::new((*name).into(), values().map(Value::as_f64).collect::<Vec<_>>()),
        }
    };
    let mut parquet = Vec::new();
    DataFrame::new(rows.len(), names.iter().map(column).collect())
        .and_then(|mut frame| ParquetWriter::new(&mut parquet).finish(&mut frame))
        .map_err(failed)?;
    let cell = |(name, value): (&String, &Value)| match value.as_str() {
        Some(text) if name == "symbol" => Value::from(inert(text)),
        _ => value.clone(),
    };
    Ok(vec![
        ("symbols.csv", csv(&names.join(","), rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>()))?),
        ("symbols.parquet", parquet),
    ])
}

/// Every single figure of every model, one to a row.
pub fn of_scores(study: &Study<ScoreResult>) -> Result<Vec<Sheet>> {
    let mut rows = Vec::new();
    for result in &study.results {
        let mut add = |class: &str, figures: Value| {
            let single = figures
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(name, value)| value.is_number() || *name == "dollars" && value.is_string());
            rows.extend(single.map(|(name, value)| (inert(&result.model), inert(class), name.clone(), value.clone())));
        };
        add("", json!(result));
        result.classes.iter().for_each(|(label, scores)| add(label, json!(scores)));
    }
    Ok(vec![("scores.csv", csv("model,class,measure,value", rows)?)])
}

/// Cleaned bars on their way to a file, which appears only when they are all written.
pub struct Export {
    path: PathBuf,
    writer: csv::Writer<tempfile::NamedTempFile>,
}

impl Export {
    const HEADER: &str = "symbol,date,open,high,low,adj_close,close";

    pub fn new(path: &Path) -> Result<Self> {
        let is_ours = |file| {
            std::io::BufReader::new(file).lines().next().is_none_or(|line| line.is_ok_and(|line| line == Self::HEADER))
        };
        if path.exists() && !(path.is_file() && std::fs::File::open(path).is_ok_and(is_ours)) {
            return Err(bad_data!(
                "{} exists and is not an export of fairodds, so it will not be replaced. Choose another name",
                path.display()
            ));
        }
        let file = super::folder::temporary(0o666)
            .tempfile_in(super::folder::parent(path))
            .map_err(|cause| Error::io("write", path, cause))?;
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        writer.write_record(Self::HEADER.split(',')).map_err(|cause| Error::io("write", path, cause))?;
        Ok(Self { path: path.to_owned(), writer })
    }

    pub fn add(&mut self, symbol: &str, series: &PriceSeries) -> Result<()> {
        let (symbol, plain) = (inert(symbol), |price: Option<Decimal>| price.map(|price| price.normalize()));
        let rows = series.bars.iter().zip(&series.extremes).enumerate().map(|(at, (bar, extremes))| {
            (
                &symbol,
                bar.date,
                [bar.open, extremes.high, extremes.low, Some(series.close(at).adjusted), Some(bar.close)].map(plain),
            )
        });
        rows.into_iter()
            .try_for_each(|row| self.writer.serialize(row))
            .map_err(|cause| Error::io("write", &self.path, cause))
    }

    pub fn finish(self) -> Result<()> {
        let file = self.writer.into_inner().map_err(|cause| Error::io("write", &self.path, cause.error()))?;
        file.persist(&self.path).map(drop).map_err(|cause| Error::io("write", &self.path, cause.error))
    }
}
