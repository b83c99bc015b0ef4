//! `[scenes.NAME]`: how a background is stored, and the routine that shows it.

use std::ops::Range;

use tapesmith_link::{Entry, Library, Name, Piece, Used};
use tapesmith_program::Target;
use tapesmith_screen::Scene;
use tapesmith_source::{Diagnostic, Files, Result, Table};
use tapesmith_zx0::Version;

use crate::code::Code;
use crate::fixed::SCREEN_BYTES;

/// A scene of the manifest.
pub struct StoredScene {
    entry: Entry,
    scene: Scene,
    compress: bool,
}

impl StoredScene {
    pub fn read(name: &str, table: &Table, files: &Files, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        let entry = Entry::read(name, table, Target::Oric)?;
        let compress = table.get("compress")?.unwrap_or(false);
        let mut scene = Scene::read(table, files)?;
        warnings.append(&mut scene.warnings);
        Ok(StoredScene { entry, scene, compress })
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        let name = |suffix| Name::address(self.entry.symbol(suffix)).of(&self.entry);
        ["show", "ceiling", "floor"].map(name).into_iter()
    }

    pub fn add(&self, library: &mut Library, used: &Used) {
        let mut add = |piece: Piece| library.add(piece.owned_by(&self.entry));
        let (show, data) = (self.entry.symbol("show"), self.entry.symbol("_lines"));
        if used.contains(&show) {
            let half = half_height_lines(&self.scene.bytes);
            let lines = self.scene.bytes.chunks(40).enumerate();
            let kept = lines.filter(|(line, _)| line % 2 == 1 || !half.contains(line));
            let mut bytes: Vec<u8> = kept.flat_map(|(_, bytes)| bytes).copied().collect();
            let mut code =
                Code::new(&show, "Puts the scene on the screen and in the background. Changes A, X, Y.");
            let mut source = data.clone();
            if self.compress {
                // Spreading the lines out from the background's end never overtakes those still to be read.
                source = format!("(background+{})", SCREEN_BYTES - bytes.len());
                bytes = tapesmith_zx0::pack(&bytes, Version::V2);
                code.ops(&format!("lda #<{source} : sta unpack_to : lda #>{source} : sta unpack_to+1"));
                code.ops(&format!("lda #<{data} : ldx #>{data} : jsr unpack"));
            }
            code.ops(&format!("lda #<{source} : sta table : lda #>{source} : sta table+1"));
            code.ops(&format!("ldx #{} : ldy #{} : jmp __scene_show", half.start, half.end));
            add(Piece::bytes(data, bytes));
            add(code.finish());
        }
        add(Piece::bytes(self.entry.symbol("ceiling"), self.scene.ceiling.to_vec()));
        add(Piece::bytes(self.entry.symbol("floor"), self.scene.floor.to_vec()));
    }
}

/// The longest range of lines in which every even one is blank.
fn half_height_lines(screen: &[u8]) -> Range<usize> {
    let (mut longest, mut start) = (0..0, 0);
    for (line, bytes) in screen.chunks(40).enumerate().step_by(2) {
        if bytes.iter().any(|&byte| byte != 0x40) {
            start = line + 2;
        } else if line + 2 - start > longest.len() {
            longest = start..line + 2;
        }
    }
    longest
}
