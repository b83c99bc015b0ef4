//! The contents of the files that source asks for, made once the bytes are final.

mod trdos;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tapesmith_asm_core::engine::{Assembler, Paging, Site, lossy};
use tapesmith_asm_core::{Contents, Save};
use tapesmith_machine::Cpu;
use tapesmith_machine::spectrum::BANKS;
use tapesmith_program::{Program, Segment};
use tapesmith_source::{Diagnostic, File, has_extension};
use tapesmith_tape::{Block, Data, FileKind, Header, Tape};

use crate::keywords::Directive::*;
use crate::saves::Request;

/// The most that the files of one assembly may hold.
const MAX_TOTAL: usize = 256 << 20;

/// What a header holds where it has no line to start at.
const NO_LINE: i32 = 0x8000;

/// The numbers after a directive that saves. The parser has checked that those which it requires
/// are there.
#[derive(Clone, Copy)]
struct Arguments<'a>(&'a [i32]);

impl Arguments<'_> {
    fn get(self, index: usize) -> Option<i32> {
        self.0.get(index).copied()
    }

    /// The first, for a directive that takes one number.
    fn only(self) -> i32 {
        self.0[0]
    }

    /// Where the bytes to save start.
    fn address(self) -> i32 {
        self.0[0]
    }

    /// How many there are.
    fn length(self) -> i32 {
        self.0[1]
    }
}

type Fault<T = ()> = Result<T, String>;

/// The file that `output` has open.
struct Stream {
    index: usize,
    position: usize,
    size: usize,
    /// How many of the emitted bytes are dealt with.
    count: usize,
}

struct Writer<'w, 'a> {
    asm: &'w mut Assembler<'a>,
    saves: Vec<Save>,
    total: usize,
    /// The device's pages end to end, and how many emitted bytes are in them.
    memory: (Vec<u8>, usize),
    stream: Option<Stream>,
    /// The size for the next `output`, if `size` came first.
    next_size: usize,
    /// The open `tapout`: its file, flag, and where its bytes start.
    block: Option<(usize, u8, usize)>,
    /// The open `hexout`.
    hex: Option<&'w Request>,
}

pub(crate) fn saves(asm: &mut Assembler, requests: Vec<Request>) -> Vec<Save> {
    let saves = Vec::new();
    let memory = (Vec::new(), 0);
    let mut writer = Writer {
        asm,
        saves,
        total: 0,
        memory,
        stream: None,
        next_size: 0,
        block: None,
        hex: None,
    };
    for request in &requests {
        let values: Vec<_> = request
            .values
            .iter()
            .map(|&value| writer.asm.final_value(value, request.site))
            .collect();
        // A value that is missing is reported already, or belongs to a build that is not placed
        // yet.
        let Some(numbers) = values.into_iter().collect::<Option<Vec<_>>>() else {
            continue;
        };
        if let Err(message) = writer.carry_out(request, Arguments(&numbers)) {
            writer
                .asm
                .report_at(request.site, b"", Diagnostic::error(message));
        }
    }
    let count = writer.asm.emitted().len();
    writer.close_stream(count);
    writer.close_block(count);
    writer.close_hex(count, None);
    writer.saves
}

