//! Settings: one static table of keys for each table of a manifest, read into a struct.
//!
//! [`settings!`](crate::settings) declares the struct and its [`Schema`] together. The errors for a
//! manifest, the commands' flags, the reference page and the JSON Schema all come from that one
//! declaration.

mod macros;
mod origin;
mod reading;
mod schema;
mod setting;
mod table;

pub use origin::Origin;
pub use reading::{Field, Reading, Settings};
pub use schema::{Choice, Form, Key, Schema};
pub use setting::{Named, Setting, Words};
pub use table::{Table, Value};
