//! What Tapesmith's assemblers share: expressions, symbols, macros, layout and listings.