impl<'w> Writer<'w, '_> {
    fn carry_out(&mut self, request: &'w Request, arguments: Arguments) -> Fault {
        let Request {
            directive,
            site,
            count,
            ref path,
            ref form,
            ..
        } = *request;
        self.flush(count);
        match (directive, &request.paging) {
            (SaveBinary, Some(paging)) => {
                let length = arguments
                    .get(1)
                    .unwrap_or(0x10000i32.saturating_sub(arguments.address()));
                let bytes = self.read(request, paging, arguments.address(), length)?;
                self.replace(path, site, Contents::Bytes(bytes));
            }
            (SaveDevice, Some(paging)) => {
                let &[page, offset, length, ..] = arguments.0 else {
                    unreachable!("`savedev` has three numbers")
                };
                let start = i64::from(page) * i64::from(paging.size) + i64::from(offset);
                let range = self.range(
                    start,
                    length,
                    paging.size as usize * usize::from(paging.pages),
                )?;
                let bytes = self.memory(count, paging)[range].to_vec();
                self.replace(path, site, Contents::Bytes(bytes));
            }
            (SaveHex, Some(paging)) => {
                let bytes = self.read(request, paging, arguments.address(), arguments.length())?;
                let mut program = Program::from_bytes(Cpu::Z80, arguments.address() as u16, bytes)
                    .map_err(|error| error.to_string())?;
                program.entry = arguments.get(2).and_then(|entry| u16::try_from(entry).ok());
                self.replace(path, site, Contents::Hex(program));
            }
            (SavePlus3, Some(paging)) => {
                let bytes = self.read(request, paging, arguments.address(), arguments.length())?;
                self.replace(
                    path,
                    site,
                    Contents::Bytes([plus3_header(arguments).to_plus3_bytes(), bytes].concat()),
                );
            }
            (HexOut | HexEnd, _) => {
                self.close_hex(count, arguments.get(0));
                self.hex = (directive == HexOut).then_some(request);
            }
            (SaveSnapshot, Some(paging)) => {
                let program = self.program(request, arguments)?;
                let paged = paging
                    .slots
                    .get(3)
                    .filter(|_| paging.pages > 4)
                    .map(|&(page, _)| page);
                self.replace(
                    path,
                    site,
                    Contents::Snapshot {
                        program,
                        paged,
                        ramtop: request.ramtop,
                    },
                );
            }
            (SaveTape, _) if form.is_empty() => {
                let program = self.program(request, arguments)?;
                self.replace(path, site, Contents::Tape(program));
            }
            (SaveTape, Some(paging)) => {
                let data = self.read(request, paging, arguments.address(), arguments.length())?;
                let index = self.tape(path, site)?;
                for block in tape_blocks(request, arguments, data) {
                    self.push_block(index, block);
                }
            }
            (SaveDisk | SaveHobeta, Some(paging)) => {
                self.save_for_trdos(request, paging, arguments)?
            }
            (EmptyDisk, _) => self.empty_disk(request),
            (Lua, _) => _ = self.replace(path, site, Contents::Bytes(request.name.clone())),
            (EmptyTape, _) => _ = self.replace(path, site, Contents::Blocks(Vec::new())),
            (TapeOut | TapeEnd, _) => {
                self.close_block(count);
                let flag = arguments.get(0).map_or(0xFF, |flag| flag as u8);
                if directive == TapeOut {
                    self.block = Some((self.tape(path, site)?, flag, count));
                }
            }
            (Output | OutputEnd, _) => {
                self.close_stream(count);
                if directive == Output {
                    self.open_stream(request)?;
                }
            }
            (Size, _) => {
                let size = self.range(0, arguments.only(), MAX_TOTAL)?.end;
                *self
                    .stream
                    .as_mut()
                    .map_or(&mut self.next_size, |stream| &mut stream.size) = size;
            }
            (Seek, _) => {
                let from = self
                    .stream
                    .as_ref()
                    .filter(|_| !form.is_empty())
                    .map_or(0, |stream| stream.position);
                let position = self
                    .range(0, arguments.only().saturating_add(from as i32), MAX_TOTAL)?
                    .end;
                self.stream
                    .as_mut()
                    .ok_or("`fpos` needs an `output` before it")?
                    .position = position;
            }
            (Export, _) => self.export(request, arguments.only()),
            _ => {
                let text = self.labels_list(arguments.get(0).is_some_and(|flag| flag != 0));
                self.replace(path, site, Contents::Bytes(text.into()));
            }
        }
        Ok(())
    }

    fn range(&mut self, start: i64, length: i32, limit: usize) -> Fault<Range<usize>> {
        let end = start + i64::from(length);
        if start < 0 || length < 0 || end > limit as i64 {
            return Err(format!(
                "{length} bytes from {start} do not lie within the {limit} that there are"
            ));
        }
        self.total += length as usize;
        if self.total > MAX_TOTAL {
            return Err(format!(
                "the saved files would be over {} MiB",
                MAX_TOTAL >> 20
            ));
        }
        Ok(start as usize..end as usize)
    }

    fn replace(&mut self, path: &Path, site: Site, contents: Contents) -> usize {
        let save = Save {
            path: path.into(),
            place: self.asm.place_of(site, b""),
            contents,
        };
        let index = self
            .saves
            .iter()
            .position(|save| save.path == path)
            .unwrap_or(self.saves.len());
        self.saves
            .splice(index..self.saves.len().min(index + 1), [save]);
        index
    }

    /// The pages as the first `count` bytes leave them.
    fn memory(&mut self, count: usize, paging: &Paging) -> &[u8] {
        let (memory, done) = &mut self.memory;
        let size = paging.size as usize;
        if memory.len() != size * usize::from(paging.pages) {
            *memory = vec![0; size * usize::from(paging.pages)];
            *done = 0;
            for &page in &paging.first_pages {
                let first = paging.first_bytes_of(page).unwrap_or_default();
                memory[usize::from(page) * size..][..first.len()].copy_from_slice(first);
            }
        }

        let runs = &self.asm.runs()[self
            .asm
            .runs()
            .partition_point(|run| run.bytes.end <= *done)..];
        for run in runs
            .iter()
            .take_while(|run| run.bytes.start < count)
            .filter(|run| !run.is_padding)
        {
            for at in run.bytes.start.max(*done)..run.bytes.end.min(count) {
                let address = usize::from(run.address) + at - run.bytes.start;

                if let Some(byte) = run
                    .page
                    .and_then(|page| memory.get_mut(usize::from(page) * size + address % size))
                {
                    *byte = self.asm.emitted()[at];
                }
            }
        }
        *done = count;
        memory
    }

    /// Bytes as the CPU would have seen them at the directive.
    fn read(
        &mut self,
        request: &Request,
        paging: &Paging,
        start: i32,
        length: i32,
    ) -> Fault<Vec<u8>> {
        let range = self.range(start.into(), length, 0x10000)?;
        let size = paging.size as usize;
        let memory = self.memory(request.count, paging);
        Ok(range
            .map(|address| {
                memory[usize::from(paging.slots[address / size].0) * size + address % size]
            })
            .collect())
    }

    fn program(&mut self, request: &Request, arguments: Arguments) -> Fault<Program> {
        self.range(0, 0x20000, MAX_TOTAL)?;
        let entry = arguments
            .get(0)
            .or_else(|| self.asm.final_value(self.asm.entry()?, request.site));
        let entry = entry
            .ok_or("this needs the address to start at, after the file's name or after `end`")?;
        let entry = u16::try_from(entry)
            .map_err(|_| format!("the start address {entry} is outside memory"))?;
        let mut program = self.asm.empty_program();
        program.segments = self.asm.segments(request.count);
        program.entry = Some(entry);
        Ok(program)
    }

    /// The tape that blocks for `path` are added to. As in sjasmplus, that may be one on the disk.
    fn tape(&mut self, path: &Path, site: Site) -> Fault<usize> {
        if let Some(index) = self.saves.iter().position(|save| save.path == path) {
            return Ok(index);
        }
        // Other formats are made anew from the blocks, so what they held cannot be kept.
        let is_converted = ["tzx", "wav"]
            .iter()
            .any(|other| has_extension(path, other));
        let earlier = self.asm.saved_before(path);
        let blocks = match earlier.filter(|bytes| !bytes.is_empty() && !is_converted) {
            Some(bytes) => {
                blocks_of(&File::new(path.with_extension("tap"), bytes)).ok_or_else(|| {
                    format!(
                        "{} is no tape to add to; start it with `emptytap`",
                        path.display()
                    )
                })?
            }
            None => Vec::new(),
        };
        Ok(self.replace(path, site, Contents::Blocks(blocks)))
    }

    /// The save that holds the bytes of a file to change, which may so far be only on the disk.
    fn existing(&mut self, path: &Path, site: Site) -> Option<usize> {
        let known = self.saves.iter().position(|save| save.path == path);
        known.or_else(|| {
            let bytes = self.asm.saved_before(path)?;
            Some(self.replace(path, site, Contents::Bytes(bytes)))
        })
    }

    fn push_block(&mut self, index: usize, (flag, data): (u8, Vec<u8>)) {
        let Save {
            contents, place, ..
        } = &mut self.saves[index];
        match contents {
            Contents::Blocks(blocks) if data.len() <= 0xFFFD => {
                blocks.push(Data::new(flag, &data).bytes)
            }
            _ => {
                let message =
                    "a block can be added only to a tape of blocks, and holds at most 65533 bytes";
                let problem =
                    Diagnostic::error(message).also(place.clone(), "the file starts here");
                self.asm.report(problem);
            }
        }
    }

    fn close_block(&mut self, count: usize) {
        if let Some((index, flag, start)) = self.block.take() {
            self.push_block(index, (flag, self.asm.emitted()[start..count].to_vec()));
        }
    }

    fn close_hex(&mut self, count: usize, entry: Option<i32>) {
        let Some(request) = self.hex.take() else {
            return;
        };
        let entry = entry.or_else(|| self.asm.final_value(self.asm.entry()?, request.site));
        let segments = self.asm.runs().iter().filter_map(|run| {
            let bytes = run.bytes.start.max(request.count)..run.bytes.end.min(count);
            let address = run
                .address
                .wrapping_add((bytes.start - run.bytes.start) as u16);
            (!bytes.is_empty()).then(|| Segment {
                address,
                bank: None,
                bytes: self.asm.emitted()[bytes].to_vec(),
            })
        });
        let entry = entry.and_then(|entry| u16::try_from(entry).ok());
        let mut program = Program::new(Cpu::Z80);
        program.segments = segments.collect();
        program.entry = entry;
        self.replace(&request.path, request.site, Contents::Hex(program));
    }

    fn open_stream(&mut self, request: &Request) -> Fault {
        let is_kept = matches!(request.form.as_str(), "a" | "r");
        let kept = is_kept.then(|| self.existing(&request.path, request.site));
        let index = match kept.flatten() {
            Some(index) => index,
            _ if request.form == "r" => return Err("`output ,r` needs a file to change".into()),
            _ => self.replace(&request.path, request.site, Contents::Bytes(Vec::new())),
        };
        let Contents::Bytes(bytes) = &self.saves[index].contents else {
            return Err("`output` cannot change a tape or a snapshot".into());
        };
        let position = if request.form == "a" { bytes.len() } else { 0 };
        self.stream = Some(Stream {
            index,
            position,
            size: std::mem::take(&mut self.next_size),
            count: request.count,
        });
        Ok(())
    }

    /// Gives the open `output` the bytes up to `count`.
    fn flush(&mut self, count: usize) {
        let Some(stream) = &mut self.stream else {
            return;
        };
        let new = &self.asm.emitted()[std::mem::replace(&mut stream.count, count)..count];
        if let (Contents::Bytes(bytes), [_, ..]) = (&mut self.saves[stream.index].contents, new) {
            let end = stream.position + new.len();
            bytes.resize(bytes.len().max(end), 0);
            bytes[std::mem::replace(&mut stream.position, end)..end].copy_from_slice(new);
        }
    }

    fn close_stream(&mut self, count: usize) {
        self.flush(count);
        if let Some(stream) = self.stream.take()
            && let Contents::Bytes(bytes) = &mut self.saves[stream.index].contents
        {
            bytes.resize(bytes.len().max(stream.size), 0);
        }
    }

    /// Adds a line to the file of exports, which is named after the file that exports first.
    fn export(&mut self, request: &Request, value: i32) {
        let is_exports = |save: &Save| {
            save.path
                .extension()
                .is_some_and(|extension| extension == "exp")
        };
        let index = self.saves.iter().position(is_exports).unwrap_or_else(|| {
            let source = self.asm.place_of(request.site, b"").file;
            let path =
                PathBuf::from(source.path().file_name().unwrap_or_default()).with_extension("exp");
            self.replace(&path, request.site, Contents::Bytes(Vec::new()))
        });
        if let Contents::Bytes(bytes) = &mut self.saves[index].contents {
            bytes.extend(format!("{}: EQU 0x{value:08X}\n", lossy(&request.name)).bytes());
        }
    }

    /// The labels as the UnrealSpeccy emulator reads them.
    fn labels_list(&mut self, is_virtual: bool) -> String {
        let line = |symbol: tapesmith_program::Symbol| {
            let address = symbol.value as u16;
            match symbol.bank.or(BANKS.usually_at(address)) {
                Some(bank) if !is_virtual => {
                    format!("{bank:02X}:{:04X} {}\n", address & 0x3FFF, symbol.name)
                }
                _ => format!(":{address:04X} {}\n", symbol.name),
            }
        };
        self.asm.symbol_list().into_iter().map(line).collect()
    }
}

