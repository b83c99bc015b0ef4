//! Prints each file's packed size and packing time: `cargo run --release --example sizes -- FILE...`.

use std::time::Instant;
use tapesmith_zx0::{Version, pack, unpack};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args().skip(1) {
        let bytes = std::fs::read(&path)?;
        let start = Instant::now();
        let packed = pack(&bytes, Version::V2);
        let time = start.elapsed();
        assert_eq!(unpack(&packed, Version::V2)?.bytes, bytes);
        println!("{path} {} {} {time:.1?}", bytes.len(), packed.len());
    }
    Ok(())
}
