//! What the readers of binary formats share.

use super::{Fault, Read};

/// Little-endian fields, read in order.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, count: usize) -> Read<&'a [u8]> {
        let (head, rest) = self
            .0
            .split_at_checked(count)
            .ok_or_else(|| Fault::damaged("it ends too soon"))?;
        self.0 = rest;
        Ok(head)
    }

    fn number(&mut self, size: usize) -> Read<usize> {
        Ok(self
            .take(size)?
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | usize::from(byte)))
    }

    pub fn u8(&mut self) -> Read<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn u16(&mut self) -> Read<usize> {
        self.number(2)
    }

    #[cfg(any(feature = "bmp", feature = "aseprite"))]
    pub fn u32(&mut self) -> Read<usize> {
        self.number(4)
    }
}

/// The first `width` values of `depth` bits (1, 2, 4 or 8) in a row, the leftmost in the highest
/// bits.
pub fn unpack(row: &[u8], depth: usize, width: usize) -> impl Iterator<Item = u8> {
    (0..width).map(move |x| row[x * depth / 8] << (x * depth % 8) >> (8 - depth))
}
