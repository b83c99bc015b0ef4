//! The one model behind every layout: nested loops over a sheet, and some blank rows around them.

use crate::{Frame, Sheet};

/// One loop of a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loop {
    Frame,
    /// Pre-shifted copies.
    Shift,
    /// Mask and ink.
    Plane,
    /// Every row; the same as `Cell` around `Line`, but with no rounding of the height.
    Row,
    /// Rows of character cells.
    Cell,
    /// The eight rows of a cell.
    Line,
    /// Bytes across.
    Byte,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    Mask,
    Ink,
}

#[derive(Clone, Debug)]
pub struct Model {
    /// Pixels in a byte: 8 for the Spectrum, 6 for the Oric, or 1.
    pub pixels: usize,
    /// Outermost first. A loop that is left out runs once.
    pub order: &'static [Loop],
    pub planes: &'static [Plane],
    /// The planes whose pixels are stored the other way round.
    pub invert: &'static [Plane],
    /// Whether odd rows run from right to left.
    pub zigzag: bool,
    /// Blank rows of one byte before everything.
    pub lead_rows: usize,
    /// Blank rows below each frame.
    pub blank_rows: usize,
    /// Blank columns to the right of each frame.
    pub blank_columns: usize,
    /// Whether shifted pixels come back on the left, rather than widening the frame.
    pub rotate: bool,
    /// Whether each plane of each frame is a QBasic GET/PUT array.
    pub arrays: bool,
}

/// A model fitted to a sheet.
#[derive(Clone, Debug)]
pub struct Plan {
    pub model: Model,
    pub order: Vec<Loop>,
    pub step: usize,
    /// How often each loop runs, by `Loop as usize`.
    counts: [usize; 7],
    /// How many bytes one turn of each loop moves on.
    strides: [usize; 7],
    pub rows: usize,
    pub lead: usize,
    pub size: usize,
}

const ARRAY_HEADER: usize = 4;

impl Plan {
    /// `order` stands in for the model's own.
    pub fn new(model: Model, order: Vec<Loop>, sheet: &Sheet, step: usize) -> Self {
        let shifts = model.pixels.div_ceil(step);
        let spill = if model.rotate { 0 } else { (shifts - 1) * step };
        let columns = (sheet.width + spill).div_ceil(model.pixels) + model.blank_columns;
        let rows = sheet.height + model.blank_rows;
        let rows = if order.contains(&Loop::Row) {
            rows
        } else {
            rows.next_multiple_of(8)
        };
        let counts = [
            sheet.frames.len(),
            shifts,
            model.planes.len(),
            rows,
            rows / 8,
            8,
            columns,
        ];
        let mut strides = [0; 7];
        let mut size = 1_usize;
        for &each in order.iter().rev() {
            strides[each as usize] = size;
            size = size.saturating_mul(counts[each as usize]);
            if model.arrays && each == Loop::Row {
                size = ARRAY_HEADER + size.next_multiple_of(2);
            }
        }
        let lead = model.lead_rows * model.planes.len();
        Self {
            model,
            order,
            step,
            counts,
            strides,
            rows,
            lead,
            size: size.saturating_add(lead),
        }
    }

    pub fn count(&self, each: Loop) -> usize {
        self.counts[each as usize]
    }

    pub fn stride(&self, each: Loop) -> usize {
        self.strides[each as usize]
    }

    pub fn bytes(&self, sheet: &Sheet) -> Vec<u8> {
        let model = &self.model;
        let blank = model
            .planes
            .iter()
            .map(|&plane| self.byte(&Frame::default(), plane, 0, 0));
        let mut bytes: Vec<u8> = blank.cycle().take(self.lead).collect();
        bytes.resize(self.size, 0);
        for (index, frame) in sheet.frames.iter().enumerate() {
            for copy in 0..self.count(Loop::Shift) {
                for (place, &plane) in model.planes.iter().enumerate() {
                    let start = self.lead
                        + index * self.stride(Loop::Frame)
                        + copy * self.stride(Loop::Shift)
                        + place * self.stride(Loop::Plane);
                    self.write_plane(&mut bytes[start..], frame, plane, copy * self.step);
                }
            }
        }
        bytes
    }

    fn write_plane(&self, mut bytes: &mut [u8], frame: &Frame, plane: Plane, shift: usize) {
        let model = &self.model;
        let columns = self.count(Loop::Byte);
        if model.arrays {
            let header = [columns * 8, self.rows].map(|number| (number as u16).to_le_bytes());
            bytes[..ARRAY_HEADER].copy_from_slice(header.as_flattened());
            bytes = &mut bytes[ARRAY_HEADER..];
        }
        for y in 0..self.rows {
            let row = y * self.stride(Loop::Row)
                + y / 8 * self.stride(Loop::Cell)
                + y % 8 * self.stride(Loop::Line);
            for column in 0..columns {
                let place = if model.zigzag && y % 2 == 1 {
                    columns - 1 - column
                } else {
                    column
                };
                let left = (column * model.pixels) as i32 - shift as i32;
                bytes[row + place * self.stride(Loop::Byte)] = self.byte(frame, plane, left, y);
            }
        }
    }

    #[inline]
    fn byte(&self, frame: &Frame, plane: Plane, left: i32, y: usize) -> u8 {
        let Model {
            pixels,
            rotate,
            invert,
            ..
        } = self.model;
        let bitmap = if plane == Plane::Mask {
            &frame.solid
        } else {
            &frame.ink
        };
        let mut bits = bitmap.bits(left, y, pixels);
        if rotate && left < 0 {
            bits |= bitmap.bits(left + bitmap.width() as i32, y, pixels);
        }
        // A mask's 1 keeps the background.
        let flip = if (plane == Plane::Mask) != invert.contains(&plane) {
            0xFF
        } else {
            0
        };
        match (pixels, plane) {
            (1, Plane::Ink) => frame.colour(left as usize, y) ^ flip,
            (1, Plane::Mask) => (bits * 0xFF) ^ flip,
            // Without bit 6 the Oric would take a byte for an attribute.
            (6, _) => 0x40 | (bits ^ flip) & 0x3F,
            _ => bits ^ flip,
        }
    }
}
