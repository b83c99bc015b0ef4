//! Reads a `.tzx` file into the blocks that it plays.

use super::signal;
use crate::{Block, Data, Parsed, Timing};
use nom::bytes::complete::take;
use nom::combinator::recognize;
use nom::multi::{length_count, length_data};
use nom::number::complete::{le_i16, le_u8, le_u16, le_u24, le_u32};
use nom::{IResult, Parser};

/// More edges than an hour of the fastest loaders has; it bounds the memory that loops can ask for.
pub(super) const MAX_PULSES: usize = 50_000_000;
const MAX_STEPS: usize = 200_000;

/// A block as the file has it.
enum Item<'a> {
    Play(Block),
    Recording {
        sample: u16,
        pause: u16,
        last_bits: u8,
        samples: &'a [u8],
    },
    Symbols(&'a [u8]),
    Jump(i16),
    Loop(u16),
    EndLoop,
    Call(Vec<i16>),
    Return,
    Skip,
    Unsupported(&'static str),
}

pub(crate) fn read(bytes: &[u8]) -> Parsed<Vec<Block>> {
    let mut rest = bytes.get(10..).ok_or("it is cut short in its signature")?;
    if bytes[8] != 1 {
        return Err(format!(
            "it is TZX version {}.{:02}, and only version 1 is known",
            bytes[8], bytes[9]
        ));
    }
    let mut items = Vec::new();
    while let Some((&id, body)) = rest.split_first() {
        let number = items.len() + 1;
        let at = bytes.len() - rest.len();
        let cut = |_| format!("it is cut short in block {number} (ID ${id:02X}) at offset {at}");
        let (tail, item) = item(id, body).map_err(cut)?;
        if let Item::Unsupported(what) = item {
            return Err(format!(
                "block {number} (ID ${id:02X}) is {what}, which is not supported"
            ));
        }
        if number > MAX_STEPS {
            return Err(format!("it has more than {MAX_STEPS} blocks"));
        }
        items.push(item);
        rest = tail;
    }
    let mut blocks = unroll(&items)?;
    blocks.retain(|block| !matches!(block, Block::Pulses(pulses) if pulses.is_empty()));
    if blocks.is_empty() {
        Err("it holds no blocks".into())
    } else {
        Ok(blocks)
    }
}

fn item(id: u8, input: &[u8]) -> IResult<&[u8], Item<'_>, ()> {
    let data = |timing, (last_bits, pause, bytes): (u8, u16, &[u8])| {
        Item::Play(Block::Data(Data {
            bytes: bytes.to_vec(),
            timing,
            last_bits: last_bits.clamp(1, 8),
            pause,
        }))
    };
    let tail = || (le_u8, le_u16, length_data(le_u24));
    let note = |body: &[u8]| {
        Item::Play(Block::Note {
            id,
            body: body.to_vec(),
        })
    };
    match id {
        0x10 => (le_u16, length_data(le_u16))
            .map(|(pause, bytes): (_, &[u8])| {
                Item::Play(Block::Data(Data {
                    pause,
                    ..Data::from_bytes(bytes.to_vec())
                }))
            })
            .parse(input),
        0x11 => (le_u16, le_u16, le_u16, le_u16, le_u16, le_u16, tail())
            .map(|(pilot, first, second, zero, one, pilot_count, tail)| {
                data(
                    Timing {
                        pilot,
                        pilot_count,
                        sync: [first, second],
                        zero,
                        one,
                    },
                    tail,
                )
            })
            .parse(input),
        0x12 => (le_u16, le_u16)
            .map(|(pulse, count)| Item::Play(Block::Tone { pulse, count }))
            .parse(input),
        0x13 => length_count(le_u8, le_u16.map(u32::from))
            .map(|all| Item::Play(Block::Pulses(all)))
            .parse(input),
        0x14 => (le_u16, le_u16, tail())
            .map(|(zero, one, tail)| {
                data(
                    Timing {
                        pilot: 0,
                        pilot_count: 0,
                        sync: [0, 0],
                        zero,
                        one,
                    },
                    tail,
                )
            })
            .parse(input),
        0x15 => (le_u16, le_u16, le_u8, length_data(le_u24))
            .map(|(sample, pause, last_bits, samples)| Item::Recording {
                sample,
                pause,
                last_bits,
                samples,
            })
            .parse(input),
        0x16 | 0x17 => Ok((input, Item::Unsupported("Commodore 64 data"))),
        0x18 => Ok((input, Item::Unsupported("a CSW recording"))),
        0x19 => length_data(le_u32).map(Item::Symbols).parse(input),
        0x20 => le_u16
            .map(|pause| Item::Play(Block::Pause(pause)))
            .parse(input),
        0x21 | 0x30 => recognize(length_data(le_u8)).map(note).parse(input),
        0x22 => Ok((input, note(&[]))),
        0x23 => le_i16.map(Item::Jump).parse(input),
        0x24 => le_u16.map(Item::Loop).parse(input),
        0x25 => Ok((input, Item::EndLoop)),
        0x26 => length_count(le_u16, le_i16).map(Item::Call).parse(input),
        0x27 => Ok((input, Item::Return)),
        // A menu's offsets mean nothing once loops are unrolled; the tape plays straight through.
        0x28 => length_data(le_u16).map(|_| Item::Skip).parse(input),
        0x31 => recognize((le_u8, length_data(le_u8)))
            .map(note)
            .parse(input),
        0x32 => recognize(length_data(le_u16)).map(note).parse(input),
        0x33 => recognize(length_data(le_u8.map(|count| 3 * usize::from(count))))
            .map(note)
            .parse(input),
        0x34 => take(8usize).map(note).parse(input),
        0x35 => recognize((take(16usize), length_data(le_u32)))
            .map(note)
            .parse(input),
        0x40 => recognize((le_u8, length_data(le_u24)))
            .map(note)
            .parse(input),
        0x4B => Ok((input, Item::Unsupported("MSX data"))),
        0x5A => take(9usize).map(|_| Item::Skip).parse(input),
        // The format promises that every other block, known or not, starts with its length.
        _ => recognize(length_data(le_u32)).map(note).parse(input),
    }
}

