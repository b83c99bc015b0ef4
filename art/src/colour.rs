//! Colours as editors save them, and as the machines show them.

use tapesmith_machine::{Palette, oric, spectrum};

use crate::Rgba;

/// A clear pixel.
pub const CLEAR: Rgba = [0; 4];

/// Whether a pixel shows what is behind it.
#[inline]
pub fn is_clear(colour: Rgba) -> bool {
    colour[3] < 128
}

/// How light a colour looks, from 0 to 255.
#[inline]
pub fn luma([r, g, b, _]: Rgba) -> u8 {
    ((77 * u32::from(r) + 150 * u32::from(g) + 29 * u32::from(b)) >> 8) as u8
}

/// Whether two colours are shades of one, as editors and their palettes leave them.
pub fn is_near(a: Rgba, b: Rgba) -> bool {
    (0..3).all(|channel| a[channel].abs_diff(b[channel]) <= 0x1F)
}

/// The squared distance between two colours, weighted as the eye weighs it.
pub fn distance(a: Rgba, b: Rgba) -> u32 {
    [3, 4, 2]
        .iter()
        .zip(a)
        .zip(b)
        .map(|((weight, a), b)| weight * u32::from(a.abs_diff(b)).pow(2))
        .sum()
}

/// The level above which an ordered dither sets the pixel at a place. It depends on the place
/// alone, so the parts of an animation that stand still do not crawl.
pub fn dither_level(x: usize, y: usize) -> u8 {
    const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    BAYER[y % 4][x % 4] * 16 + 8
}

/// `#rrggbb`.
pub fn hex([r, g, b, _]: Rgba) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// Reads `#rrggbb`, `rrggbb`, `$rrggbb`, `0xrrggbb`, `#rgb` or the name of one of the eight
/// colours.
pub fn parse(text: &str) -> Option<Rgba> {
    let text = text.trim().to_ascii_lowercase();
    if let Some(number) = oric::PLATFORM.palette.number_of(&text) {
        return Some(oric_rgba(number));
    }
    let digits = text
        .strip_prefix(['#', '$'])
        .or(text.strip_prefix("0x"))
        .unwrap_or(&text);
    let digits: Vec<u8> = digits
        .chars()
        .map(|c| c.to_digit(16).map(|d| d as u8))
        .collect::<Option<_>>()?;
    match digits[..] {
        [r, g, b] if text.starts_with('#') => Some([r * 17, g * 17, b * 17, 255]),
        [r1, r0, g1, g0, b1, b0] => Some([r1 << 4 | r0, g1 << 4 | g0, b1 << 4 | b0, 255]),
        _ => None,
    }
}

/// A channel that is off may be this high.
const OFF: u8 = 0x40;
/// A channel that is on is at least this high.
const ON: u8 = 0x80;
/// A grey under this is not taken for white.
const LIGHT_GREY: u8 = 0xA0;
/// Where a palette has one brightness, a channel from here up is on whatever the others are.
const PLAINLY_ON: u8 = 0xB8;
/// Where a palette has two, the brighter starts here.
const BRIGHT: u8 = 0xF0;
/// Some palettes have their brighter level as low as this.
const LOWEST_BRIGHT: u8 = 0xE0;
/// From here up, a level is more often a palette's brighter than its dimmer.
const NEARLY_BRIGHT: u8 = 0xE8;
/// A palette's two levels are at least this far apart.
const LEVEL_GAP: u8 = 0x0C;
/// Shades further apart than this were meant to differ.
pub(crate) const SHADE: u8 = 0x20;

/// How one of a machine's colours looks.
pub fn rgba(palette: &Palette, number: u8) -> Rgba {
    let [red, green, blue] = palette.colours[usize::from(number)];
    [red, green, blue, 255]
}

