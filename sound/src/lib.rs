//! Sound for the AY chip, which the 128K Spectrum and the Oric both have.

#[cfg(feature = "synthesis")]
pub mod synthesis;
