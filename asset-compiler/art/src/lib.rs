//! Turns sprite art into masked frames and the tables that engines read.
