//! The emulator's sound.

use super::Bench;
use crate::Result;

/// A chord with noise on the AY, and a beeper note over it.
const SOURCE: &str = " org $8000
start: di
 ld hl,registers
 ld a,10
next: ld bc,$FFFD
 out (c),a
 ld b,$C0
 outi
 dec a
 jp p,next
beep: xor $10
 out ($FE),a
 djnz $
 jr beep
registers: db 15,15,15,$30,9,0,168,0,200,0,252
";

pub fn audio(bench: &Bench) -> Result {
    bench.write("chord.asm", SOURCE)?;
    let manifest = "name = 'chord'\ntarget = 'zx128'\nprogram.source = 'chord.asm'";
    bench.write("chord.toml", manifest)?;
    bench.processes(
        "a minute of the AY and the beeper, run and written as .wav",
        "tapesmith run chord.toml --frames 3000 --wav out/a.wav",
        &[],
    )
}
