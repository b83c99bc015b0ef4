//! Tapesmith's Z80 assembler and disassembler.
