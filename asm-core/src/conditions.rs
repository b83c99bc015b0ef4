//! Conditional assembly.

use tapesmith_source::Diagnostic;

use crate::assembler::Assembler;
use crate::problems::{Site, Step};
use crate::syntax::Family;
use crate::warnings::Warning;

pub(crate) struct Condition {
    site: Site,
    /// No branch has been taken yet, and one still may be.
    is_waiting: bool,
    was_skipping: bool,
    has_else: bool,
}

impl Assembler<'_> {
    /// Whether statements are in a branch that is not taken. Only conditionals count there.
    #[inline]
    pub fn is_skipping(&self) -> bool {
        self.flow.is_skipping
    }

    /// Whether a conditional is open.
    #[inline]
    pub fn is_in_conditional(&self) -> bool {
        !self.flow.conditions.is_empty()
    }

    /// Opens a conditional. `holds` does not count while skipping. If it failed, no branch is
    /// taken.
    pub fn begin_if(&mut self, holds: Step<bool>) {
        let was_skipping = self.flow.is_skipping;
        self.flow.conditions.push(Condition {
            site: self.site,
            is_waiting: !was_skipping,
            was_skipping,
            has_else: false,
        });
        self.branch(holds);
    }

    fn branch(&mut self, holds: Step<bool>) {
        let Some(condition) = self.flow.conditions.last_mut() else {
            return;
        };
        self.flow.is_skipping = !(condition.is_waiting && matches!(holds, Ok(true)));
        condition.is_waiting &= self.flow.is_skipping;
    }

    /// Whether the condition of an `elseif` here counts.
    pub fn is_waiting_for_branch(&self) -> bool {
        self.flow
            .conditions
            .last()
            .is_some_and(|condition| condition.is_waiting)
    }

    /// Starts the next branch: an `elseif`, or with no condition an `else`.
    pub fn begin_else(&mut self, word: &[u8], holds: Option<Step<bool>>) -> Step {
        let Some(condition) = self.open_condition() else {
            return Err(self.nothing_to_close(word, "if"));
        };
        let had_else = condition.has_else;
        let site = condition.site;
        condition.has_else |= holds.is_none();
        self.branch(holds.unwrap_or(Ok(true)));
        if had_else {
            let problem = Diagnostic::error("this conditional already has its `else`");
            return Err(self.report(problem.also(self.place_of(site, b""), "it starts here")));
        }
        Ok(())
    }

    /// Closes a conditional.
    pub fn end_if(&mut self, word: &[u8]) -> Step {
        if self.flow.conditions.is_empty() && self.syntax.family == Family::Xa {
            return Err(self.warn(
                Warning::UNCLOSED,
                Diagnostic::warning("this `#endif` has no `#if` before it, and is ignored"),
            ));
        }
        let Some(condition) = self.open_condition() else {
            return Err(self.nothing_to_close(word, "if"));
        };
        self.flow.is_skipping = condition.was_skipping;
        self.flow.conditions.pop();
        Ok(())
    }

    fn open_condition(&mut self) -> Option<&mut Condition> {
        let outside = self.flow.frames.last().map_or(0, |frame| frame.conditions);
        self.flow.conditions.get_mut(outside..)?.last_mut()
    }

    /// Closes the conditionals past the first `count`. That is an error unless `is_allowed`.
    #[inline]
    pub(crate) fn close_conditions(&mut self, count: usize, is_allowed: bool) {
        while self.flow.conditions.len() > count
            && let Some(condition) = self.flow.conditions.pop()
        {
            let hides_lines = std::mem::replace(&mut self.flow.is_skipping, condition.was_skipping);
            match self.syntax.family {
                _ if is_allowed => {}
                Family::Xa if !hides_lines => {
                    let problem = Diagnostic::warning("this conditional is never closed");
                    self.warn_at(
                        Warning::UNCLOSED,
                        condition.site,
                        b"",
                        problem.help("end it with `#endif`"),
                    );
                }
                Family::Xa => _ = self.never_closed(condition.site, "conditional", "#endif"),
                _ => _ = self.never_closed(condition.site, "conditional", "endif"),
            }
        }
    }
}
