//! The author's own BASIC loader. If it has LOAD statements, the tape is put in their order.

use std::sync::Arc;

use tapesmith_machine::show_range;
use tapesmith_machine::spectrum::{BASIC, GRAPHICS, SCREEN};
use tapesmith_source::{Diagnostic, File, Place, Result};
use tapesmith_tape::basic;

use super::{BASIC_ROOM, Job, PAGED, paging};
use crate::loader::memory::Chunk;

pub(super) struct OwnBasic {
    file: Arc<File>,
    pub program: Vec<u8>,
    /// Each statement's line, and its text without spaces, quotes, VAL or the contents of strings.
    statements: Vec<(u16, String)>,
}

impl OwnBasic {
    pub fn read(file: &Arc<File>, clear: u32, entry: u16) -> Result<OwnBasic> {
        let program = basic::tokenise(file, &[("clear", clear as u16), ("entry", entry)])?;
        let mut statements = Vec::new();
        for ((number, _), line) in basic::lines(&program).zip(basic::list(&program).lines()) {
            let is_kept =
                |&(index, part): &(usize, &str)| index % 2 == 0 || part.parse::<f64>().is_ok();
            let parts = line
                .split_once(' ')
                .map_or("", |(_, body)| body)
                .split('"')
                .enumerate();
            let text = parts
                .filter(is_kept)
                .map(|(_, part)| part)
                .collect::<String>();
            let text = text
                .replace("THEN ", ":")
                .replace("VAL ", "")
                .replace(' ', "");
            let code = text
                .split(':')
                .take_while(|statement| !statement.starts_with("REM"));
            statements.extend(code.map(|statement| (number, statement.to_owned())));
        }
        Ok(OwnBasic {
            file: file.clone(),
            program,
            statements,
        })
    }

    /// The line, and what follows `start`, of each statement that begins so.
    fn find(&self, start: &str) -> impl Iterator<Item = (u16, &str)> {
        self.statements
            .iter()
            .filter_map(move |(line, text)| Some((*line, text.strip_prefix(start)?)))
    }

    fn place(&self, line: u16) -> Place {
        let text = String::from_utf8_lossy(self.file.bytes());
        let mut at = 0;
        for written in text.split_inclusive(['\n', '\r']) {
            let digits = written
                .trim_start_matches(['\u{FEFF}', ' ', '\t'])
                .split(|c: char| !c.is_ascii_digit())
                .next();
            if digits.is_some_and(|digits| digits.parse() == Ok(line)) {
                return self.file.place(at..at + written.trim_end().len());
            }
            at += written.len();
        }
        self.file.place(0..0)
    }

    pub fn loads(&self) -> bool {
        self.find("LOAD").next().is_some()
    }

    /// The address of its last CLEAR that has a plain number.
    pub fn clear(&self) -> Option<(u32, Place)> {
        let number = |text: &str| {
            text.parse::<f64>()
                .ok()
                .filter(|value| (1.0..65536.0).contains(value))
        };
        self.find("CLEAR")
            .filter_map(|(line, rest)| Some((number(rest)? as u32, self.place(line))))
            .last()
    }

    /// The program with one more line.
    pub fn followed_by(&self, statements: &[u8]) -> Vec<u8> {
        let last = basic::lines(&self.program)
            .last()
            .map_or(0, |(number, _)| number);
        [&self.program[..], &basic::line(last + 1, statements)].concat()
    }

