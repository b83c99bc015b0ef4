//! Converts pictures to ZX Spectrum screens, tiles and fonts, and to Oric HIRES screens and scenes.
