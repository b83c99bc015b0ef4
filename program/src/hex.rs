//! Intel HEX, which SDCC writes.

use std::fmt::Write;
use std::sync::Arc;

use tapesmith_source::{Diagnostic, File, Result};

use tapesmith_machine::Cpu;

use crate::{Program, Segment, linked};

const DATA: u8 = 0;
const END: u8 = 1;
const SEGMENT_BASE: u8 = 2;
const SEGMENT_START: u8 = 3;
const LINEAR_BASE: u8 = 4;
const LINEAR_START: u8 = 5;

/// Reads an Intel HEX file, which does not say what CPU it is for.
pub fn read_hex(file: &Arc<File>, cpu: Cpu) -> Result<Program> {
    file.check_is_text()?;
    let mut program = Program::new(cpu);
    let mut base = 0;
    let mut at = file.text_start();
    for line in file.bytes()[at..].split(|byte| matches!(byte, b'\n' | b'\r')) {
        let place = file.place(at..at + line.len());
        at += line.len() + 1;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let damaged = |message: String| {
            Diagnostic::error(message)
                .at(place.clone())
                .help("have the linker write it again")
        };
        let record = record(line.trim_ascii()).map_err(damaged)?;
        let address = big_endian(&record[1..3]);
        let data = &record[4..record.len() - 1];
        match (record[3], data.len()) {
            (DATA, _) => {
                let segment = Segment::at_load_address(cpu, base + address, data.to_vec());
                program
                    .segments
                    .push(segment.map_err(|error| error.or_at(place))?);
            }
            (END, _) => {
                program.segments = linked::join(program.segments)
                    .map_err(|error| error.or_at(file.place(0..0)))?;
                return Ok(program);
            }
            (SEGMENT_BASE, 2) => base = big_endian(data) << 4,
            (LINEAR_BASE, 2) => base = big_endian(data) << 16,
            (SEGMENT_START, 4) => {
                program.entry = Some((big_endian(&data[..2]) * 16 + big_endian(&data[2..])) as u16)
            }
            (LINEAR_START, 4) => program.entry = Some(big_endian(data) as u16),
            (kind, size) => {
                return Err(damaged(format!(
                    "Intel HEX has no record of type {kind} with {size} bytes"
                ))
                .into());
            }
        }
    }
    let message = format!(
        "{} is cut short: it has no end record",
        file.path().display()
    );
    Err(Diagnostic::error(message)
        .note("the last line of Intel HEX is `:00000001FF`")
        .into())
}

/// The checked bytes of one line: count, address, type, data and checksum.
fn record(line: &[u8]) -> Result<Vec<u8>, String> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let pair = |pair: &[u8]| Some((digit(pair[0])? << 4 | digit(*pair.get(1)?)?) as u8);
    let bytes: Option<Vec<u8>> = line
        .strip_prefix(b":")
        .and_then(|digits| digits.chunks(2).map(pair).collect());
    let bytes = bytes
        .filter(|bytes| bytes.len() >= 5)
        .ok_or("a line of Intel HEX is a colon and pairs of hex digits")?;
    if usize::from(bytes[0]) != bytes.len() - 5 {
        return Err(format!(
            "this record says {} bytes, but holds {}",
            bytes[0],
            bytes.len() - 5
        ));
    }
    let given = bytes[bytes.len() - 1];
    let right = checksum(&bytes[..bytes.len() - 1]);
    if given != right {
        return Err(format!(
            "this record's checksum is ${given:02X}, but its bytes give ${right:02X}"
        ));
    }
    Ok(bytes)
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn checksum(bytes: &[u8]) -> u8 {
    bytes
        .iter()
        .fold(0, |sum: u8, &byte| sum.wrapping_sub(byte))
}

/// The program's bytes and entry as Intel HEX.
pub fn write_hex(program: &Program) -> String {
    let mut text = String::new();
    let mut line = |kind: u8, address: u16, data: &[u8]| {
        let mut bytes = [
            &[data.len() as u8][..],
            &address.to_be_bytes(),
            &[kind],
            data,
        ]
        .concat();
        bytes.push(checksum(&bytes));
        text.push(':');
        for byte in &bytes {
            _ = write!(text, "{byte:02X}");
        }
        text.push('\n');
    };
    let mut bank = 0;
    for segment in &program.segments {
        if segment.load_address() >> 16 != bank {
            bank = segment.load_address() >> 16;
            line(LINEAR_BASE, 0, &(bank as u16).to_be_bytes());
        }
        for (address, data) in segment.range().step_by(16).zip(segment.bytes.chunks(16)) {
            line(DATA, address as u16, data);
        }
    }
    if let Some(start) = program.entry {
        line(SEGMENT_START, 0, &u32::from(start).to_be_bytes());
    }
    line(END, 0, &[]);
    text
}
