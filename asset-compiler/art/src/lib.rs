//! Turns sprite art into masked frames and the tables that engines read.

mod bitmap;
pub mod colour;
mod layout;
mod load;
mod picture;
mod read;
pub mod settings;
mod sheet;
mod split_line;
mod write;

pub use bitmap::Bitmap;
pub use layout::real_table;
pub use load::{load_sheet, load_sheet_sized, size_in_name};
pub use picture::{Attributes, Image, Picture, Rgba, Tag};
pub use read::{Layers, MAX_FRAMES, MAX_PIXELS, is_art, read_layers, read_picture};
pub use sheet::{Colours, Frame, Rows, Sheet, Source};
pub use split_line::{split_line_block, split_line_table};
