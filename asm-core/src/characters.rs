//! Strings that are not ASCII, in a dialect that knows its machine's characters.

use tapesmith_source::Diagnostic;

use crate::assembler::Assembler;
use crate::problems::Step;

/// A machine's code for a character outside ASCII, if it has one.
pub type CharacterSet = fn(char) -> Option<u8>;

impl Assembler<'_> {
    /// Puts `text` from `first` on into the machine's codes. Source that is not UTF-8 is in the
    /// code page of the program's own font, and keeps its bytes.
    #[cold]
    pub(crate) fn recode(&mut self, set: CharacterSet, text: &mut Vec<u8>, first: usize) -> Step {
        let string = &text[first..];
        let code = |character: char| match character {
            '\0'..='\x7F' => Ok(character as u8),
            _ => set(character).ok_or(character),
        };
        let codes = str::from_utf8(string)
            .map(|string| string.chars().map(code).collect::<Result<Vec<_>, _>>());
        match codes {
            Ok(Ok(codes)) => {
                text.truncate(first);
                text.extend(codes);
                Ok(())
            }
            Ok(Err(lacking)) if self.is_in_utf8() => {
                let message =
                    format!("{lacking:?} is not ASCII, and the machine has no such character");
                let help = "use plain quotes and ASCII, or give your font's code as a number, as in \"caf\",144";
                let problem = Diagnostic::error(message).help(help);
                Err(self.report_on(lacking.to_string().as_bytes(), problem))
            }
            _ => self.check_is_not_latin_1(set, string),
        }
    }

    /// Refuses a string whose only unusual bytes are what Windows saves for characters that the
    /// machine has elsewhere.
    fn check_is_not_latin_1(&mut self, set: CharacterSet, string: &[u8]) -> Step {
        let unusual = string.iter().filter(|byte| !byte.is_ascii());
        // $A0, a space in Latin-1, is the commonest letter of code page 866.
        let known = |&byte: &u8| Some((byte, set(byte.into()).filter(|_| byte != 0xA0)?));
        let known: Option<Vec<_>> = unusual.map(known).collect();
        let Some(&[(byte, code), ..]) = known.as_deref() else {
            return Ok(());
        };
        let message = format!(
            "the byte ${byte:02X} is {:?} in Windows's code page, but the machine has that at ${code:02X}",
            char::from(byte)
        );
        let help =
            format!("save the file as UTF-8, or give ${byte:02X} or ${code:02X} as a number");
        Err(self.report(Diagnostic::error(message).help(help)))
    }

    /// Whether the file that is being read is UTF-8 throughout.
    fn is_in_utf8(&self) -> bool {
        let Some(frame) = self.flow.frames.last() else {
            return true;
        };
        let source = &self.inputs.sources[frame.body.source];
        *source
            .is_utf8
            .get_or_init(|| str::from_utf8(source.file.bytes()).is_ok())
    }
}
