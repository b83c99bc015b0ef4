//! A ZX Spectrum and Oric emulator for testing tapes.
