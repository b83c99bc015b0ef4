//! The +2A and +3, the paging ports, and the machine that `run` picks for a tape.

use tapesmith_emulator::{Bench, Computer, Machine, Register, Rom};
use tapesmith_machine::Target::{self, Pentagon, Plus3, Zx48, Zx128};

use crate::common::{Folder, assert_says};
use crate::fuse::{add_roms, fuse};

const DONE: u16 = 0x8003;
const NOTES: u16 = 0xA000;

fn out(port: u16, value: u8) -> String {
    format!(" ld bc,{port} : ld a,{value} : out (c),a\n")
}

/// Notes the byte at `address`.
fn note(address: u16) -> String {
    format!(" ld a,({address}) : call note\n")
}

/// A project that runs `steps` with interrupts off. Each bank has its number at offset $3F00, and
/// bank 6 has a copy of the code, which so stays in view in every layout.
fn project(target: Target, steps: &str) -> Folder {
    let marks: String = (0..8)
        .map(|bank| out(0x7FFD, 0x10 + bank) + " and 7 : ld ($FF00),a\n")
        .collect();
    let source = format!(
        " org $8000
start: jp main
done: jr done
note: ld (ix),a : inc ix : ret
; Notes how long the rest of the frame is.
time: ld de,0 : call count : ld a,l : call note : ld a,e : call note : ld a,d : jr note
count: ei
.more: inc de : jr .more
pause: ei : halt
main: di : ld sp,$BF00 : ld ix,{NOTES}
 ld hl,$B000 : ld de,$B001 : ld bc,256 : ld (hl),$B1 : ldir
; The handler is `pop hl`, `ret`.
 ld hl,$C9E1 : ld ($B1B1),hl : ld a,$B0 : ld i,a : im 2
{marks}{} ld hl,$8000 : ld de,$C000 : ld bc,$2000 : ldir
{}{steps} jp done\n",
        out(0x7FFD, 0x16),
        out(0x7FFD, 0x10),
    );
    Folder::project(target, &source, "")
}

/// The machine at the end of such a project, and its notes.
fn finish(folder: &Folder, machine: Machine) -> (Bench, Vec<u8>) {
    let build = folder.build().unwrap();
    let mut bench = Bench::load_on(machine, &build.tape, &build.program).unwrap();
    bench.set_checks(false);
    bench.run_until("done").unwrap();
    let count = bench.get(Register::IX) - NOTES;
    let notes = bench.read(NOTES, count.into());
    (bench, notes)
}

fn notes(target: Target, steps: &str) -> Vec<u8> {
    finish(&project(target, steps), Machine::new(target)).1
}

/// Notes the bank in each quarter of each all-RAM layout.
fn layouts() -> String {
    let look = |(value, address): (u8, u16)| {
        let back = out(0x1FFD, 4);
        out(0x1FFD, value) + &format!(" ld a,({address}) : ld e,a\n{back} ld a,e : call note\n")
    };
    let quarters = |value| [0x3F00, 0x7F00, 0xBF00, 0xFF00].map(|address| (value, address));
    [1, 3, 5, 7]
        .into_iter()
        .flat_map(quarters)
        .map(look)
        .collect()
}

/// Notes the bank at $C000 after writes to ports that are near the real ones, and after a read.
fn decoding() -> String {
    let write = |(port, value)| out(port, value) + &note(0xFF00);
    let writes = [
        (0x7FFD, 0x11),
        (0x3FFD, 0x13),
        (0x40FD, 0x14),
        (0x10FD, 0x14),
        (0x1001, 0x11),
    ];
    let writes: String = writes.into_iter().map(write).collect();
    // In the border the floating bus has $FF.
    let read = " call pause : ld bc,$7FFD : in a,(c)\n";
    writes + &out(0x1FFD, 4) + &out(0x7FFD, 0x10) + read + &note(0xFF00)
}

