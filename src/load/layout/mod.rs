//! Which row is the header, and which column is what.

mod blocks;
mod columns;
mod dating;
mod frame;
mod header;
mod marks;
mod names;
mod sections;
mod symbols;

pub use blocks::{as_text, side_by_side};
pub use columns::{Columns, Field};
pub use frame::Layout;
pub use header::named_column;
pub use marks::decimal_mark;
pub use names::{Role, columns_used, is_bar_field, plain};
pub use sections::{choose_section, has_sections, may_have_sections};
pub use symbols::{Plan, SymbolColumns};
