use tapesmith_tape::{Block, Data, FileKind, Header, OricFile, Tape};

#[test]
fn a_code_file_has_the_roms_bytes() {
    // The example that the .tap format is described by: SAVE "ROM" CODE 0,2.
    let known = b"\x13\x00\x00\x03ROM       \x02\x00\x00\x00\x00\x80\xF1\x04\x00\xFF\xF3\xAF\xA3";
    let tape = Tape::Spectrum(Block::file(Header::code("ROM", 0), &[0xF3, 0xAF]).into());
    assert_eq!(tape.to_tap().unwrap(), known);
    assert_eq!(Tape::parse(known).unwrap(), tape);
    assert_eq!(
        Tape::parse(&[&known[..], &[0; 101]].concat()).unwrap(),
        tape
    );
}

#[test]
fn a_name_is_cut_to_printable_ascii() {
    let [header, _] = Block::file(Header::program("jeu d'été\n!!", Some(10)), &[0; 5]);
    let header = header.data().unwrap().header().unwrap();
    assert_eq!(
        (
            &header.name,
            header.kind,
            header.start,
            header.program_length
        ),
        (b"jeu d'_t__", FileKind::Program, 10, 5)
    );
}

#[test]
fn a_block_plays_as_the_rom_saves_it() {
    let pulses = Block::Data(Data::from_bytes(vec![0x80])).pulses();
    assert_eq!(
        pulses,
        [
            &[2168; 3223][..],
            &[667, 735, 1710, 1710],
            &[855; 14],
            &[3_500_000]
        ]
        .concat()
    );
}

#[test]
fn a_tape_that_is_cut_short_says_where() {
    let error = Tape::parse(b"\x02\x00\xFF\xFF\x10\x00\xFF").unwrap_err();
    assert_eq!(
        error,
        "it is cut short: block 2 at offset 4 should have 16 bytes, and 1 remain"
    );
    assert_eq!(Tape::parse(b"").unwrap_err(), "it holds no blocks");
}

const ORIC: &[u8] = b"\x24\x00\x00\x80\xC7\x06\x01\x06\x00\x00GO\x00\xEA\x60";

#[test]
fn oric_tapes_with_3_4_or_259_sync_bytes_read_alike() {
    let tape = Tape::Oric(vec![OricFile::code("GO", 0x600, vec![0xEA, 0x60], true); 2]);
    for count in [3, 4, 259] {
        let file = [&vec![0x16; count], ORIC].concat();
        assert_eq!(Tape::parse(&file.repeat(2)).unwrap(), tape);
        assert_eq!(
            Tape::parse(&[&file[..], &[0x55], &file, &[0]].concat()).unwrap(),
            tape
        );
    }
    assert_eq!(
        tape.to_tap().unwrap(),
        [&[0x16; 4], ORIC].concat().repeat(2)
    );
}

#[test]
fn an_oric_byte_has_a_start_bit_odd_parity_and_stop_bits() {
    let pulses = OricFile::code("", 0x600, vec![0], true).pulses();
    let bits: String = pulses
        .chunks(2)
        .take(14)
        .map(|wave| if wave == [208, 208] { '1' } else { '0' })
        .collect();
    assert_eq!(bits, "00110100001111");
}

#[test]
fn an_oric_file_that_lacks_more_than_its_last_byte_is_refused() {
    let file = [&[0x16; 4], ORIC].concat();
    let one_short = Tape::Oric(vec![OricFile::code("GO", 0x600, vec![0xEA], true)]);
    assert_eq!(Tape::parse(&file[..file.len() - 1]).unwrap(), one_short);
    for length in 5..file.len() - 1 {
        assert!(
            Tape::parse(&file[..length])
                .unwrap_err()
                .contains("cut short")
        );
    }
}
