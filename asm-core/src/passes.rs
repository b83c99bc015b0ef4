//! Running passes until every guess was right.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use tapesmith_source::{Diagnostic, File, Files, Result};

use crate::assembler::Assembler;
use crate::frames::Role;
use crate::problems::Site;
use crate::resolve::{Guess, Mode};
use crate::split::Statement;
use crate::syntax::Syntax;
use crate::value::Value;
use crate::{Assembly, Options, Save};

/// How many passes may have a wrong guess, besides those in which a short jump had to grow.
const MAX_PASSES: u32 = 100;
/// How many statements all the passes together may read, unless there are only a few.
const MAX_TOTAL_WORK: u64 = 2 * crate::assembler::MAX_WORK;

/// The part of an assembler that knows a dialect's statements. Each pass has a new one.
pub trait FrontEnd {
    /// Assembles a statement.
    fn statement(&mut self, asm: &mut Assembler, statement: Statement);

    /// Whether the condition of a loop still holds.
    fn holds(&mut self, _asm: &mut Assembler, _condition: &[u8]) -> bool {
        false
    }

    /// The next statement is in another dialect, which [`Assembler::syntax`] now gives.
    fn switch_dialect(&mut self, _asm: &mut Assembler) {}

    /// Whether the source must be read again even if every guess was right.
    fn needs_another_pass(&self) -> bool {
        false
    }

    /// The source has ended: reports what is still open.
    fn finish(&mut self, asm: &mut Assembler);

    /// The bytes are final: gives the files that the source asked for.
    fn saves(&mut self, _asm: &mut Assembler) -> Vec<Save> {
        Vec::new()
    }
}

/// Assembles `sources`, joined in order. `begin` makes the front end of each pass.
pub fn run<F: FrontEnd>(
    syntax: &'static Syntax,
    files: &Files,
    sources: &[Arc<File>],
    options: &Options,
    begin: impl Fn(&mut Assembler) -> F,
) -> Result<Assembly> {
    let mut asm = Assembler::new(syntax, files, options);
    let mut passes = 0;
    let mut wrong_passes = 0;
    let mut work = 0;
    let mut seen = BTreeSet::new();
    asm.open(
        sources
            .first()
            .ok_or_else(|| Diagnostic::error("there is no source to assemble"))?,
        syntax,
    )?;
    loop {
        asm.expect_source(sources.iter().map(|file| file.bytes().len()).sum());
        let mut front = begin(&mut asm);
        for file in sources {
            let body = asm.open(file, syntax)?;
            if !asm.problems.is_aborted && asm.push_frame(body, Role::File).is_ok() {
                asm.read(&mut front, 0);
            }
        }
        if !asm.problems.is_aborted {
            asm.switch_to(syntax, &mut front);
            front.finish(&mut asm);
        }
        if asm.problems.is_aborted {
            return Err(asm.problems.sorted().into());
        }
        let (wrong, grew) = asm.end_pass();
        if front.needs_another_pass() {
            asm.remember_values();
            asm = asm.next_pass();
            continue;
        }
        let Some(site) = wrong else {
            let saves = front.saves(&mut asm);
            return asm.into_assembly(saves);
        };
        passes += 1;
        wrong_passes += u32::from(!grew);
        work += asm.flow.work;
        asm.remember_values();
        // A pass that starts from what an earlier one did would only go round again.
        let state = BuildHasherDefault::<DefaultHasher>::default()
            .hash_one((&asm.symbols.previous, &asm.hindsight));
        if !seen.insert(state) || wrong_passes == MAX_PASSES || passes > 4 && work > MAX_TOTAL_WORK
        {
            return Err(asm.unsettled(site, passes).into());
        }
        asm = asm.next_pass();
    }
}

impl Assembler<'_> {
    /// Patches the bytes. Gives the first statement whose guess was wrong, and whether a jump grew.
    fn end_pass(&mut self) -> (Option<Site>, bool) {
        self.close_conditions(0, false);
        self.end_run();
        self.start_round(Mode::Final);
        for (value, site) in std::mem::take(&mut self.deferred.required) {
            self.settle(value, site);
        }
        let mut wrong = None;
        for Guess {
            value,
            guessed,
            site,
        } in std::mem::take(&mut self.deferred.guesses)
        {
            if self.settle(value, site) != guessed {
                wrong.get_or_insert(site);
            }
        }
        self.apply_fixups();
        let (wrong_answer, grew) = self.review_probes();
        (wrong.or(wrong_answer), grew)
    }

    /// What a value came to, for [`FrontEnd::saves`]. None if it is pending or has an error.
    pub fn final_value(&mut self, value: Value, site: Site) -> Option<i32> {
        self.settle(value, site)
    }

    fn unsettled(&mut self, site: Site, passes: u32) -> Vec<Diagnostic> {
        self.problems = Default::default();
        let problem =
            Diagnostic::error(format!("the layout has not settled after {passes} passes"))
                .note("this statement depends on a later address, which depends on this statement")
                .help("base it on a label that comes before it, or on a constant");
        self.report_at(site, b"", problem);
        self.problems.sorted()
    }
}
