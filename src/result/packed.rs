//! What a study holds beside its JSON, as bytes, so that it can go to another process.

use super::{
    study::{Study, SymbolInFull, SymbolStore},
    tables::Tables,
};
use crate::{Error, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::path::PathBuf;

#[derive(Serialize, Deserialize)]
struct Packed {
    tables: Tables,
    /// Each symbol of a list in full, as JSON.
    parts: Option<Vec<String>>,
    files_read: Vec<PathBuf>,
}

#[derive(Debug)]
struct InMemory(Vec<String>);

impl<R: DeserializeOwned> SymbolStore<R> for InMemory {
    fn part(&self, at: usize) -> Result<SymbolInFull<R>> {
        serde_json::from_str(self.0.get(at).map_or("", String::as_str)).map_err(garbled)
    }
}

fn garbled(cause: serde_json::Error) -> Error {
    bad_data!(
        "the result cannot be copied ({cause}). Use the same version of fairodds on both sides, or save its report"
    )
}

impl<R: Serialize + DeserializeOwned> Study<R> {
    pub(crate) fn pack(&self) -> Result<Vec<u8>> {
        let as_text = |parts: &dyn SymbolStore<R>, at| serde_json::to_string(&parts.part(at)?).map_err(garbled);
        let all = |parts| (0..self.results.len()).map(|at| as_text(parts, at)).collect::<Result<_>>();
        let packed = Packed {
            tables: self.attachments.tables.clone(),
            parts: self.attachments.parts.as_deref().map(all).transpose()?,
            files_read: self.attachments.files_read.clone(),
        };
        serde_json::to_vec(&packed).map_err(garbled)
    }

    pub(crate) fn unpack(&mut self, packed: &[u8]) -> Result<()> {
        let Packed { tables, parts, files_read } = serde_json::from_slice(packed).map_err(garbled)?;
        self.attachments.tables = tables;
        self.attachments.parts = parts.map(|parts| Box::new(InMemory(parts)) as Box<dyn SymbolStore<R>>);
        self.attachments.files_read = files_read;
        Ok(())
    }
}