    /// The blocks that its LOAD statements will read, in their order, and any warnings.
    pub fn blocks(&self, job: &Job) -> Result<(Vec<Chunk>, Vec<Diagnostic>)> {
        let first = self.place(self.find("LOAD").next().map_or(0, |(line, _)| line));
        let leave_it = "or take out every LOAD and the USR, and a line that loads and starts the program is added";
        let refuse = |message: String, help: String| {
            Err(Diagnostic::error(message)
                .at(first.clone())
                .help(format!("{help}; {leave_it}"))
                .into())
        };
        let recipe = job.recipe;
        let image = job.image;
        if let Some((key, _)) = [
            ("compress", recipe.compress),
            ("turbo", recipe.turbo.is_some()),
        ]
        .iter()
        .find(|(_, is_on)| *is_on)
        {
            let name = recipe.origin.name(key);
            return refuse(
                format!("LOAD cannot read a tape made with `{name}`"),
                format!("leave out `{name}`"),
            );
        }
        if !job.basic_survives(self.program.len()) {
            let floor = BASIC + self.program.len() as u32 + BASIC_ROOM;
            let message = format!(
                "this loader needs the memory below {floor} (${floor:04X}) for itself and its stack"
            );
            return refuse(
                message,
                format!("put the program at {floor} or higher, and CLEAR just under it"),
            );
        }
        // Without a CLEAR, BASIC's stack is just under the user-defined graphics.
        if self.find("CLEAR").all(|(_, address)| address.is_empty())
            && (image.has_banks() || image.loads(GRAPHICS - 56..GRAPHICS))
        {
            return refuse(
                "this loader has no CLEAR, so loading would destroy its stack".into(),
                "start it with CLEAR {clear}".into(),
            );
        }
        let all: Vec<Chunk> = job
            .picture()
            .into_iter()
            .chain(image.chunks.iter().cloned())
            .collect();
        let blocks = match self.in_order(all.clone()) {
            None => all,
            Some((blocks, unread)) => match unread.first() {
                None => blocks,
                Some(chunk) => {
                    let bank = chunk.bank;
                    let place = show_range(&chunk.range());
                    let page = |bank| format!("POKE 23388,{0}: OUT 32765,{0}", paging(bank));
                    return match bank {
                        None => refuse(
                            format!("no LOAD reads the block for {place}"),
                            "add LOAD \"\"CODE".into(),
                        ),
                        Some(number) => refuse(
                            format!("no LOAD reads the block for bank {number}"),
                            format!("add {}: LOAD \"\"CODE : {}", page(bank), page(None)),
                        ),
                    };
                }
            },
        };
        let mut warnings = Vec::new();
        let count = self.find("LOAD").count();
        if count > blocks.len() {
            let message = format!(
                "this loader has {count} LOAD statements, and the tape has blocks for {}",
                blocks.len()
            );
            warnings.push(
                Diagnostic::warning(message)
                    .at(first.clone())
                    .note("it will wait for the rest"),
            );
        }
        if recipe.picture.is_some() && self.find("POKE23739").next().is_none() {
            let warning =
                Diagnostic::warning("the ROM will print \"Bytes:\" over the loading screen")
                    .at(first);
            warnings.push(
                warning.help(
                    "POKE 23739,111 before the first LOAD, and POKE 23739,244 after the last",
                ),
            );
        }
        Ok((blocks, warnings))
    }

    /// Gives each LOAD a block of the bank that is paged in at that point, and returns them and the
    /// rest. `None` if a loop or a computed bank hides the order.
    fn in_order(&self, mut unread: Vec<Chunk>) -> Option<(Vec<Chunk>, Vec<Chunk>)> {
        let names_screen = |load: &str| load.ends_with("SCREEN$") || load.contains("CODE16384");
        let has_screen = self.find("LOAD").any(|(_, load)| names_screen(load));
        let repeats = self.find("FOR").chain(self.find("GO")).next().is_some();
        let mut blocks = Vec::new();
        let mut bank = None;
        for (_, statement) in &self.statements {
            if let Some(value) = statement
                .strip_prefix("OUT32765,")
                .or(statement.strip_prefix("POKE23388,"))
            {
                let port = value.parse::<u8>().ok()?;
                bank = Some((port & 7).into()).filter(|&bank| paging(Some(bank)) != paging(None));
            } else if let Some(load) = statement.strip_prefix("LOAD") {
                let fits = |chunk: &Chunk| {
                    !has_screen || names_screen(load) == (chunk.address == SCREEN.start)
                };
                let exact = unread
                    .iter()
                    .position(|chunk| fits(chunk) && chunk.bank == bank);
                let next = exact.or_else(|| {
                    unread
                        .iter()
                        .position(|chunk| fits(chunk) && chunk.range().end <= PAGED)
                });
                if let Some(index) = next {
                    blocks.push(unread.remove(index));
                }
            }
        }
        (unread.is_empty() || !repeats).then_some((blocks, unread))
    }
}
