//! The colours that a machine shows.

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// A machine's colours, by its own numbers.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Palette {
    /// The names of the eight hues, in the order of their numbers.
    pub names: [&'static str; 8],
    /// How each number looks. Where there are two brightnesses, the bright colours are 8 to 15.
    pub colours: &'static [Rgb],
}

impl Palette {
    /// Whether each hue comes both dim and bright.
    pub fn has_bright(&self) -> bool {
        self.colours.len() > self.names.len()
    }

    /// The number of the hue with this name, in any letter case.
    pub fn number_of(&self, name: &str) -> Option<u8> {
        let number = self
            .names
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))?;
        Some(number as u8)
    }
}

/// The eight hues at each of `levels` in turn. `bits` are those of a number that switch on red,
/// green and blue.
pub(crate) const fn hues<const COUNT: usize>(bits: [usize; 3], levels: &[u8]) -> [Rgb; COUNT] {
    let mut colours = [[0; 3]; COUNT];
    let mut number = 0;
    while number < COUNT {
        let mut channel = 0;
        while channel < 3 {
            if number >> bits[channel] & 1 != 0 {
                colours[number][channel] = levels[number / 8];
            }
            channel += 1;
        }
        number += 1;
    }
    colours
}
