//! A fast ZX0 packer.
