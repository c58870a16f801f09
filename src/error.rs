//! The library's one error type.

use serde::{Deserialize, Serialize};
use std::{fmt::Display, path::Path};

/// What kind of thing went wrong, and so who can put it right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting, rule or strategy is wrong.
    Usage,
    /// An input cannot be read, or cannot answer the question.
    Data,
    /// The operating system refused a read or a write.
    Io,
    /// The study was asked to stop.
    Interrupted,
}

/// A failure whose message names the place and the remedy.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

/// Boxed, so that a result in a hot loop stays in registers.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Details {
    kind: ErrorKind,
    message: String,
    is_too_short: bool,
}

/// The result of a call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), is_too_short: false }))
    }

    pub(crate) fn io(action: &str, path: &Path, cause: impl Display) -> Self {
        let path = path.display();
        Self::new(ErrorKind::Io, format!("cannot {action} {path}: {cause}. Check the path and its permissions"))
    }

    /// Whether the input held nothing, and not something wrong.
    pub(crate) fn is_about_emptiness(&self) -> bool {
        ["the file is empty.", "there is a header but no rows.", "` holds no prices."]
            .iter()
            .any(|words| self.0.message.contains(words))
    }

    /// The same error, with the place where it arose in front.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self(Box::new(Details { message: format!("{place}: {}", self.0.message), ..*self.0 }))
    }

    /// The same error, of a symbol whose prices are sound but too few. A list goes on without it, and has not failed.
    pub(crate) fn too_short(self) -> Self {
        Self(Box::new(Details { is_too_short: true, ..*self.0 }))
    }

    pub(crate) fn is_too_short(&self) -> bool {
        self.0.is_too_short
    }
}

macro_rules! bad_usage {
    ($($message:tt)*) => { $crate::Error::new($crate::ErrorKind::Usage, format!($($message)*)) };
}

macro_rules! bad_data {
    ($($message:tt)*) => { $crate::Error::new($crate::ErrorKind::Data, format!($($message)*)) };
}
