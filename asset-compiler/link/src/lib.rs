//! Links Tapesmith's runtime routines and data to a program.
