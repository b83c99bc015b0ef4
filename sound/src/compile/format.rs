//! The first byte of each token, as both players decode it.
//!
//! | Codes | In a voice's stream | In a period's stream |
//! |---|---|---|
//! | from 0 | a [`voice`] | an entry of the table of steps and periods |
//! | then | [`NOISE`]'s period, before a voice | [`PERIOD`]'s high four bits; then its low byte |
//! | then | the envelope's [`SHAPE`], likewise | [`LONG_PERIOD`]; then its high and low bytes |
//! | [`END`] | the tune is over | |
//! | [`JUMP`] | then an offset of two bytes | the same |
//! | [`LONG`] | a length's high byte; then its low byte, and an offset of two bytes | the same |
//! | [`FAR`] | an offset's high four bits; then a length, and the offset's low byte | the same |
//! | [`NEAR`] | an entry of the table of lengths; then an offset of one byte | the same |
//! | [`FAVOURITE`] | an entry of the table of phrases | the same |
//! | [`WAIT`] | nothing changes for one frame or more | the same |
//!
//! An offset has its high byte first, and counts back from its own last byte.

use crate::tune::Channel;

pub const NOISE: u8 = 68;
pub const SHAPE: u8 = 100;
pub const PERIOD: u8 = 99;
pub const LONG_PERIOD: u8 = 115;
pub const END: u8 = 116;
pub const JUMP: u8 = 117;
pub const LONG: u8 = 118;
pub const FAR: u8 = 125;
pub const NEAR: u8 = 141;
pub const FAVOURITE: u8 = 165;
pub const WAIT: u8 = 229;

pub const MAX_VALUES: usize = PERIOD as usize;
pub const MAX_LENGTHS: usize = (FAVOURITE - NEAR) as usize;
/// For the voices, and as many again for the periods.
pub const MAX_FAVOURITES: usize = (WAIT - FAVOURITE) as usize;
pub const MAX_WAIT: usize = 256 - WAIT as usize;
pub const MAX_SHORT: usize = 255;
pub const MAX_LONG: usize = (FAR - LONG) as usize * 256 - 1;
pub const MAX_NEAR_OFFSET: usize = 255;
pub const MAX_FAR_OFFSET: usize = (NEAR - FAR) as usize * 256 - 1;

/// How deep phrases may lie within each other.
pub const MAX_DEPTH: u8 = 7;

/// A channel's volume times 4, plus 2 if its noise is off and 1 if its tone is.
pub fn voice(channel: Channel) -> u8 {
    // Silence leaves the tone on, as most notes do, so that the mixer seldom changes.
    let is_tone_off = channel.tone.is_none() && channel.volume > 0;
    channel.volume << 2 | u8::from(!channel.has_noise) << 1 | u8::from(is_tone_off)
}

/// The ways to store a phrase, from the smallest and fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Favourite,
    Near,
    Far,
    Long,
}

impl Form {
    pub fn bytes(self) -> usize {
        self as usize + 1
    }

    /// The smallest form but a favourite, for a token that lies `distance` bytes after its source.
    pub fn plain(distance: usize, frames: usize, is_listed_length: bool) -> Form {
        if is_listed_length && distance < MAX_NEAR_OFFSET {
            Form::Near
        } else if frames <= MAX_SHORT && distance + 2 <= MAX_FAR_OFFSET {
            Form::Far
        } else {
            Form::Long
        }
    }
}