/// Follows loops, jumps and calls.
fn unroll(items: &[Item]) -> Parsed<Vec<Block>> {
    let mut blocks = Vec::new();
    let mut at = 0;
    let mut pulses = 0;
    let mut repeat: Option<(usize, u16)> = None;
    let mut calls: Vec<usize> = Vec::new();
    for _ in 0..=MAX_STEPS {
        let Some(item) = items.get(at) else {
            return Ok(blocks);
        };
        let number = at + 1;
        let played = blocks.len();
        let target = move |offset: i16| {
            (at.checked_add_signed(offset.into())
                .filter(|&to| to <= items.len()))
            .ok_or(format!("block {number} jumps off the tape"))
        };
        at += 1;
        match item {
            Item::Play(block) => blocks.push(block.clone()),
            &Item::Recording {
                sample,
                pause,
                last_bits,
                samples,
            } => {
                blocks.extend(with_pause(
                    signal::recording(sample, last_bits, samples),
                    pause,
                ));
            }
            Item::Symbols(body) => {
                let (_, (all, pause)) =
                    signal::symbols(body).map_err(|_| format!("block {number} is malformed"))?;
                blocks.extend(with_pause(all, pause));
            }
            Item::Jump(offset) => at = target(*offset)?,
            Item::Loop(count) => repeat = Some((at, *count)),
            Item::EndLoop => {
                repeat = repeat
                    .filter(|&(_, left)| left > 1)
                    .map(|(start, left)| (start, left - 1));
                at = repeat.map_or(at, |(start, _)| start);
            }
            Item::Call(offsets) => {
                calls = vec![at];
                for &offset in offsets.iter().rev() {
                    calls.push(target(offset)?);
                }
                at = calls.pop().unwrap_or(at);
                pulses += offsets.len();
            }
            Item::Return => at = calls.pop().unwrap_or(at),
            Item::Skip | Item::Unsupported(_) => {}
        }
        pulses += blocks[played..].iter().map(weight).sum::<usize>();
        if pulses > MAX_PULSES {
            return Err(crate::too_long());
        }
    }
    Err("its jumps or loops never reach the end".into())
}

fn with_pause(pulses: Vec<u32>, pause: u16) -> impl Iterator<Item = Block> {
    [Block::Pulses(pulses)]
        .into_iter()
        .chain((pause > 0).then_some(Block::Pause(pause)))
}

fn weight(block: &Block) -> usize {
    match block {
        Block::Data(data) => 16 * data.bytes.len() + usize::from(data.timing.pilot_count),
        Block::Tone { count, .. } => usize::from(*count),
        Block::Pulses(pulses) => pulses.len(),
        Block::Pause(_) => 1,
        Block::Note { body, .. } => body.len(),
    }
}
