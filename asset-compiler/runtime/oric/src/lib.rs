//! Tapesmith's Oric runtime: split-line blitters, scenes and input.
