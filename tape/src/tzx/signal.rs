//! The `.tzx` blocks that describe levels rather than bytes, as pulses.

use super::read::MAX_PULSES;
use nom::bytes::complete::take;
use nom::multi::count;
use nom::number::complete::{le_u8, le_u16, le_u32};
use nom::{IResult, Parser};

fn bit(bytes: &[u8], at: usize) -> usize {
    usize::from(bytes[at / 8] >> (7 - at % 8) & 1)
}

/// A direct recording: one bit a sample.
pub(super) fn recording(sample: u16, last_bits: u8, samples: &[u8]) -> Vec<u32> {
    let length = (8 * samples.len()).saturating_sub(usize::from(8 - last_bits.clamp(1, 8)));
    let mut pulses: Vec<u32> = Vec::new();
    for at in 0..length {
        match pulses.last_mut() {
            Some(last) if bit(samples, at) == bit(samples, at - 1) => {
                *last = last.saturating_add(sample.into())
            }
            _ => pulses.push(sample.into()),
        }
    }
    pulses
}

/// How a symbol starts, and its pulses up to the first zero.
type Symbol = (u8, Vec<u16>);

/// A generalised data block: an alphabet and run lengths for the pilot, then an alphabet and a
/// packed stream for the data. Gives the pulses and the pause.
pub(super) fn symbols(input: &[u8]) -> IResult<&[u8], (Vec<u32>, u16), ()> {
    let (input, (pause, pilot, data)) =
        (le_u16, (le_u32, le_u8, le_u8), (le_u32, le_u8, le_u8)).parse(input)?;
    let (input, pilots) = alphabet(input, pilot)?;
    let (input, runs) = count((le_u8, le_u16), pilot.0 as usize).parse(input)?;
    let (input, letters) = alphabet(input, data)?;
    let width = letters.len().next_power_of_two().trailing_zeros() as usize;
    let (input, stream) = take((width * data.0 as usize).div_ceil(8)).parse(input)?;

    let lead = runs.iter().flat_map(|&(symbol, times)| {
        std::iter::repeat_n(pilots.get(usize::from(symbol)), times.into())
    });
    let body = (0..data.0 as usize)
        .map(|at| letters.get((0..width).fold(0, |sum, n| 2 * sum + bit(stream, at * width + n))));
    let mut pulses: Vec<u32> = Vec::new();
    for (played, symbol) in lead.chain(body).enumerate() {
        let Some((start, lengths)) = symbol.filter(|_| played.max(pulses.len()) <= MAX_PULSES)
        else {
            return Err(nom::Err::Error(()));
        };
        let mut lengths = lengths
            .iter()
            .take_while(|&&length| length > 0)
            .map(|&length| u32::from(length));
        // 0 flips the level, 1 keeps it, 2 forces it low and 3 high. The first pulse is taken as
        // high.
        let high = pulses.len() % 2 == 1;
        if let (Some(last), true) = (
            pulses.last_mut(),
            matches!((start & 3, high), (1, _) | (2, false) | (3, true)),
        ) {
            *last = last.saturating_add(lengths.next().unwrap_or(0));
        }
        pulses.extend(lengths);
    }
    Ok((input, (pulses, pause)))
}

fn alphabet(input: &[u8], (total, pulses, size): (u32, u8, u8)) -> IResult<&[u8], Vec<Symbol>, ()> {
    let size = if total == 0 {
        0
    } else {
        usize::from(size.wrapping_sub(1)) + 1
    };
    count((le_u8, count(le_u16, pulses.into())), size).parse(input)
}
