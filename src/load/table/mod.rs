//! Bytes to tables: rows of text from text files and workbooks, and typed columns from polars.

mod archive;
mod batches;
mod excel;
mod folder;
mod frames;
mod grid;
mod input;
mod origin;
mod pandas;
mod rows;
mod sheet;
mod spaces;
mod text;
mod typed;
mod wide_decimals;

pub use batches::{Batches, read_table};
pub use folder::files;
pub use input::{Fingerprint, Input, read_text};
pub use origin::Origin;
pub use rows::Table;
pub use sheet::NEVER_COMPUTED;
