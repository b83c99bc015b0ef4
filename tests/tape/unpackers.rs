//! The Z80 and 6502 unpackers, run on our streams and on the `zx0` crate's.

use fastrand::Rng;
use tapesmith_asset_compiler::loader::unpacker;
use tapesmith_emulator::{Bench, Register};
use tapesmith_machine::Target;
use tapesmith_source::{File, Files};
use tapesmith_z80asm::{Dialect, Options};
use tapesmith_zx0::{Version, pack, unpack};

use crate::cases::code_like;

/// The unpacker at the bottom of the free memory, its size, and an address above it.
fn bench(target: Target, version: Version) -> (Bench, usize, u16) {
    let files = Files::new();
    let options = Options::detailed();
    let text = unpacker(target.family(), version);
    let (assembly, free) = if target == Target::Oric {
        (
            tapesmith_6502asm::assemble(
                &files,
                &[File::new(
                    "a.s",
                    format!("__zero_page = $F3\n *= $600\n{text}"),
                )],
                &options,
            ),
            0x0777,
        )
    } else {
        (
            tapesmith_z80asm::assemble(
                &files,
                &[File::new("a.asm", format!(" org $8000\n{text}"))],
                Dialect::Z80,
                &options,
            ),
            0x8177,
        )
    };
    let assembly = assembly.unwrap();
    let mut bench = Bench::new(target, &assembly.program);
    bench.set_interrupts(false);
    (bench, assembly.bytes.len(), free)
}

/// Unpacks in place with the least margin, checks the bytes and those around them, and gives the
/// cycles.
fn run(bench: &Bench, to: u16, packed: &[u8], version: Version) -> u64 {
    let mut bench = bench.clone();
    let wanted = unpack(packed, version).unwrap();
    // Noise grows when packed, and then starts below its own place.
    let to = to + 16;
    let from = to + (wanted.bytes.len() + wanted.margin) as u16 - packed.len() as u16;
    bench.write(from, packed);
    let mut memory = bench.read(to - 8, wanted.bytes.len() + 300);
    memory[8..][..wanted.bytes.len()].copy_from_slice(&wanted.bytes);
    let cycles = if bench.target() == Target::Oric {
        bench.set_bytes("unpack_to", &to.to_le_bytes()).unwrap();
        bench.call(
            "unpack",
            &[(Register::A, from & 0xFF), (Register::X, from >> 8)],
        )
    } else {
        bench.call("unpack", &[(Register::HL, from), (Register::DE, to)])
    };
    assert!(
        bench.read(to - 8, memory.len()) == memory,
        "{} {version:?}, {} bytes",
        bench.target(),
        wanted.bytes.len()
    );
    cycles.unwrap()
}

#[test]
fn both_restore_our_streams_and_the_zx0_crates_in_both_versions() {
    let mut rng = Rng::with_seed(1);
    let noise: Vec<u8> = (0..1000).map(|_| rng.u8(..)).collect();
    let mut inputs: Vec<Vec<u8>> = (0..24)
        .map(|seed| code_like(seed, rng.usize(1..600)))
        .collect();
    // Lengths on both sides of a page, for literals and for each kind of copy.
    for size in [1, 255, 256, 257, 258, 512, 513] {
        inputs.extend([
            noise[..size].to_vec(),
            vec![9; size + 1],
            noise[..size].repeat(2),
        ]);
    }
    for version in [Version::V1, Version::V2] {
        let theirs = |bytes: &Vec<u8>| {
            zx0::Compressor::new()
                .classic_mode(version == Version::V1)
                .compress(bytes)
                .output
        };
        let far = [&noise[..], &[0; 28_000], &noise, &code_like(1, 1500)].concat();
        let streams: Vec<_> = inputs
            .iter()
            .chain([&far])
            .map(|bytes| pack(bytes, version))
            .chain(inputs.iter().map(theirs))
            .collect();
        for target in [Target::Zx48, Target::Oric] {
            let (bench, _, free) = bench(target, version);
            for packed in &streams {
                _ = run(&bench, free, packed, version);
            }
        }
    }
}

#[test]
fn their_sizes_are_as_stated() {
    let sizes = [Target::Zx48, Target::Oric]
        .map(|target| [Version::V1, Version::V2].map(|version| bench(target, version).1));
    assert_eq!(sizes, [[128, 124], [234, 232]]);
}

#[test]
#[ignore = "needs the reference material"]
fn reference_a_real_screen_unpacks_in_the_stated_cycles() {
    let shared = std::path::PathBuf::from(std::env::var_os("TAPESMITH_SHARED").unwrap());
    let packed = pack(
        &std::fs::read(shared.join("data/art/genesis_loading.scr")).unwrap(),
        Version::V2,
    );
    let cycles = [Target::Zx48, Target::Oric].map(|target| {
        let (bench, _, free) = bench(target, Version::V2);
        run(&bench, free, &packed, Version::V2)
    });
    assert!(cycles[0] <= 505_000 && cycles[1] <= 420_000, "{cycles:?}");
}