/// The blocks of a .tap file, exactly as they are.
fn blocks_of(file: &Arc<File>) -> Option<Vec<Vec<u8>>> {
    let Ok(Tape::Spectrum(blocks)) = Tape::read(file) else {
        return None;
    };
    let bytes = |block| match block {
        Block::Data(data) => Some(data.bytes),
        _ => None,
    };
    blocks.into_iter().map(bytes).collect()
}

/// The header of `save3dos`, from its address, size, type and two parameters. -1 asks for the
/// default.
fn plus3_header(arguments: Arguments) -> Header {
    let given = |index: usize, default: i32| {
        arguments
            .get(index)
            .filter(|&number| number != -1)
            .unwrap_or(default)
    };
    let kind = FileKind::ALL[given(2, FileKind::Code as i32) as usize & 3];
    let usual_start = match kind {
        FileKind::Program => NO_LINE,
        FileKind::Numbers | FileKind::Characters => -1,
        FileKind::Code => arguments.address(),
    };
    Header {
        kind,
        name: [b' '; 10],
        length: arguments.length() as u16,
        start: given(3, usual_start) as u16,
        program_length: given(4, arguments.length()) as u16,
    }
}

/// The header, if the form has one, and the data of one file on a tape.
fn tape_blocks(request: &Request, arguments: Arguments, data: Vec<u8>) -> Vec<(u8, Vec<u8>)> {
    let given = |index: usize, default: i32| arguments.get(index).unwrap_or(default);
    let letter = given(2, 1) & 0x1F;
    let (kind, start, program_length) = match request.form.as_str() {
        "basic" => (
            FileKind::Program,
            given(2, NO_LINE),
            given(3, arguments.length()),
        ),
        "numbers" => (FileKind::Numbers, (letter | 0x80) << 8, NO_LINE),
        "chars" => (FileKind::Characters, (letter | 0xC0) << 8, NO_LINE),
        "code" => (
            FileKind::Code,
            given(2, arguments.address()),
            given(3, NO_LINE),
        ),
        _ => return vec![(given(2, 0xFF) as u8, data)],
    };
    let header = Header {
        kind,
        name: std::array::from_fn(|at| request.name.get(at).copied().unwrap_or(b' ')),
        length: arguments.length() as u16,
        start: start as u16,
        program_length: program_length as u16,
    };
    vec![(0, header.to_bytes()), (0xFF, data)]
}
