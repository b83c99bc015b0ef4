//! Turns a program into a ZX Spectrum or Oric tape that loads itself.
