//! Builds ZX Spectrum and Oric tapes from art and assembly source, also from build.rs.