/// Notes the time that each kind of cycle takes, in each bank and each layout.
fn timings() -> String {
    // Contended reads bring every start to the same phase of HALT's four cycles.
    let mut steps = String::from(
        " call pause : ld bc,552\n1 dec bc : ld a,b : or c : jr nz,1b\n\
         ld hl,$4000 : ld a,(hl) : ld a,(hl) : ld a,(hl) : call pause : call time\n",
    );
    let repeat = |body: &str| format!(" ld de,700\n1 {body} : dec de : ld a,d : or e : jr nz,1b\n");
    let mut time = |code: String| steps += &(code + " call time\n");
    for bank in 0..8 {
        time(out(0x7FFD, 0x10 + bank) + &repeat("ld hl,$E000 : inc (hl)"));
        time(repeat("ld bc,$C0FF : in a,(c)"));
    }
    for body in [
        "ld a,($6000)",
        "ld ($4000),de",
        "xor a : in a,($FE)",
        "ld bc,$40FE : in a,(c)",
        "ld bc,$40FF : out (c),a",
        "xor a : out ($FE),a",
    ] {
        time(repeat(body));
    }
    time(" ld hl,$6000 : ld de,$6001 : ld bc,2500 : ldir\n".into());
    // `add hl,de`, `jr` to the next instruction, and `ret`, in contended memory.
    time(
        " ld hl,$1819 : ld ($6000),hl : ld hl,$C900 : ld ($6002),hl\n".to_owned()
            + &repeat("call $6000"),
    );
    for value in [1, 3, 5, 7] {
        let reads = repeat("ld a,($2000) : ld a,($6000) : ld a,($E000)");
        time(out(0x1FFD, value) + &reads + &out(0x1FFD, 4));
    }
    steps
}

#[test]
fn the_plus3_has_four_layouts_of_ram() {
    let banks = [0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 3, 4, 7, 6, 3];
    assert_eq!(notes(Plus3, &layouts()), banks);
    let locked = out(0x7FFD, 0x31) + &out(0x1FFD, 3) + &note(0xFF00);
    assert_eq!(notes(Plus3, &locked), [1]);
}

#[test]
fn each_machine_decodes_the_paging_ports_in_its_own_way() {
    assert_eq!(notes(Plus3, &decoding()), [1, 1, 4, 4, 3, 0]);
    assert_eq!(notes(Zx128, &decoding()), [1, 3, 4, 4, 1, 7]);
    assert_eq!(notes(Pentagon, &decoding()), [1, 3, 4, 4, 1, 0]);
}

#[test]
fn the_plus3_slows_only_memory_cycles_in_banks_4_to_7() {
    let notes = notes(Plus3, &timings());
    // A count is 18 cycles, and a start may be late by as many.
    let counts: Vec<_> = (notes.chunks(3).skip(1))
        .map(|note| u16::from_le_bytes([note[1], note[2]]))
        .collect();
    for bank in 0..8 {
        let [memory, port] = [0, 1].map(|kind| counts[kind].abs_diff(counts[2 * bank + kind]));
        assert!(
            if bank < 4 { memory < 4 } else { memory > 50 },
            "{counts:?}"
        );
        assert!(port < 4, "{counts:?}");
    }
}

#[test]
fn the_two_ports_choose_among_a_users_four_roms() {
    let image = (0..4).flat_map(|number| [number; 0x4000]).collect();
    let mut machine = Machine::from(Computer::power_on(Plus3, &Rom::Image(image)).unwrap());
    for (number, (second, first)) in [(0, 0), (0, 16), (4, 0), (4, 16)].into_iter().enumerate() {
        machine.set_paging(first);
        // `ld bc,$1FFD`, `ld a,n`, `out (c),a`, `jr $`.
        machine.write(
            0x8000,
            &[1, 0xFD, 0x1F, 0x3E, second, 0xED, 0x79, 0x18, 0xFE],
        );
        machine.set(Register::PC, 0x8000);
        machine.run_cycles(100).unwrap();
        assert_eq!(usize::from(machine.peek(0x100)), number);
    }
}

