//! What every stage of Tapesmith needs from the outside world: input [`Files`], settings in a
//! [`Table`], errors that point into them, and [`Outputs`] that are written whole or not at all.
//!
//! ```
//! use tapesmith_source::{File, Table};
//!
//! let table = Table::parse(&File::new("tapesmith.toml", "stpe = 2\n"))?;
//! assert_eq!(table.get::<u8>("step")?, None);
//! let error = table.finish().unwrap_err().to_string();
//! assert!(error.contains("tapesmith.toml:1:1") && error.contains("did you mean `step`?"));
//! # Ok::<(), tapesmith_source::Error>(())
//! ```

mod diagnostic;
mod file;
mod files;
mod outputs;
mod parallel;
mod render;
mod setting;
mod table;
mod words;

pub use diagnostic::{Attachment, Diagnostic, Error, Result, Severity};
pub use file::{File, Place};
pub use files::{Files, MAX_FILE_SIZE, locate};
pub use outputs::Outputs;
pub use parallel::in_parallel;
pub use setting::{Setting, Value};
pub use table::Table;
pub use words::{listed, nearest, parse_number};
