//! Input files, settings, located errors and safe outputs for Tapesmith.
