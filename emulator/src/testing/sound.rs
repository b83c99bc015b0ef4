//! What a test can ask about sound: whether something is heard, and the AY's registers.

use tapesmith_machine::Target;
use tapesmith_source::{Diagnostic, Result};

use crate::{Computer, Voice};

/// One name in a test's `sound`.
#[derive(Clone, Copy)]
pub enum Probe {
    /// Whether this voice is heard, or any.
    Heard(Option<Voice>),
    /// The AY's register with this number, and the next if `bits` needs it.
    Register { number: usize, bits: u32 },
}

const VOICES: [(&str, Option<Voice>); 5] = [
    ("any", None),
    ("a", Some(Voice::A)),
    ("b", Some(Voice::B)),
    ("c", Some(Voice::C)),
    ("beeper", Some(Voice::Beeper)),
];

/// Each with its first register and its bits.
const REGISTERS: [(&str, usize, u32); 10] = [
    ("tone_a", 0, 12),
    ("tone_b", 2, 12),
    ("tone_c", 4, 12),
    ("noise", 6, 5),
    ("mixer", 7, 8),
    ("volume_a", 8, 5),
    ("volume_b", 9, 5),
    ("volume_c", 10, 5),
    ("envelope", 11, 16),
    ("shape", 13, 4),
];

impl Probe {
    /// The one called `name`, if `target` has what it looks at.
    pub fn named(name: &str, target: Target) -> Result<Probe> {
        let voices = VOICES.map(|(name, voice)| (name.to_owned(), Probe::Heard(voice)));
        let named = REGISTERS.map(|(name, number, bits)| (name.to_owned(), number, bits));
        let numbered = (0..16).map(|number| (format!("r{number}"), number, 8));
        let registers = (named.into_iter().chain(numbered))
            .map(|(name, number, bits)| (name, Probe::Register { number, bits }));
        let mut all = voices.into_iter().chain(registers);
        let Some((_, probe)) = all.find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
            let names = VOICES.map(|row| row.0).into_iter();
            let names: Vec<_> = names.chain(REGISTERS.map(|row| row.0)).collect();
            let error = Diagnostic::error(format!("`{name}` names no voice or sound register"));
            let help = format!("it must be {}, or r0 to r15", names.join(", "));
            return Err(error.help(help).into());
        };
        let needed = match probe {
            Probe::Heard(None) => return Ok(probe),
            Probe::Heard(Some(voice)) => voice,
            Probe::Register { .. } => Voice::A,
        };
        if Voice::all(target).any(|voice| voice == needed) {
            return Ok(probe);
        }
        let (part, help) = match needed {
            Voice::Beeper => (
                "beeper",
                "ask about `any`, or the channels `a`, `b` and `c`",
            ),
            _ => (
                "AY",
                "ask about `beeper`, or give the test `target = \"zx128\"`",
            ),
        };
        let error = Diagnostic::error(format!("the {target} has no {part}, which `{name}` needs"));
        Err(error.help(help).into())
    }

    pub fn bits(self) -> u32 {
        match self {
            Probe::Heard(_) => 1,
            Probe::Register { bits, .. } => bits,
        }
    }

    /// Its value, the lowest byte first.
    pub fn read(self, computer: &Computer) -> Vec<u8> {
        match self {
            Probe::Heard(voice) => vec![u8::from(!heard(voice, computer).is_empty())],
            Probe::Register { number, bits } => {
                computer.sound_registers()[number..][..bits.div_ceil(8) as usize].to_vec()
            }
        }
    }

    /// What to say when a voice is heard and should not be, or the other way round.
    pub fn complaint(self, computer: &Computer) -> Option<String> {
        let Probe::Heard(voice) = self else {
            return None;
        };
        let heard = heard(voice, computer);
        let (what, should) = match (&heard[..], voice) {
            ([], None) => ("nothing is sounding".into(), "something should be"),
            ([], Some(voice)) => (format!("{} is silent", title(voice)), "should be sounding"),
            ([one], _) => (format!("{one} is sounding"), "should be silent"),
            (all, _) => (
                format!("{} are sounding", all.join(" and ")),
                "should be silent",
            ),
        };
        Some(format!(
            "{what} in frame {}, and {should}",
            computer.frame()
        ))
    }
}

/// The titles of the voices that are sounding: of all, or of `only` one.
fn heard(only: Option<Voice>, computer: &Computer) -> Vec<String> {
    Voice::all(computer.target())
        .filter(|&voice| only.is_none_or(|only| only == voice) && computer.is_sounding(voice))
        .map(title)
        .collect()
}

fn title(voice: Voice) -> String {
    match voice {
        Voice::Beeper => "the beeper".into(),
        channel => format!("channel {channel:?}"),
    }
}
