//! Makes the ROM images: the Spectrum's from the crate `rustzx-core`, and the Oric's stand-in from
//! its source.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use rustzx_core::host::{
    BufferCursor, Duration, FrameBuffer, FrameBufferSource, Host, HostContext, Snapshot, Stopwatch,
    StubDebugInterface, StubIoExtender,
};
use rustzx_core::zx::machine::ZXMachine;
use rustzx_core::zx::video::colors::{ZXBrightness, ZXColor};
use rustzx_core::{EmulationMode, Emulator, RustzxSettings};
use tapesmith_6502asm::Options;
use tapesmith_source::Files;

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut rom_48k = spectrum_rom(ZXMachine::Sinclair48K, None);
    // The crate's image mends the NMI routine's jump; Sinclair's has `jr nz`.
    rom_48k[0x6D] = 0x20;
    fs::write(out.join("zx48.rom"), rom_48k)?;
    let roms_128k = [0x00, 0x10].map(|paging| spectrum_rom(ZXMachine::Sinclair128K, Some(paging)));
    fs::write(out.join("zx128.rom"), roms_128k.concat())?;

    let files = Files::new();
    let options = Options::detailed();
    let main = files.read("src/oric/stand_in/entries.s")?;
    let assembly = tapesmith_6502asm::assemble(&files, std::slice::from_ref(&main), &options)?;
    let program = assembly.program;
    let mut entries = Vec::new();
    let mut is_inner = vec![false; 0x4000];
    for line in program.lines.iter().filter(|line| line.is_code) {
        if line.place.file.path() == main.path() {
            entries.push(line.address);
        } else {
            is_inner[usize::from(line.address - 0xC000)] = true;
        }
    }
    let mut constants = format!("pub static ENTRIES: &[u16] = &{entries:?};\n");
    for name in ["run_basic", "returned"] {
        let symbol = program.symbol(name).ok_or("the stand-in lacks a label")?;
        let address = symbol.value;
        // These two are traps.
        is_inner[usize::try_from(address - 0xC000)?] = false;
        constants += &format!("pub const {}: u16 = {address};\n", name.to_uppercase());
    }
    constants += &format!("static IS_INNER: [bool; 0x4000] = {is_inner:?};\n");
    fs::write(out.join("oric.rom"), assembly.bytes)?;
    fs::write(out.join("oric_rom.rs"), constants)?;
    for input in files.inputs() {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    Ok(())
}

/// The crate keeps its images private, so this reads one through its emulator. A snapshot sets the
/// 128K's paging.
fn spectrum_rom(machine: ZXMachine, paging: Option<u8>) -> Vec<u8> {
    let settings = RustzxSettings {
        machine,
        emulation_mode: EmulationMode::Max,
        tape_fastload_enabled: false,
        kempston_enabled: false,
        mouse_enabled: false,
        load_default_rom: true,
    };
    let mut emulator = Emulator::<Nothing>::new(settings, Nothing).expect("its own ROMs load");
    if let Some(paging) = paging {
        let mut snapshot = vec![0; 131_103];
        snapshot[49_181] = paging;
        emulator
            .load_snapshot(Snapshot::Sna(BufferCursor::new(snapshot)))
            .expect("a blank snapshot loads");
    }
    (0..0x4000).map(|address| emulator.peek(address)).collect()
}

/// A host with no screen and no clock.
struct Nothing;

impl Host for Nothing {
    type Context = Nothing;
    type TapeAsset = BufferCursor<Vec<u8>>;
    type FrameBuffer = Nothing;
    type EmulationStopwatch = Nothing;
    type IoExtender = StubIoExtender;
    type DebugInterface = StubDebugInterface;
}

impl HostContext<Nothing> for Nothing {
    fn frame_buffer_context(&self) {}
}

impl FrameBuffer for Nothing {
    type Context = ();

    fn new(_: usize, _: usize, _: FrameBufferSource, (): ()) -> Nothing {
        Nothing
    }

    fn set_color(&mut self, _: usize, _: usize, _: ZXColor, _: ZXBrightness) {}
}

impl Stopwatch for Nothing {
    fn new() -> Nothing {
        Nothing
    }

    fn measure(&self) -> Duration {
        Duration::ZERO
    }
}
