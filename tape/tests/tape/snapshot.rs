use crate::noise;
use tapesmith_source::File;
use tapesmith_tape::{Registers, Snapshot};

fn sample(paging: Option<u8>) -> Snapshot {
    let mut ram = noise(1, if paging.is_some() { 8 } else { 3 } << 14);
    // What the .z80 format's run lengths must get right.
    ram[..0x1000].fill(0);
    ram[0x10..0x1B].copy_from_slice(&[0xED, 0, 0, 0, 0, 0, 0, 0xED, 0xED, 1, 0xED]);
    ram[0x3FFF] = 0xED;
    let [af, bc, de, hl, af2, bc2, de2, hl2, ix, iy, sp, pc] =
        std::array::from_fn(|n| 0x8001 + 0x203 * n as u16);
    let registers = Registers {
        af,
        bc,
        de,
        hl,
        af2,
        bc2,
        de2,
        hl2,
        ix,
        iy,
        sp,
        pc,
        i: 0xFE,
        r: 0x85,
        iff1: true,
        iff2: true,
        im: 2,
    };
    let mut snapshot = Snapshot {
        registers,
        border: 3,
        paging,
        ram,
        ..Snapshot::default()
    };
    snapshot.store(sp - 2, None, &pc.to_le_bytes());
    snapshot
}

#[test]
fn both_formats_survive_a_round_trip() {
    for (paging, sna_size) in [(None, 49_179), (Some(0x13), 131_103), (Some(0x15), 147_487)] {
        let snapshot = sample(paging);
        assert_eq!(snapshot.to_sna().unwrap().len(), sna_size);
        for format in ["SNA", "z80"] {
            let bytes = snapshot.encode(format).unwrap();
            assert!(
                Snapshot::read(&File::new(format!("x.{format}"), bytes.clone())).unwrap()
                    == snapshot
            );
            for length in [0, 29, 31, 60, 90, bytes.len() - 1] {
                assert!(
                    Snapshot::read(&File::new(format!("x.{format}"), &bytes[..length])).is_err()
                );
            }
        }
    }
}

#[test]
fn a_version_1_z80_file_is_read() {
    let mut bytes = vec![0; 30];
    bytes[7] = 0x80;
    bytes[12] = 0x22;
    bytes.extend([0xED, 0xED, 192, 7].repeat(256));
    bytes.extend([0, 0xED, 0xED, 0]);
    let snapshot = Snapshot::read(&File::new("old.z80", bytes)).unwrap();
    assert_eq!(
        (snapshot.registers.pc, snapshot.border, snapshot.ram),
        (0x8000, 1, vec![7; 0xC000])
    );
}

#[test]
fn a_sna_file_needs_its_stack_in_ram() {
    let mut snapshot = sample(None);
    snapshot.registers.sp = 0x4001;
    assert!(
        snapshot
            .to_sna()
            .unwrap_err()
            .to_string()
            .contains("write a .z80 file")
    );
}