/// The number of the machine's colour that an editor's shade stands for. Sprites, screens, tiles
/// and reference pictures are all read by this rule.
pub fn recognise(palette: &Palette, colour: Rgba) -> Option<u8> {
    let levels = &colour[..3];
    let top = colour[0].max(colour[1]).max(colour[2]);
    let is_on = |level: u8| {
        level >= ON && top - level <= SHADE || level >= PLAINLY_ON && !palette.has_bright()
    };
    let is_pure = levels.iter().all(|&level| level <= OFF || is_on(level));
    let is_grey = top < LIGHT_GREY && levels.iter().all(|&level| level >= ON);
    if !is_pure || is_grey {
        return None;
    }
    let hue = hue(palette, |channel| colour[channel] >= ON);
    let is_bright = palette.has_bright() && top >= BRIGHT && hue != 0;
    Some(hue + 8 * u8::from(is_bright))
}

/// The number of the machine's colour that a shade stands for, or else of the one that is least far
/// from it.
pub fn closest(palette: &Palette, colour: Rgba) -> u8 {
    let apart = |&number: &u8| distance(rgba(palette, number), colour);
    recognise(palette, colour)
        .or_else(|| (0..palette.colours.len() as u8).min_by_key(apart))
        .unwrap_or(0)
}

/// The hue and the level of a shade that stands for any colour but black.
fn hue_and_level(palette: &Palette, colour: Rgba) -> Option<(u8, u8)> {
    let hue = recognise(palette, colour)? & 7;
    (hue != 0 && !is_clear(colour)).then(|| (hue, colour[0].max(colour[1]).max(colour[2])))
}

/// Where a picture's bright shades start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brightness {
    /// The lowest level that is bright.
    pub level: u8,
    /// A level just under that, in a picture with no other level to compare it with.
    pub doubtful: Option<u8>,
}

impl Brightness {
    /// [`recognise`] takes $F0 and up for bright. This finds a lower level in a picture that has
    /// both of its palette's levels under that.
    pub fn of(palette: &Palette, pixels: &[Rgba]) -> Brightness {
        // A bit for each hue that has the level.
        let mut hues = [0_u8; 256];
        let runs = pixels.chunk_by(|a, b| a == b);
        for (hue, level) in runs.filter_map(|run| hue_and_level(palette, run[0])) {
            hues[usize::from(level)] |= 1 << hue;
        }
        let among = |levels: &[u8]| levels.iter().fold(0, |all, hues| all | hues);
        let bright = among(&hues[BRIGHT.into()..]);
        let levels: Vec<_> = (0..BRIGHT)
            .filter(|&level| hues[usize::from(level)] != 0)
            .collect();
        let starts_bright = |&(below, level): &(u8, u8)| {
            let (dim, light) = hues[..BRIGHT.into()].split_at(level.into());
            let has_pair = among(dim) & among(light) & !bright != 0;
            let is_clear_cut = has_pair || bright == 0 && level >= NEARLY_BRIGHT;
            let least_gap = if level >= NEARLY_BRIGHT {
                LEVEL_GAP
            } else {
                SHADE
            };
            level >= LOWEST_BRIGHT && level - below >= least_gap && is_clear_cut
        };
        let gaps = levels.windows(2).map(|pair| (pair[0], pair[1]));
        let found = gaps
            .filter(starts_bright)
            .max_by_key(|(below, level)| level - below);
        let is_alone = found.is_none() && bright == 0;
        Brightness {
            level: found.map_or(BRIGHT, |(_, level)| level),
            doubtful: levels
                .first()
                .copied()
                .filter(|&level| is_alone && level >= NEARLY_BRIGHT),
        }
    }
}

/// Repaints the shades that [`recognise`] would get wrong if bright starts at `level`.
pub fn restate_bright(palette: &Palette, pixels: &mut [Rgba], level: u8) {
    if level == BRIGHT || !palette.has_bright() {
        return;
    }
    for run in pixels.chunk_by_mut(|a, b| a == b) {
        if let Some((hue, own)) = hue_and_level(palette, run[0])
            && (own >= level) != (own >= BRIGHT)
        {
            run.fill(rgba(palette, hue + 8 * u8::from(own >= level)));
        }
    }
}

