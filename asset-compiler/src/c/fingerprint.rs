//! Telling which first stage a program was compiled against.

use tapesmith_program::Program;

use super::FirstStage;

/// What marks a fingerprint among a program's bytes. It is neither likely code nor text.
const MARK: [u8; 4] = [0xF7, 0x54, 0x9C, 0xED];

/// Eight bytes that a program carries: a mark, and a hash of all that the first stage told it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint([u8; 4]);

impl FirstStage<'_> {
    /// It changes with any address, measure or limit of memory. Art that moves nothing leaves it
    /// alone, and so needs no compiler.
    pub fn fingerprint(&self) -> Fingerprint {
        let mut facts = self.target.to_string();
        for symbol in self.symbols() {
            facts += &format!(
                " {} {} {}",
                symbol.name,
                symbol.value,
                symbol.bank.unwrap_or(u8::MAX.into())
            );
        }
        // A linker's settings follow from these.
        for room in [
            self.room(0..0x100, None),
            self.room(0x100..0x10000, self.origin),
        ] {
            facts += &format!(" {} {}", room.start, room.end);
        }
        // FNV-1a, since the hash must be the same on every host and in every release.
        let hash = facts.bytes().fold(0x811C_9DC5, |hash: u32, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        });
        Fingerprint(hash.to_le_bytes())
    }
}

impl Fingerprint {
    /// Each one in a program, with its address.
    pub fn find(program: &Program) -> Vec<(u16, Fingerprint)> {
        let mut found = Vec::new();
        for segment in &program.segments {
            for (address, bytes) in segment.range().zip(segment.bytes.windows(8)) {
                if bytes[..4] == MARK {
                    found.push((
                        address as u16,
                        Fingerprint([bytes[4], bytes[5], bytes[6], bytes[7]]),
                    ));
                }
            }
        }
        found
    }

    /// As four little-endian words.
    pub fn words(self) -> [u16; 4] {
        let bytes = [MARK, self.0].concat();
        std::array::from_fn(|index| u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]))
    }

    /// The words as source, where `hex` starts a number.
    pub(crate) fn list(self, hex: &str) -> String {
        self.words()
            .map(|word| format!("{hex}{word:04X}"))
            .join(", ")
    }
}
