//! A short tune for each machine, and the notes that a recording of it holds.

use tapesmith_machine::Target;

use crate::common::Folder;

/// A tone on each channel, a repeating envelope, and then the beeper.
const SPECTRUM: &str = "        org $8000
start:  ld hl,notes
        ld b,25
        call wait
next:   call write
        call write
        call write
        ld b,20
        call wait
        call write
        ld b,10
        call wait
        ld a,(hl)
        inc a
        jr nz,next
beep:   di
        ld de,400
.edge:  xor $10
        out ($FE),a
        ld b,200
        djnz $
        ld c,a
        dec de
        ld a,d
        or e
        ld a,c
        jr nz,.edge
        ei
        ld b,10
        call wait
done:   jr done
wait:   ei
        halt
        djnz wait
        ret
write:  ld bc,$FFFD
        ld a,(hl)
        out (c),a
        inc hl
        ld b,$BF
        ld a,(hl)
        out (c),a
        inc hl
        ret
notes:  db 0,252, 7,$3E, 8,15, 8,0
        db 2,200, 7,$3D, 9,15, 9,0
        db 4,100, 7,$3B, 10,15, 10,0
        db 11,30, 13,8, 8,16, 8,0
        db 255
";

/// The same without the beeper, timed by the VIA. It needs nothing of the ROM.
const ORIC: &str = "        * = $0500
start   sei
        lda #$FF
        sta $0303
        lda #$40
        sta $030B
        lda #<19966
        sta $0304
        lda #>19966
        sta $0305
        ldy #0
        ldx #25
        jsr wait
next    jsr write
        jsr write
        jsr write
        ldx #20
        jsr wait
        jsr write
        ldx #10
        jsr wait
        lda notes,y
        bpl next
done    jmp done
wait    bit $030D
        bvc wait
        lda $0304
        dex
        bne wait
        rts
write   ldx #$FF
        jsr send
        ldx #$FD
send    lda notes,y
        sta $030F
        stx $030C
        lda #$DD
        sta $030C
        iny
        rts
notes   .byt 0,252, 7,$7E, 8,15, 8,0
        .byt 2,200, 7,$7D, 9,15, 9,0
        .byt 4,100, 7,$7B, 10,15, 10,0
        .byt 11,30, 13,8, 8,16, 8,0
        .byt 255
";

pub fn tune(target: Target, rest: &str) -> Folder {
    let source = if target == Target::Oric {
        ORIC
    } else {
        SPECTRUM
    };
    Folder::project(target, source, rest)
}

/// In seconds and Hz.
#[derive(Clone, Copy, Debug)]
pub struct Note {
    pub start: f64,
    pub length: f64,
    pub pitch: f64,
}

/// The notes of a 16-bit .wav file's first channel, from the times of their sharp rises.
pub fn in_wav(file: &[u8]) -> Vec<Note> {
    let channels = usize::from(file[22]);
    let rate = u32::from_le_bytes(file[24..28].try_into().unwrap());
    let data = file.windows(4).position(|tag| tag == b"data").unwrap() + 8;
    let sample = |bytes: &[u8]| i32::from(i16::from_le_bytes([bytes[0], bytes[1]]));
    let samples: Vec<_> = file[data..]
        .chunks_exact(2 * channels)
        .map(sample)
        .collect();
    let rises: Vec<_> = samples.windows(4).map(|four| four[3] - four[0]).collect();
    let sharp = rises.iter().max().unwrap() / 3;
    let edges: Vec<_> = (1..rises.len())
        .filter(|&at| rises[at] > sharp && rises[at - 1] <= sharp)
        .map(|at| at as f64 / f64::from(rate))
        .collect();
    let notes = edges.chunk_by(|a, b| b - a < 0.05);
    notes
        .filter(|edges| edges.len() > 20)
        .map(|edges| Note {
            start: edges[0],
            length: edges[edges.len() - 1] - edges[0],
            pitch: pitch(edges),
        })
        .collect()
}

/// Waves far from the usual length are left out: the first and last, and any with a missed rise.
fn pitch(edges: &[f64]) -> f64 {
    let whole = edges[1..edges.len() - 1].windows(2);
    let mut waves: Vec<_> = whole.map(|two| two[1] - two[0]).collect();
    waves.sort_by(f64::total_cmp);
    let usual = waves[waves.len() / 2];
    waves.retain(|wave| (wave / usual - 1.0).abs() < 0.1);
    waves.len() as f64 / waves.iter().sum::<f64>()
}

/// Pitches must agree to 0.1%. Times count from the first note, and must agree to about one wave,
/// since nothing sets where in its wave a tone starts.
#[track_caller]
pub fn assert_alike(ours: &[Note], wanted: &[Note]) {
    println!("{ours:.4?}\n{wanted:.4?}");
    assert_eq!(ours.len(), wanted.len());
    for (note, other) in ours.iter().zip(wanted) {
        let wave = 1.0 / other.pitch.min(wanted[0].pitch) + 0.001;
        let late = (note.start - ours[0].start) - (other.start - wanted[0].start);
        assert!((note.pitch / other.pitch - 1.0).abs() < 0.001, "{note:?}");
        assert!(late.abs() < wave, "{note:?}");
        assert!((note.length - other.length).abs() < 1.5 * wave, "{note:?}");
    }
}

/// What `run --wav` makes of the tune's tape.
pub fn ours(folder: &Folder, target: Target) -> Vec<Note> {
    folder.ok("build");
    folder.ok(&format!(
        "run build/game.tap --target {target} --frames 180 --wav ours.wav"
    ));
    in_wav(&folder.read("ours.wav"))
}
