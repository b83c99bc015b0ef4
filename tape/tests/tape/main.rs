//! Each format against known bytes, and there and back again.

mod basic;
mod snapshot;
mod tapes;
mod tzx;
#[cfg(feature = "wav")]
mod wav;

fn noise(seed: u64, size: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..size).map(|_| rng.u8(..)).collect()
}
