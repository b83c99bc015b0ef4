use tapesmith_tape::{Block, Data, Tape, Timing};

fn read(blocks: &[&[u8]]) -> Result<Tape, String> {
    Tape::parse(&[&b"ZXTape!\x1A\x01\x14"[..], &blocks.concat()].concat())
}

fn tone(pulse: u8) -> [u8; 5] {
    [0x12, pulse, 0, 1, 0]
}

fn every_kind() -> Tape {
    let timing = Timing {
        pilot: 1000,
        pilot_count: 500,
        sync: [300, 301],
        zero: 250,
        one: 500,
    };
    let bare = Timing {
        pilot: 0,
        pilot_count: 0,
        sync: [0, 0],
        ..timing
    };
    Tape::Spectrum(vec![
        Block::Note {
            id: 0x30,
            body: b"\x02hi".to_vec(),
        },
        Block::Data(Data::new(0xFF, &[1, 2, 3])),
        Block::Data(Data {
            timing,
            last_bits: 3,
            pause: 7,
            ..Data::new(9, &[4])
        }),
        Block::Tone {
            pulse: 700,
            count: 3,
        },
        Block::Pulses(vec![1, 2, 3]),
        Block::Data(Data {
            timing: bare,
            ..Data::new(9, &[5])
        }),
        Block::Pause(20),
        Block::Note {
            id: 0x7A,
            body: vec![1, 0, 0, 0, 9],
        },
    ])
}

#[test]
fn every_kind_of_block_survives_a_round_trip() {
    assert_eq!(
        Tape::parse(&every_kind().to_tzx().unwrap()).unwrap(),
        every_kind()
    );
}

#[test]
fn a_tap_file_refuses_what_it_cannot_hold() {
    assert!(
        every_kind()
            .to_tap()
            .unwrap_err()
            .to_string()
            .contains("block 3 is not at the ROM's speed")
    );
}

#[test]
fn a_file_cut_anywhere_is_refused_or_holds_the_blocks_before() {
    let (Tape::Spectrum(all), bytes) = (every_kind(), every_kind().to_tzx().unwrap()) else {
        unreachable!()
    };
    for length in 11..bytes.len() {
        match Tape::parse(&bytes[..length]) {
            Ok(Tape::Spectrum(blocks)) => assert!(all.starts_with(&blocks)),
            other => assert!(other.unwrap_err().contains("cut short")),
        }
    }
}

#[test]
fn loops_jumps_and_calls_are_followed() {
    let looped = read(&[
        &[0x24, 3, 0],
        &tone(1),
        &[0x25],
        &[0x23, 2, 0],
        &tone(2),
        &tone(3),
    ]);
    assert_eq!(looped.unwrap().pulses(), [1, 1, 1, 3]);
    let called = read(&[
        &[0x26, 2, 0, 5, 0, 3, 0],
        &tone(1),
        &[0x23, 5, 0],
        &tone(2),
        &[0x27],
        &tone(3),
        &[0x27],
    ]);
    assert_eq!(called.unwrap().pulses(), [3, 2, 1]);
}

#[test]
fn endless_tapes_are_refused() {
    assert!(
        read(&[&[0x23, 0, 0]])
            .unwrap_err()
            .contains("never reach the end")
    );
    assert!(read(&[&[0x23, 9, 0]]).unwrap_err().contains("jumps off"));
    assert!(
        read(&[&[0x24, 255, 255], &[0x12, 1, 0, 255, 255], &[0x25]])
            .unwrap_err()
            .contains("60 minutes")
    );
}

#[test]
fn recordings_and_symbols_become_pulses() {
    assert_eq!(
        read(&[&[0x15, 79, 0, 0, 0, 2, 2, 0, 0, 0b1110_0111, 0b1000_0000]])
            .unwrap()
            .pulses(),
        [237, 158, 316, 79]
    );
    let body = [
        &[0, 0, 1, 0, 0, 0, 1, 1, 3, 0, 0, 0, 2, 2][..],
        &[0, 100, 0, 0, 2, 0],              // the pilot's symbol, played twice
        &[0, 10, 0, 10, 0, 0, 20, 0, 0, 0], // 0 is two pulses and 1 is one
        &[0b1010_0000],
    ]
    .concat();
    assert_eq!(
        read(&[&[0x19, body.len() as u8, 0, 0, 0], &body])
            .unwrap()
            .pulses(),
        [100, 100, 20, 10, 10, 20]
    );
}

#[test]
fn a_tape_with_nothing_to_play_does_not_convert_to_an_empty_file() {
    assert!(read(&[&[0x13, 0]]).unwrap_err().contains("holds no blocks"));
    assert!(
        read(&[b"\x30\x02hi"])
            .unwrap()
            .to_tap()
            .unwrap_err()
            .to_string()
            .contains("holds no data")
    );
}
