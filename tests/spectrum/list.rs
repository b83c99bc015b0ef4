//! The sprite list.
