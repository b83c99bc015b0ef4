//! `[scenes.NAME]`: an Oric background, stored without its blank lines.

use std::ops::Range;

use tapesmith_art::screen::Scene;
use tapesmith_machine::{Family, Target};
use tapesmith_program::header::{Flag, Header};
use tapesmith_source::{Diagnostic, Files, Result};
use tapesmith_zx0::Version;

use super::{Asset, Variant, generated_name};
use crate::codegen::oric::{LINE_BYTES, show_scene};
use crate::link::{Entry, Library, Name, Piece, Used};
use crate::manifest::SceneEntry;
use crate::runtime::Runtime;

/// A byte of no pixels.
const BLANK: u8 = 0x40;

pub(super) struct StoredScene {
    entry: Entry,
    scene: Scene,
    /// The lines among which only the odd ones are stored.
    half: Range<usize>,
    /// The stored lines, packed if that was asked for.
    bytes: Vec<u8>,
    unpacked_size: Option<usize>,
}

impl StoredScene {
    pub fn read(
        name: &str,
        settings: &SceneEntry,
        target: Target,
        files: &Files,
    ) -> Result<StoredScene> {
        let entry = Entry::new(name, &settings.placing, target)?;
        let scene = Scene::read(&settings.scene, files)?;
        let half = half_height_lines(&scene.bytes);
        let kept = scene
            .bytes
            .chunks(LINE_BYTES)
            .enumerate()
            .filter(|(line, _)| line % 2 == 1 || !half.contains(line));
        let lines: Vec<u8> = kept.flat_map(|(_, bytes)| bytes).copied().collect();
        let unpacked_size = settings.packing.compress.then_some(lines.len());
        let bytes = if settings.packing.compress {
            tapesmith_zx0::pack(&lines, Version::V2)
        } else {
            lines
        };
        Ok(StoredScene {
            entry,
            scene,
            half,
            bytes,
            unpacked_size,
        })
    }
}

impl Asset for StoredScene {
    fn entry(&self) -> &Entry {
        &self.entry
    }

    fn names(&self) -> Vec<Name> {
        let headers = &Runtime::of(Family::Oric).source("generated/scene").headers;
        let name = |header: &'static Header| Name {
            is_reserved: header.is(Flag::Reserved),
            ..generated_name(header, &self.entry)
        };
        headers.iter().map(name).collect()
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.scene.warnings
    }

    fn variant(&self, _: usize, _: &Used) -> Result<Variant> {
        let entry = &self.entry;
        let lines = entry.symbol("_lines");
        let floor = entry.symbol("floor");
        let floors = self.scene.floors();
        let pieces = [
            Piece::bytes(&lines, self.bytes.clone()),
            show_scene(
                &entry.symbol("show"),
                &lines,
                &self.half,
                self.unpacked_size,
            ),
            Piece::bytes(entry.symbol("ceiling"), self.scene.ceiling.to_vec()),
            floor_below(&entry.symbol("floor_below"), &floor, floors.len()),
            Piece::bytes(&floor, floors),
        ];
        let pieces = pieces
            .into_iter()
            .map(|piece| piece.owned_by(entry))
            .collect();
        Ok(Variant {
            library: Library {
                pieces,
                ..Library::default()
            },
            ..Variant::default()
        })
    }
}

/// The longest range of lines in which every even one is blank.
fn half_height_lines(screen: &[u8]) -> Range<usize> {
    let mut longest = 0..0;
    let mut start = 0;
    for (line, bytes) in screen.chunks(LINE_BYTES).enumerate().step_by(2) {
        if bytes.iter().any(|&byte| byte != BLANK) {
            start = line + 2;
        } else if line + 2 - start > longest.len() {
            longest = start..line + 2;
        }
    }
    longest
}

/// The routine that searches the `size` bytes of floors at `floors`.
fn floor_below(label: &str, floors: &str, size: usize) -> Piece {
    let source = format!(
        "{label}
        pha
        lda #<{floors}
        sta __table
        lda #>{floors}
        sta __table+1
        lda #{size}
        sta __count
        pla
        jmp __floor_below
"
    );
    Piece::source(label, source)
}
