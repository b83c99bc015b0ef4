//! ZX Spectrum and Oric tape, audio and snapshot formats.
