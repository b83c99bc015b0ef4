//! Tapesmith's ZX Spectrum runtime: masked blitters, the sprite compiler and input.
