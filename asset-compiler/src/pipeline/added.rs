//! What the build added, described for the tape, the test bench and the user.

use std::sync::Arc;

use tapesmith_art::{Colours, Rows};
use tapesmith_link::{Layout, Name, Runtime, Sprite};
use tapesmith_program::{Action, Cpu, Program, RegionKind, SpriteRoutine};
use tapesmith_source::{File, Result};

use super::{Pipeline, ZERO_PAGE_SIZE, region};
use crate::SpriteReport;
use crate::choose::{Chosen, own_bytes};
use crate::sprites::Wanted;

impl<R: Runtime> Pipeline<'_, R> {
    /// What the build adds, as a program of its own and as source.
    pub(super) fn emit(&self, chosen: &Chosen<R::Style>) -> Result<(Program, Arc<File>)> {
        let cpu = self.project.target.cpu();
        let path = self.project.output(if cpu == Cpu::Z80 { "runtime.asm" } else { "runtime.s" });
        let (mut added, source) = self.linker.emit(&chosen.layout, &path)?;
        added.symbols.extend(self.names.symbols());
        added.sprite_routines = chosen
            .variants
            .iter()
            .flat_map(|variant| self.routines(&variant.sprite, &chosen.layout))
            .collect();
        if cpu == Cpu::M6502 && added.regions.iter().any(|region| region.kind == RegionKind::Runtime) {
            let start = u32::from(self.zero_page);
            added.regions.push(region(
                "runtime's page zero",
                start..start + u32::from(ZERO_PAGE_SIZE),
                RegionKind::Buffer,
            ));
        }
        Ok((added, source))
    }

    fn routines(&self, sprite: &Sprite<R::Style>, layout: &Layout) -> Vec<SpriteRoutine> {
        let routine = |name: Name| {
            let mut words = name.name.strip_prefix(&sprite.entry.name)?.strip_prefix('_')?.split('_');
            let action = match words.next()? {
                "draw" | "put" => Action::Draw,
                "erase" => Action::Erase,
                "stamp" => Action::Stamp,
                _ => return None,
            };
            let (&(address, bank), clipped) =
                (layout.labels.get(&name.name)?, words.any(|word| word == "clipped"));
            let (frames, width, height) =
                (sprite.sheet.frames.len(), sprite.sheet.width, sprite.sheet.height);
            let split_line = sprite.sheet.colours == Colours::Oric && sprite.sheet.rows != Rows::All;
            let (name, step, sprite) = (name.name, sprite.step, sprite.entry.name.clone());
            Some(SpriteRoutine {
                name,
                sprite,
                address,
                bank,
                action,
                clipped,
                frames,
                width,
                height,
                step,
                split_line,
            })
        };
        self.runtime.names(std::slice::from_ref(sprite)).into_iter().filter_map(routine).collect()
    }

    pub(super) fn reports(&self, chosen: &Chosen<R::Style>) -> Vec<SpriteReport> {
        let report = |(variant, wanted): (&crate::choose::Variant<R::Style>, &Wanted<R::Style>)| {
            let Sprite { entry, sheet, blitter, step, .. } = &variant.sprite;
            SpriteReport {
                name: entry.name.clone(),
                width: sheet.width,
                height: sheet.height,
                frames: sheet.frames.len(),
                blitter,
                is_auto: wanted.is_auto,
                step: *step,
                bytes: own_bytes(&chosen.objects, &variant.sprite),
                cost: variant.cost,
            }
        };
        chosen.variants.iter().zip(&self.sprites).map(report).collect()
    }

    pub(super) fn unused(&self, layout: &Layout) -> Vec<String> {
        let is_placed = |name: &String| layout.pieces.iter().any(|piece| piece.object.piece.title() == name);
        self.entries().map(|data| data.entry.name.clone()).filter(|name| !is_placed(name)).collect()
    }
}

pub(super) fn merge(program: &mut Program, added: Program) {
    for segment in added.segments {
        let touches = |old: &&mut tapesmith_program::Segment| {
            old.bank == segment.bank && old.range().end == segment.range().start
        };
        match program.segments.iter_mut().find(touches) {
            Some(old) => old.bytes.extend(segment.bytes),
            None => program.segments.push(segment),
        }
    }
    let own: std::collections::HashSet<_> =
        program.symbols.iter().map(|symbol| symbol.name.clone()).collect();
    program.symbols.extend(added.symbols.into_iter().filter(|symbol| !own.contains(&symbol.name)));
    program.lines.extend(added.lines);
    program.regions.extend(added.regions);
    program.sprite_routines = added.sprite_routines;
}