/// The one of the eight hues whose channels are lit as `is_lit` says.
fn hue(palette: &Palette, is_lit: impl Fn(usize) -> bool) -> u8 {
    let lit = [is_lit(0), is_lit(1), is_lit(2)];
    let matches = |colour: &[u8; 3]| [colour[0] > 0, colour[1] > 0, colour[2] > 0] == lit;
    palette.colours.iter().position(matches).unwrap_or(0) as u8
}

/// What the Oric shows for a colour from 0 to 7.
pub fn oric_rgba(number: u8) -> Rgba {
    rgba(&oric::PLATFORM.palette, number & 7)
}

/// As [`recognise`], for the Oric.
pub fn oric_number(colour: Rgba) -> Option<u8> {
    recognise(&oric::PLATFORM.palette, colour)
}

/// The Oric colour closest in hue to any colour; black if it is dark.
pub fn oric_nearest(colour: Rgba) -> u8 {
    let top = u16::from(colour[0].max(colour[1]).max(colour[2]));
    let is_lit = |channel: usize| top >= 0x60 && u16::from(colour[channel]) * 3 >= top * 2;
    oric_number(colour).unwrap_or_else(|| hue(&oric::PLATFORM.palette, is_lit))
}

/// What the Spectrum shows for a colour from 0 to 7.
pub fn spectrum_rgba(number: u8, bright: bool) -> Rgba {
    rgba(
        &spectrum::PLATFORM.palette,
        (number & 7) + 8 * u8::from(bright),
    )
}

/// As [`closest`], for the Spectrum: the colour from 0 to 7, and whether it is bright.
pub fn spectrum_number(colour: Rgba) -> (u8, bool) {
    let number = closest(&spectrum::PLATFORM.palette, colour);
    (number & 7, number >= 8)
}

/// The 256 colours that a VGA card starts with in mode 13h, which is QBasic's `SCREEN 13`.
pub fn vga_palette() -> Vec<Rgba> {
    const GREYS: [u8; 16] = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];
    const RINGS: [[u8; 5]; 9] = [
        [0, 16, 31, 47, 63],
        [31, 39, 47, 55, 63],
        [45, 49, 54, 58, 63],
        [0, 7, 14, 21, 28],
        [14, 17, 21, 24, 28],
        [20, 22, 24, 26, 28],
        [0, 4, 8, 12, 16],
        [8, 10, 12, 14, 16],
        [11, 12, 13, 15, 16],
    ];
    // One channel's way round a ring of 24 hues; the other two follow it a third of a turn apart.
    const WAVE: [usize; 24] = [
        0, 1, 2, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0,
    ];
    let mut levels: Vec<[u8; 3]> = (0..16)
        .map(|n: u8| [2, 1, 0].map(|bit| (n >> bit & 1) * 42 + (n >> 3) * 21))
        .collect();
    levels[6][1] = 21; // Brown, not dark yellow.
    levels.extend(GREYS.map(|grey| [grey; 3]));
    for ring in RINGS {
        levels.extend((0..24).map(|hue| [0, 16, 8].map(|turn| ring[WAVE[(hue + turn) % 24]])));
    }
    levels.resize(256, [0; 3]);
    levels
        .iter()
        .map(|rgb| rgb.map(|level| level << 2 | level >> 4))
        .map(|[r, g, b]| [r, g, b, 255])
        .collect()
}

/// `top`, faded by `opacity`, laid over `back`. It rounds as Aseprite does.
pub(crate) fn over(back: Rgba, top: Rgba, opacity: u8) -> Rgba {
    let alpha = scale(top[3], opacity);
    if back[3] == 0 {
        return [top[0], top[1], top[2], alpha];
    }
    let total = i32::from(alpha) + i32::from(back[3]) - i32::from(scale(back[3], alpha));
    let mix = |i: usize| {
        i32::from(back[i]) + (i32::from(top[i]) - i32::from(back[i])) * i32::from(alpha) / total
    };
    [mix(0) as u8, mix(1) as u8, mix(2) as u8, total as u8]
}

/// The product of two fractions of 255.
pub(crate) fn scale(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}
