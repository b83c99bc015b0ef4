//! PSG, a log of writes to the AY that emulators and trackers save.

use tapesmith_source::{File, Result};

use crate::tune::{Frame, Tune, check_length, fault};

const SIGNATURE: &[u8] = b"PSG\x1A";
const HEADER: usize = 16;
const NEXT_FRAME: u8 = 0xFF;
/// The next byte is a count of frames, divided by four.
const SKIP_FRAMES: u8 = 0xFE;
const END: u8 = 0xFD;

/// From this version on, the header has the frame rate.
const VERSION_WITH_RATE: u8 = 10;

pub fn is_psg(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

pub fn read(file: &File) -> Result<Tune> {
    let bytes = file.bytes();
    let cut_short = || fault(file, "is cut short").help("save it again");
    let mut log = bytes.get(HEADER..).ok_or_else(cut_short)?.iter().copied();
    let mut frames = Vec::new();
    let mut registers = [0; 13];
    let mut shape = None;
    // A mark opens a frame, so the first has none to close.
    let mut is_open = false;
    while let Some(code) = log.next().filter(|&code| code != END) {
        let marks = match code {
            NEXT_FRAME => 1,
            SKIP_FRAMES => 4 * usize::from(log.next().ok_or_else(cut_short)?),
            register => {
                match (register, log.next().ok_or_else(cut_short)?) {
                    (..13, value) => registers[usize::from(register)] = value,
                    (13, value) if value != 0xFF => shape = Some(value),
                    // The ports, and other devices.
                    _ => {}
                }
                0
            }
        };
        for _ in 0..marks {
            if std::mem::replace(&mut is_open, true) {
                frames.push(Frame::from_registers(&registers, shape.take()));
            }
        }
        check_length(frames.len() + 1, file)?;
    }
    frames.extend(is_open.then(|| Frame::from_registers(&registers, shape)));
    let tune = Tune::new(frames, Some(0));
    match (bytes[4], bytes[5]) {
        (VERSION_WITH_RATE.., rate @ 1..) => tune.at_frame_rate(rate.into(), file),
        _ => Ok(tune),
    }
}

impl Tune {
    /// Its frames as a PSG file, which has no loop point.
    pub fn to_psg(&self) -> Vec<u8> {
        let mut bytes = SIGNATURE.to_vec();
        bytes.resize(HEADER, 0);
        let mut held = [None; 14];
        for frame in &self.frames {
            bytes.push(NEXT_FRAME);
            // Writing the same shape again restarts the envelope.
            held[13] = None;
            for (register, value) in frame.writes() {
                if held[usize::from(register)].replace(value) != Some(value) {
                    bytes.extend([register, value]);
                }
            }
        }
        bytes
    }
}
