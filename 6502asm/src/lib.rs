//! Tapesmith's 6502 assembler and disassembler.
