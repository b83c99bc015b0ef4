//! Turns sprite art into masked frames, and those into the tables that engines read. The module
//! [`screen`] makes screens, tiles, fonts and scenes, and [`map`] reads maps.
//!
//! Data flows one way, through plain values:
//!
//! | step | function | gives |
//! |---|---|---|
//! | read a file of any format | [`read_picture`] | a [`Picture`] of RGBA images |
//! | cut it, and find ink and mask | [`load_sheet`] | a [`Sheet`] of [`Frame`]s |
//! | lay it out | [`real_table`], [`split_line_table`], [`sprite_table`] | bytes and strides |
//! | write it | [`SpriteTable::export`], [`Sheet::preview`] | a file |
//!
//! ```
//! use tapesmith_art::{Colours, load_sheet, real_table};
//! use tapesmith_art::settings::{Mask, SheetSettings};
//! use tapesmith_source::Files;
//!
//! let files = Files::in_memory();
//! files.insert("dot.sprite", "........\n...##...\n");
//! let mut settings = SheetSettings::default();
//! settings.picture.source = "dot.sprite".into();
//! settings.shape.mask = Some(Mask::Outline);
//! let sheet = load_sheet(&settings, &files, Colours::Mono)?;
//! assert_eq!(real_table(&sheet, 8), [0b1100_0011, 0, 0b1100_0011, 0b0001_1000]);
//! # Ok::<(), tapesmith_source::Error>(())
//! ```
//!
//! PNG, text and the Spectrum's formats are always read. The features `gif`, `bmp`, `jpeg` and
//! `aseprite` are on by default.
//!
//! # How to add ...
//!
//! - **A file format:** a function from bytes to a [`Picture`] in `src/read`, which calls
//!   `check_size` before it takes memory; an arm in [`read_layers`]; a sample in the tests, which
//!   also damage each one.
//! - **A layout:** a [`Layout`] and its model in `src/layout/presets.rs`, and its decoder in the
//!   tests.
//! - **An assembler:** a `Syntax` in `src/export/assembly.rs`, and a [`Format`](export::Format) for
//!   it.

mod animation;
mod bitmap;
pub mod colour;
pub mod export;
mod layout;
mod load;
pub mod map;
mod picture;
mod preview;
mod read;
mod scale;
pub mod screen;
pub mod settings;
mod sheet;
mod split_line;
mod write;

pub use animation::{AnimationSettings, Direction, Sequence};
pub use bitmap::Bitmap;
pub use layout::{Layout, SpriteTable, oric_table, real_table, sprite_table};
pub use load::{Cell, load_sheet, size_in_name};
pub use picture::{Attributes, Image, Picture, Rgba, Tag};
pub use read::{Layers, MAX_FRAMES, MAX_PIXELS, is_art, read_layers, read_picture};
pub use sheet::{Colours, Frame, Rows, Sheet, SheetSource};
pub use split_line::{split_line_block, split_line_table};
#[cfg(feature = "gif")]
pub use write::Animation;
pub use write::IndexedImage;
