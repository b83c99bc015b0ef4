//! `[foregrounds.NAME]`.

use std::path::PathBuf;

use tapesmith_source::settings;

settings! {
    /// A foreground
    pub struct ForegroundEntry {
        /// A picture of the screen's size or the window's. Its opaque pixels are in front of
        /// sprites; if none is transparent, those that are not black are.
        source: PathBuf,
        /// The Aseprite layers or groups to read, in place of the visible ones.
        layers: Vec<String>,
    }
}