#[test]
fn a_rom_that_is_not_built_in_is_an_error() {
    let folder = project(Plus3, &(out(0x1FFD, 0) + " call $1234\n"));
    assert_says(&folder.fails("run"), &["ROM 1 at $1234", "--rom FILE"]);
}

#[test]
fn a_test_can_name_the_plus3_and_finds_no_floating_bus() {
    let source = " org $8000
start: ld hl,seen
loop: xor a : in a,($FF) : and (hl) : ld (hl),a : jr loop
seen: db 255";
    let tests = "[[test]]
name = 'plus3'
target = 'plus3'
frames = 2
memory = { seen = 255, '$5B67' = 4 }
[[test]]
name = 'zx128'
target = 'zx128'
frames = 2
memory = { seen = 0 }";
    assert_says(
        &Folder::project(Zx48, source, tests).ok("test"),
        &["2 passed"],
    );
}

#[test]
fn run_picks_the_machine_that_a_tape_needs() {
    for (code, machine) in [
        (String::new(), "zx48"),
        (out(0x7FFD, 0x30), "zx48"),
        (out(0x7FFD, 0x13), "zx128"),
        (out(0x7FFD, 0x18), "zx128"),
        (out(0x1FFD, 1), "plus3"),
    ] {
        let folder = Folder::project(Plus3, &format!(" org $8000\nstart: di\n{code} jr $"), "");
        folder.ok("build");
        let said = folder.ok("run build/game.tap --frames 5");
        assert_says(&said, &[&format!("on the {machine}")]);
    }
    let folder = Folder::new();
    folder.write("a.bin", [0x18, 0xFE]);
    folder.ok("tape pack a.bin@32768 --bank 1=a.bin --target plus3 -o a.tap");
    assert_says(&folder.ok("run a.tap --frames 5"), &["on the zx128"]);

    add_roms(&folder);
    folder.write(
        "128.rom",
        [folder.read("128-0.rom"), folder.read("128-1.rom")].concat(),
    );
    assert_says(
        &folder.ok("run a.tap --frames 5 --rom 128.rom"),
        &["on the zx128"],
    );
}

#[test]
#[ignore = "needs Fuse; the +2A is tried if TAPESMITH_SPECTRUM_ROMS names a folder with its ROMs"]
fn paging_and_contention_are_the_same_in_fuse() {
    let rom = |(second, first)| out(0x1FFD, second) + &out(0x7FFD, first) + &note(0x0009);
    let roms: String = [(0, 0), (0, 16), (4, 0), (4, 16)]
        .into_iter()
        .map(rom)
        .collect();
    // The tape's bit after a write to the speaker, and the AY's data port.
    let ports = " call pause : ld a,$10 : out ($FE),a : in a,($FE) : call note\n".to_owned()
        + &out(0xFFFD, 0)
        + &out(0xBFFD, 77)
        + " in a,(c) : call note\n";
    let steps = timings() + &layouts() + &roms + &ports + &decoding();
    for (target, name) in [(Zx128, "128"), (Plus3, "plus2a")] {
        let folder = project(target, &steps);
        folder.ok("build");
        let rom = match (add_roms(&folder), target) {
            (true, Plus3) => {
                let read = |number| folder.read(&format!("plus3-{number}.rom"));
                Rom::Image((0..4).flat_map(read).collect())
            }
            (false, Plus3) => continue,
            _ => Rom::BuiltIn,
        };
        let (bench, notes) = finish(&folder, Machine::with_rom(target, &rom).unwrap());
        let mut ours: Vec<_> = notes.iter().map(|&byte| u32::from(byte)).collect();
        ours.push(bench.cycles_into_frame() as u32);
        let peeks = (NOTES..).take(notes.len()).map(|at| format!("[{at}]"));
        let values: Vec<_> = peeks.chain(["ula:tstates".into()]).collect();
        let theirs = fuse(&folder, name, "build/game.tap", (DONE, 0), &values);
        assert_eq!(ours, theirs, "{name}");
    }
}
