//! `[scenes.NAME]`: how a background is stored, and the routine that shows it.

use std::ops::Range;

use tapesmith_link::{Entry, Library, Name, Piece, Used};
use tapesmith_program::Target;
use tapesmith_screen::Scene;
use tapesmith_source::{Files, Result, Table};
use tapesmith_zx0::Version;

use crate::code::Code;
use crate::fixed::SCREEN_BYTES;

/// A scene of the manifest.
pub struct StoredScene {
    entry: Entry,
    pub scene: Scene,
    /// The lines among which only the odd ones are stored.
    half: Range<usize>,
    /// The stored lines, packed if that was asked for.
    bytes: Vec<u8>,
    unpacked_size: Option<usize>,
}

impl StoredScene {
    pub fn read(name: &str, table: &Table, files: &Files) -> Result<Self> {
        let entry = Entry::read(name, table, Target::Oric)?;
        let compress = table.get("compress")?.unwrap_or(false);
        let scene = Scene::read(table, files)?;
        let half = half_height_lines(&scene.bytes);
        let kept =
            scene.bytes.chunks(40).enumerate().filter(|(line, _)| line % 2 == 1 || !half.contains(line));
        let lines: Vec<u8> = kept.flat_map(|(_, bytes)| bytes).copied().collect();
        let unpacked_size = compress.then_some(lines.len());
        let bytes = if compress { tapesmith_zx0::pack(&lines, Version::V2) } else { lines };
        Ok(StoredScene { entry, scene, half, bytes, unpacked_size })
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        let name = |suffix| Name::address(self.entry.symbol(suffix)).of(&self.entry);
        ["show", "ceiling", "floor"].map(name).into_iter()
    }

    pub fn add(&self, library: &mut Library, used: &Used) {
        let mut add = |piece: Piece| library.add(piece.owned_by(&self.entry));
        let (show, data) = (self.entry.symbol("show"), self.entry.symbol("_lines"));
        if used.contains(&show) {
            let mut code =
                Code::new(&show, "Puts the scene on the screen and in the background. Changes A, X, Y.");
            let mut source = data.clone();
            if let Some(size) = self.unpacked_size {
                // Spreading the lines out from the background's end never overtakes those still to be read.
                source = format!("(background+{})", SCREEN_BYTES - size);
                code.ops(&format!("lda #<{source} : sta unpack_to : lda #>{source} : sta unpack_to+1"));
                code.ops(&format!("lda #<{data} : ldx #>{data} : jsr unpack"));
            }
            code.ops(&format!("lda #<{source} : sta table : lda #>{source} : sta table+1"));
            code.ops(&format!("ldx #{} : ldy #{} : jmp __scene_show", self.half.start, self.half.end));
            add(Piece::bytes(data, self.bytes.clone()));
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
