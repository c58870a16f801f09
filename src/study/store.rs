//! The long tables behind a result, and the files that keep a list's out of memory.

use super::{ScannedRule, job::Finished};
use crate::{
    Error, Result,
    engine::{Ledger, Record, Tape, Terms, Trade},
    load::Fingerprint,
    market::Money,
    strategy::Side,
};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TradeRow {
    pub side: Side,
    pub entry_date: NaiveDate,
    pub entry_price: Decimal,
    pub exit_date: NaiveDate,
    pub exit_price: Decimal,
    pub days: usize,
    pub quantity: Decimal,
    pub gross: Money,
    pub costs: Money,
    pub net: Money,
    pub open: bool,
}

impl TradeRow {
    pub fn of(trade: &Trade, terms: &Terms) -> Self {
        let &Trade {
            side,
            entry: (entry_date, entry_price),
            exit: (exit_date, exit_price),
            gross,
            costs,
            net,
            open,
            ..
        } = trade;
        let quantity = trade.exposure.checked_div(terms.multiplier).unwrap_or(Decimal::MAX).normalize();
        Self {
            side,
            entry_date,
            entry_price,
            exit_date,
            exit_price,
            days: trade.days.len(),
            quantity,
            gross,
            costs,
            net,
            open,
        }
    }
}

/// One scored day: its date, side, probability, expected return, return, direction and net.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DayRow(pub NaiveDate, pub i8, pub Option<f64>, pub Option<f64>, pub f64, pub i8, pub Money);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tables {
    pub trades: Vec<TradeRow>,
    pub calls: Vec<DayRow>,
    pub rules: Vec<ScannedRule>,
}

impl Tables {
    pub fn of_record(tape: &Tape, record: &Record, ledger: &Ledger, terms: &Terms) -> Result<Self> {
        let (mut forecasts, mut before) = (record.forecasts.iter().peekable(), Money::ZERO);
        let mut calls = Vec::with_capacity(record.sides.len());
        for (day, found) in tape.scored().iter().enumerate() {
            let call = forecasts.next_if(|(at, _)| *at == day).map(|(_, call)| call);
            let (probability, expected) =
                (call.and_then(|call| call.probability), call.and_then(|call| call.expected_return));
            calls.push(DayRow(
                tape.date(found),
                record.sides[day],
                probability,
                expected,
                found.total_return,
                found.direction,
                ledger.marks[day].net.minus(before)?,
            ));
            before = ledger.marks[day].net;
        }
        Ok(Self {
            trades: ledger.trades.iter().map(|trade| TradeRow::of(trade, terms)).collect(),
            calls,
            rules: vec![],
        })
    }
}

/// A folder with a file for each finished symbol, named by a hash of all that its result depends on.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    _temporary: Option<tempfile::TempDir>,
}

/// Where the details of a list's results are.
#[derive(Debug, Default)]
pub struct Kept {
    pub store: Option<Store>,
    /// Each result's key in the store, and its price file.
    pub entries: Vec<(String, Fingerprint)>,
    /// How many results an earlier run had left.
    pub reused: usize,
}

impl Kept {
    pub fn set_aside(&mut self) -> Result<()> {
        let Some(store) = &self.store else { return Ok(()) };
        let aside = Store::new(None)?;
        for (key, _) in &self.entries {
            fs::copy(store.folder.join(key), aside.folder.join(key))
                .map_err(|cause| Error::io("write in", &aside.folder, cause))?;
        }
        self.store = Some(aside);
        Ok(())
    }
}

impl Store {
    pub const FOLDER: &str = ".fairodds-progress";

    /// A store inside a report's folder, or one that lasts as long as the study.
    pub fn new(report_folder: Option<&Path>) -> Result<Self> {
        match report_folder {
            Some(folder) => Ok(Self { folder: folder.join(Self::FOLDER), _temporary: None }),
            None => {
                let temporary = tempfile::tempdir()
                    .map_err(|cause| Error::io("create a folder in", &std::env::temp_dir(), cause))?;
                Ok(Self { folder: temporary.path().into(), _temporary: Some(temporary) })
            }
        }
    }

    pub fn get(&self, key: &str) -> Result<Finished> {
        let path = self.folder.join(key);
        let bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, cause))?;
        serde_json::from_slice(&bytes).map_err(|cause| Error::io("read", &path, cause))
    }

    /// The file appears whole or not at all, so a killed run leaves nothing to mistake for a result.
    pub fn put(&self, key: &str, finished: &Finished) -> Result<()> {
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(&serde_json::to_vec(finished)?)?;
            Ok::<_, std::io::Error>(file.persist(self.folder.join(key)).map(drop)?)
        };
        write().map_err(|cause| Error::io("write in", &self.folder, cause))
    }
}
