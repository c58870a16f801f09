//! A study's tables as CSV and Parquet.

use super::parquet;
use crate::{
    Error, Result,
    market::Side,
    study::result::{
        DayRow, FillRow, Listed, PaymentRow, RunResult, ScanResult, ScannedRule, ScoreResult, Study, TableResult,
        Tables,
    },
};
use serde::Serialize;
use serde_json::{Map, Value, json};

/// A file's name and contents.
pub type Sheet = (&'static str, Vec<u8>);

const TRADES: &str = "trades.csv";
const CALLS: &str = "calls.csv";
const EQUITY: &str = "equity.csv";
const FILLS: &str = "fills.csv";
const PAYMENTS: &str = "payments.csv";
const YEARS: &str = "years.csv";
const RULES: &str = "rules.csv";
/// The tables that result.json does not hold.
pub const LONG_TABLES: [&str; 7] = [TRADES, CALLS, RULES, YEARS, EQUITY, FILLS, PAYMENTS];

/// Users' text, with an apostrophe in front if a spreadsheet would take it for a formula.
pub fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    bad_data!("cannot write a table: {cause}. Use --no-report to do without")
}

pub fn csv<Row: Serialize>(header: &str, rows: impl IntoIterator<Item = Row>) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(format!("{header}\n").into_bytes());
    rows.into_iter().try_for_each(|row| writer.serialize(row)).map_err(failed)?;
    writer.into_inner().map_err(failed)
}

/// The long tables of one symbol: its trades and calls, its rules, or all three.
pub fn of_symbol(tables: &Tables) -> Result<Vec<Sheet>> {
    let mut sheets = Vec::new();
    if !tables.calls.is_empty() {
        let word = |side, [long, short, none]: [&'static str; 3]| match side {
            Some(Side::Long) => long,
            Some(Side::Short) => short,
            None => none,
        };
        let row = |day: &DayRow| {
            let (call, moved) = (word(day.side, ["long", "short", "none"]), word(day.winner, ["up", "down", "flat"]));
            (day.date, call, day.probability, day.expected_return, day.total_return, moved, day.net, day.size)
        };
        let calls = tables.calls.iter().map(row);
        sheets.push((
            TRADES,
            csv("side,entry_date,entry_price,exit_date,exit_price,days,quantity,gross,costs,net,open,best,best_date,worst,worst_date,exit_reason,entry_time,exit_time,rolls,roll_costs", &tables.trades)?,
        ));
        sheets.push((CALLS, csv("date,call,probability,expected_return,return,move,net,size", calls)?));
    }
    let has_days = !tables.calls.is_empty() || !tables.equity.is_empty();
    if has_days && !tables.years.is_empty() {
        sheets.push((YEARS, csv("year,days,trades,net,effect,informedness", &tables.years)?));
    }
    if !tables.equity.is_empty() {
        let fills = tables.fills.iter().map(|fill| FillRow {
            symbol: inert(&fill.symbol),
            legs: inert(&fill.legs),
            contract: fill.contract.as_deref().map(inert),
            ..fill.clone()
        });
        let payments = tables.payments.iter().map(|payment| PaymentRow {
            symbol: payment.symbol.as_deref().map(inert),
            leg: payment.leg.as_deref().map(inert),
            ..*payment
        });
        sheets.push((EQUITY, csv("date,equity,net,interest,return,long,short", &tables.equity)?));
        sheets.push((FILLS, csv("date,at,symbol,action,value,price,costs,reason,legs,quantity,contract,cash", fills)?));
        sheets.push((PAYMENTS, csv("date,kind,symbol,leg,cash", payments)?));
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
                (rule.score, rule.hold.clone()),
            )
        };
        let header = "rule,side,effect,effect_low,effect_high,t,p,p_adjusted,p_across_list,informedness,edge_per_bet,trades,net,break_even_bp,verdict,like,score,hold";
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
    let parquet = parquet::table(&rows, &["gross", "costs", "net", "out_of_sample_net"]).map_err(failed)?;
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

pub fn of_cells(study: &Study<TableResult>) -> Result<Sheet> {
    let mut rows = Vec::new();
    for (result, cell) in study.results.iter().flat_map(|result| result.cells.iter().map(move |cell| (result, cell))) {
        let named = (inert(&result.symbol), &cell.row, &cell.column, &cell.period, cell.days);
        rows.push((
            named,
            [cell.mean, cell.median, cell.deviation, cell.share_up, cell.effect, cell.t, cell.p, cell.p_adjusted],
        ));
    }
    Ok(("cells.csv", csv("symbol,row,column,period,days,mean,median,deviation,share_up,effect,t,p,p_adjusted", rows)?))
}
