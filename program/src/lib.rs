//! An assembled Z80 or 6502 program: memory, symbols and source lines; ELF and Intel HEX.
