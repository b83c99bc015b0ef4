//! Music and effects for the AY chip, which the 128K Spectrum and the Oric both have.
//!
//! A [`Tune`] is read from a PT3, YM or PSG file into [`Frame`]s, scaled to a machine's clock, and
//! [`compile`]d for the player that the asset compiler bundles.
//!
//! ```
//! use tapesmith_machine::Target;
//! use tapesmith_sound::{Tune, compile};
//! use tapesmith_source::File;
//!
//! // One frame of a tone on channel A.
//! let log = b"PSG\x1A\0\0\0\0\0\0\0\0\0\0\0\0\xFF\x00\xFC\x07\x3E\x08\x0F";
//! let tune = Tune::read(&File::new("a.psg", log), true)?;
//! let tune = tune.at_clock(Target::Oric.model().ay_clock, "a");
//! assert_eq!(tune.frames[0].channels[0].tone, Some(142));
//! assert!(compile(&tune, Target::Oric.cpu(), 1_200).unwrap().worst <= 1_200);
//! # Ok::<(), tapesmith_source::Error>(())
//! ```

mod compile;
pub mod effects;
mod lines;
mod pitch;
mod psg;
mod pt3;
#[cfg(feature = "synthesis")]
pub mod synthesis;
mod tune;
mod ym;

pub use compile::{Compiled, MAX_BYTES, compile, usual_budget};
pub use pitch::{CLOCKS, minutes};
pub use tune::{Channel, ENVELOPE, FRAME_RATE, Frame, MAX_FRAMES, Tune, USUAL_CLOCK};
