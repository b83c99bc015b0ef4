//! Memory that is spoken for though nothing is placed there: the stack, what the routines wipe, and
//! the second screen. The build keeps out of it, and refuses what it cannot move.

use std::ops::Range;

use tapesmith_machine::spectrum::{BITMAP, PAGING_PORT};
use tapesmith_machine::{Address, intersection, oric, overlaps};
use tapesmith_program::header::{Header, fixed_memory};
use tapesmith_program::{Line, Program};
use tapesmith_source::{Diagnostic, Place, Result};

use super::Pipeline;
use super::choose::Chosen;
use crate::link::{Body, Kept, Used};
use crate::runtime::CHOSEN_SCREEN;

/// Locations that a routine writes over.
struct Claim<'a> {
    routine: &'a str,
    span: Range<u32>,
    is_second_screen: bool,
}

impl Pipeline<'_> {
    /// What the build must keep out of, for this program.
    pub(super) fn kept(&self, program: &Program, used: &Used) -> Kept {
        let mut kept = Kept {
            is_paged: self.pages(program),
            ..Kept::default()
        };
        kept.in_use.extend(self.tape.chosen_stack());
        let copies = program.displaced.iter().map(|run| run.range.clone());
        kept.in_use.extend(copies);
        for claim in self.claims(used) {
            if claim.is_second_screen {
                kept.in_use.push(claim.span);
                kept.is_paged = true;
            } else {
                kept.wiped.push(claim.span);
            }
        }
        kept
    }

    fn claims<'u>(&self, used: &'u Used) -> Vec<Claim<'u>> {
        let target = self.project.target;
        let header = |name: &'u String| Some((name.as_str(), self.names.get(name)?.header?));
        let mut claims = Vec::new();
        for (routine, header) in used.iter().filter_map(header) {
            claims.extend(self.wiped_by(header).map(|span| Claim {
                routine,
                span,
                is_second_screen: false,
            }));
            let chooses_screen = header.writes.contains(&CHOSEN_SCREEN);
            if let Some(banks) = target.banks().filter(|_| chooses_screen) {
                let start = banks.start_of(banks.screens[1]);
                claims.push(Claim {
                    routine,
                    span: start..start + target.platform().screen.memory.len() as u32,
                    is_second_screen: true,
                });
            }
        }
        claims
    }

    /// A loading picture has set the screen up already, and then it is left as it is.
    fn wiped_by(&self, header: &Header) -> impl Iterator<Item = Range<u32>> {
        let platform = self.project.target.platform();
        let items = header.destroys.iter();
        items
            .filter(|_| self.tape.picture.is_none())
            .filter_map(move |item| fixed_memory(item, platform))
    }

    /// Whether the program has bytes in a bank that must be paged in, or names the paging port.
    pub(super) fn pages(&self, program: &Program) -> bool {
        let model = self.project.target.model();
        if model.banks.is_none() {
            return false;
        }
        let is_hidden = |at: Address| model.plainest(at).bank.is_some();
        let [low, high] = PAGING_PORT.to_le_bytes();
        let names_port = |line: &Line| match program.bytes_of(line) {
            // `out (n),a` and `ld c,n`, which give the port's low byte alone.
            [0xD3 | 0x0E, byte] if line.is_code => *byte == low,
            // `ld b,n`, where C is left from the sound chip's port.
            [0x06, byte] if line.is_code => *byte == high,
            // A file may hold code. An operand follows its opcode, and a table has its own line.
            bytes => bytes.ends_with(&[low, high]) || contains(bytes, &[0x01, low, high]),
        };
        program.segments.iter().any(|part| is_hidden(part.at()))
            || program.lines.iter().any(names_port)
    }

    /// Refuses bytes that load at a chosen address, if a routine would write over them.
    pub(super) fn check_claims(&self, program: &Program, chosen: &Chosen) -> Result<()> {
        let memory = &chosen.memory;
        for claim in self.claims(&chosen.used) {
            for segment in &program.segments {
                let span = memory.span(segment.at(), segment.bytes.len() as u32);
                let lost = intersection(&span, &claim.span);
                let is_lost = |line: &&Line| overlaps(&memory.span(line.at(), line.size), &lost);
                if !lost.is_empty() && !self.is_meant(&claim, &span) {
                    let line = program.lines.iter().find(is_lost);
                    let place = line.map(|line| line.place.clone());
                    return Err(self.overwritten(&claim, "the program", &span, place).into());
                }
            }
            // Variables may be meant to name the screen, but not those that grow into it from below.
            let screen = self.project.target.platform().screen.memory.start;
            for variables in &program.regions {
                let span = memory.span(variables.at(), variables.size);
                if claim.span.contains(&screen) && span.start < screen && screen < span.end {
                    let who = format!("the program's `{}`", variables.name);
                    return Err(self.overwritten(&claim, &who, &span, None).into());
                }
            }
            for placed in &chosen.layout.pieces {
                let piece = &placed.object.piece;
                let span = memory.span_of(placed);
                let is_loaded = !matches!(piece.body, Body::Space(_));
                if is_loaded && overlaps(&span, &claim.span) && !self.is_meant(&claim, &span) {
                    let who = format!("`{}`", piece.title());
                    let place = piece.owner.as_ref().and_then(|owner| owner.place.clone());
                    return Err(self.overwritten(&claim, &who, &span, place).into());
                }
            }
        }
        self.check_stack_in_view(chosen)
    }

    /// Whether these bytes are there for the routine: a picture for the second screen, or a font
    /// for the Oric's to be moved from.
    fn is_meant(&self, claim: &Claim, span: &Range<u32>) -> bool {
        if claim.is_second_screen {
            let sizes = [BITMAP.len(), claim.span.len()];
            span.start == claim.span.start && sizes.contains(&span.len())
        } else {
            intersection(span, &oric::TEXT_FONT) == *span
        }
    }

    fn overwritten(
        &self,
        claim: &Claim,
        who: &str,
        span: &Range<u32>,
        place: Option<Place>,
    ) -> Diagnostic {
        let routine = claim.routine;
        let [theirs, ours] = [span, &claim.span].map(|span| self.memory.show(span));
        let (message, help) = if claim.is_second_screen {
            (
                format!("{who} at {theirs} lies in the second screen, which `{routine}` uses"),
                format!("keep it out of {ours} of that bank"),
            )
        } else {
            let usual = self.memory.show(&self.project.target.model().usual_free);
            (
                format!("{who} at {theirs} reaches into {ours}, which `{routine}` overwrites"),
                format!("keep it within {usual}"),
            )
        };
        Diagnostic::error(message).at(place).help(help)
    }

    fn check_stack_in_view(&self, chosen: &Chosen) -> Result<()> {
        let mut objects = chosen.objects.objects.iter();
        let pager = objects.find(|object| object.piece.pages);
        let banks = self.project.target.banks();
        let (Some(pager), Some(banks), Some(stack)) = (pager, banks, self.tape.chosen_stack())
        else {
            return Ok(());
        };
        if !overlaps(&stack, &banks.window) {
            return Ok(());
        }
        let message = format!(
            "`{}` would page out the stack, which is under ${:04X}",
            chosen.linker.title(pager),
            stack.end
        );
        let help = format!("put its top at ${:04X} or below", banks.window.start);
        Err(self.tape.origin.error("stack", message).help(help).into())
    }
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}
