//! The stages of a build in order: art and data, the program, the link, the tape.

use std::ops::Range;
use std::sync::Arc;

use tapesmith_art::{Colours, Rows};
use tapesmith_link::{Layout, Library, Linker, Memory, Name, Piece, Runtime, Sprite, Used};
use tapesmith_program::{Action, Cpu, Program, Region, RegionKind, SpriteRoutine, Symbol};
use tapesmith_source::{Diagnostic, File, Result, Table};
use tapesmith_zx0::Version;

use crate::choose::{Chooser, Chosen, own_bytes};
use crate::code::{Code, Kind, Source};
use crate::data::{self, Data};
use crate::names::{FREE_END, FREE_START, Names};
use crate::sprites::{self, Wanted};
use crate::{Assets, Build, Project, SpriteReport, report};

/// How many bytes of the 6502's page zero the runtime uses, and where unless `zero_page` moves them.
const ZERO_PAGE_SIZE: u16 = 13;
const ZERO_PAGE: u16 = 0x100 - ZERO_PAGE_SIZE;
/// A program whose size depends on where the build's additions go is given this many tries to settle.
const MAX_LINKS: usize = 4;

/// A manifest with its art and data read.
pub(crate) struct Pipeline<'a, R: Runtime> {
    project: &'a Project,
    runtime: R,
    code: Code,
    sprites: Vec<Wanted<R::Style>>,
    data: Vec<Data>,
    names: Names,
    linker: Linker,
    memory: Memory,
    memory_table: Table,
    budget: Option<u32>,
    zero_page: u16,
    warnings: Vec<Diagnostic>,
}

/// The user's program, and what goes with it.
struct Linked<Style> {
    program: Program,
    listing: Option<String>,
    chosen: Chosen<Style>,
    /// The largest free range, if the program asked for it.
    free: Option<Range<u32>>,
}

impl<'a, R: Runtime> Pipeline<'a, R> {
    pub fn read(project: &'a Project) -> Result<Self> {
        let Project { manifest, target, files, .. } = project;
        let (target, cpu, mut warnings) = (*target, target.cpu(), Vec::new());
        let memory_table = manifest.table("memory")?;
        let (memory, budget) = (Memory::read(&memory_table, target)?, memory_table.get("budget")?);
        let zero_page = if cpu == Cpu::M6502 { read_zero_page(&memory_table)? } else { 0 };
        let code = Code::read(manifest.table("program")?, cpu, files)?;
        let runtime = R::read(manifest, target, files, &mut warnings)?;
        let art = sprites::list(manifest, files)?;
        let sprites: Vec<_> =
            art.iter().map(|art| sprites::read(art, &runtime, target, files)).collect::<Result<_>>()?;
        warnings.extend(sprites.iter().flat_map(|wanted| wanted.options[0].sheet.warnings.clone()));
        let data = data::read(manifest, target, files, &mut warnings)?;

        let mut names = Vec::from([FREE_START, FREE_END, "unpack"].map(Name::address));
        names.extend(runtime.names(&first_options(&sprites)));
        for data in data.iter().chain(sprites.iter().map(|wanted| &wanted.data)) {
            names.extend(data.names());
            names.push(
                Name::constant(data.entry.symbol("bank"), data.entry.bank.unwrap_or(0).into())
                    .of(&data.entry),
            );
        }
        let names = Names::new(names)?;
        let mut constants = names.constants();
        constants.extend((cpu == Cpu::M6502).then(|| ("__zero_page".to_owned(), zero_page.into())));
        let linker = Linker::new(cpu, constants);
        Ok(Pipeline {
            project,
            runtime,
            code,
            sprites,
            data,
            names,
            linker,
            memory,
            memory_table,
            budget,
            zero_page,
            warnings,
        })
    }

    pub fn build(mut self) -> Result<Build> {
        let project = self.project;
        let tape_table = project.manifest.table("tape")?;
        // Before the long work, and before a key that was ignored can cause some other error.
        project.settings().without("tape").finish()?;
        let Linked { mut program, listing, chosen, free } = match &self.code.kind {
            Kind::Source(source) => {
                let (linked, warnings) = self.link_source(source)?;
                self.warnings.extend(warnings);
                linked
            }
            Kind::Linked(key) => {
                let (chosen, program) = (self.link_alone()?, self.code.read_linked(key, &project.files)?);
                self.memory.check_overlaps(&chosen.layout.pieces, &own_regions(&program))?;
                Linked { program, listing: None, chosen, free: None }
            }
        };
        program.entry = Some(self.code.start(&program)?);
        program.regions = own_regions(&program);
        let (added, source) = self.emit(&chosen)?;
        let has_additions = !added.regions.is_empty();
        merge(&mut program, added);
        program.regions.extend(self.memory.reserved());
        program.symbols.extend(free.iter().flat_map(free_symbols));

        // The loader keeps its stack out of every region, and so out of what the program was told is free.
        let promised = free.iter().map(|free| region("free", free.clone(), RegionKind::Reserved));
        let regions = program.regions.len();
        program.regions.extend(promised);
        let release =
            tapesmith_loader::release(&program, &project.name, project.target, &tape_table, &project.files)?;
        tape_table.finish()?;
        program.regions.truncate(regions);
        program.regions.extend(release.regions);
        self.warnings.extend(release.warnings);

        let lasting: Vec<_> =
            program.regions.iter().filter(|region| region.kind != RegionKind::Loader).cloned().collect();
        let mut build = Build {
            name: project.name.clone(),
            target: project.target,
            tape: release.tape,
            manifest: project.manifest.clone(),
            inputs: project.files.inputs(),
            sprites: self.reports(&chosen),
            unused: self.unused(&chosen.layout),
            free: self.memory.free(&lasting),
            outputs: release
                .files
                .into_iter()
                .map(|(extension, bytes)| (project.output(extension), bytes))
                .collect(),
            files: Arc::clone(&project.files),
            warnings: self.warnings,
            data: self.data,
            program,
        };
        build.outputs.extend(has_additions.then(|| (source.path().to_owned(), source.bytes().to_vec())));
        let reports = report::files(&build, listing, &project.folder);
        build.outputs.extend(
            reports.into_iter().map(|(extension, text)| (project.output(extension), text.into_bytes())),
        );
        Ok(build)
    }

    pub fn assets(self) -> Result<Assets> {
        self.project.settings().without("tape").finish()?;
        if matches!(self.code.kind, Kind::Source(_)) {
            let message = "a program given as source is linked in one stage";
            return Err(self
                .code
                .table
                .error("source", message)
                .help("build it whole, or name a `binary`, `hex` or `elf`")
                .into());
        }
        let chosen = self.link_alone()?;
        let (mut program, source) = self.emit(&chosen)?;
        program.symbols.retain(|symbol| self.names.get(&symbol.name).is_some());
        Ok(Assets { program, source, sprites: self.reports(&chosen), warnings: self.warnings })
    }

    /// Assembles the program with no addresses, to learn what it uses and where it lies; places
    /// those things; then assembles it with them.
    fn link_source(&self, source: &Source) -> Result<(Linked<R::Style>, Vec<Diagnostic>)> {
        let offered: Vec<_> = self.names.all().map(|name| name.name.clone()).collect();
        let assemble = |address: &dyn Fn(&str) -> Option<u16>| {
            self.code
                .assemble(source, &self.project.files, &offered, &|name| self.names.external(name, address))
        };
        let mut trial = assemble(&|_| None)?;
        self.names.check_unused_by(&trial.program)?;
        for _ in 0..MAX_LINKS {
            let (used, regions): (Used, _) =
                (trial.externals_used.iter().cloned().collect(), own_regions(&trial.program));
            let chosen = self.link(used.clone(), &regions)?;
            let free = if used.contains(FREE_START) || used.contains(FREE_END) {
                Some(self.largest_free(&chosen.layout, &regions)?)
            } else {
                None
            };
            if used.iter().any(|name| self.names.get(name).is_some_and(|name| name.value.is_none())) {
                let free_ends: Vec<_> = free.iter().flat_map(free_symbols).collect();
                trial = assemble(&|name| match free_ends.iter().find(|symbol| symbol.name == name) {
                    Some(symbol) => Some(symbol.value as u16),
                    None => chosen.layout.labels.get(name).map(|&(address, _)| address),
                })?;
            }
            if own_regions(&trial.program) == regions
                && trial.externals_used.iter().all(|name| used.contains(name))
            {
                self.memory.check_references(&chosen.layout, &trial.program)?;
                return Ok((
                    Linked { program: trial.program, listing: Some(trial.listing), chosen, free },
                    trial.warnings,
                ));
            }
        }
        let error = self
            .code
            .table
            .error("source", "the program's size depends on where the build puts things, and never settles");
        Err(error
            .help(
                "keep the build's addresses out of `org`, `ds` and `if`; name buffers with `equ free_start`",
            )
            .into())
    }

    /// Links for a program that is already linked, whose variables may lie anywhere.
    fn link_alone(&self) -> Result<Chosen<R::Style>> {
        let mut used = Used::new();
        if self.code.uses.is_none() {
            let sprite_routines = self
                .sprites
                .iter()
                .flat_map(|wanted| ["draw", "erase"].map(|suffix| wanted.options[0].entry.symbol(suffix)));
            let usual = ["background_capture", "frame_wait", "hires_enter"]
                .iter()
                .filter(|_| !self.sprites.is_empty());
            used.extend(
                sprite_routines
                    .chain(usual.map(|&name| name.to_owned()))
                    .filter(|name| self.names.is_label(name)),
            );
            used.extend(self.data.iter().flat_map(Data::names).map(|name| name.name));
        }
        let chosen = self.link(used, &[])?;
        match chosen.layout.pieces.iter().find(|piece| !piece.is_fixed && piece.bank.is_none() && !self.memory.is_given()) {
            None => Ok(chosen),
            Some(piece) => Err(Diagnostic::error(format!("there is no known room for `{}`", piece.object.piece.title()))
                .at(piece.object.piece.owner.as_ref().and_then(|owner| owner.place.clone()))
                .note("the program is already linked, and its variables may lie beyond its last byte")
                .help("say what it leaves alone with free = [\"$C000-$FCFF\"] under [memory], or give a data entry an `at`")
                .into()),
        }
    }

    fn link(&self, mut used: Used, program: &[Region]) -> Result<Chosen<R::Style>> {
        for name in self.code.uses.iter().flatten() {
            if self.names.get(name).is_none() {
                let error = self.code.table.error("uses", format!("the build gives no name `{name}`"));
                return Err(error.suggest(name, self.names.all().map(|known| &known.name[..])).into());
            }
            used.insert(name.clone());
        }
        // A program may reach data at a chosen address or bank without ever naming it.
        let pinned = self.data.iter().filter(|data| data.entry.at.is_some() || data.entry.bank.is_some());
        used.extend(pinned.flat_map(Data::names).map(|name| name.name));

        let roots: Vec<_> =
            used.iter().map(String::as_str).filter(|name| self.names.is_label(name)).collect();
        let mut common = Library::default();
        if !roots.is_empty() {
            common = self.runtime.common(&first_options(&self.sprites), &used)?;
            common.add(Piece::source(
                "unpack",
                tapesmith_loader::unpacker(self.project.target.cpu(), Version::V2),
            ));
            self.entries().for_each(|data| data.add_to(&mut common));
        }
        Chooser {
            runtime: &self.runtime,
            linker: &self.linker,
            memory: &self.memory,
            budget: self.budget.map(|budget| (budget, self.memory_table.place_of("budget"))),
            sprites: &self.sprites,
            common: self.linker.measure(common)?,
            used: &used,
            roots,
            program,
        }
        .choose()
    }

    fn largest_free(&self, layout: &Layout, program: &[Region]) -> Result<Range<u32>> {
        let used: Vec<_> =
            program.iter().cloned().chain(layout.pieces.iter().map(|piece| piece.region())).collect();
        let none = || {
            Diagnostic::error("the program uses `free_start` or `free_end`, but no memory is left")
                .help("give the build more room with `free` under [memory]")
        };
        Ok(self.memory.free(&used).into_iter().max_by_key(|range| range.len()).ok_or_else(none)?)
    }

    /// What the build adds, as a program of its own and as source.
    fn emit(&self, chosen: &Chosen<R::Style>) -> Result<(Program, Arc<File>)> {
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
                "draw" => Action::Draw,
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

    fn reports(&self, chosen: &Chosen<R::Style>) -> Vec<SpriteReport> {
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

    fn entries(&self) -> impl Iterator<Item = &Data> {
        self.sprites.iter().map(|wanted| &wanted.data).chain(&self.data)
    }

    fn unused(&self, layout: &Layout) -> Vec<String> {
        let is_placed = |name: &String| layout.pieces.iter().any(|piece| piece.object.piece.title() == name);
        self.entries().map(|data| data.entry.name.clone()).filter(|name| !is_placed(name)).collect()
    }
}

fn read_zero_page(memory: &Table) -> Result<u16> {
    let Some(range) = memory.get::<std::ops::RangeInclusive<u16>>("zero_page")? else { return Ok(ZERO_PAGE) };
    if *range.start() > ZERO_PAGE || range.len() > 1 && range.len() < ZERO_PAGE_SIZE.into() {
        let message = format!("the runtime needs {ZERO_PAGE_SIZE} bytes of page zero in a row");
        return Err(memory
            .error("zero_page", message)
            .help(format!("give the first, from $00 to ${ZERO_PAGE:02X}"))
            .into());
    }
    Ok(*range.start())
}

fn first_options<Style: Clone>(sprites: &[Wanted<Style>]) -> Vec<Sprite<Style>> {
    sprites.iter().map(|wanted| wanted.options[0].clone()).collect()
}

/// The memory that the user's program takes, lowest first.
fn own_regions(program: &Program) -> Vec<Region> {
    let loaded = program.segments.iter().map(|segment| Region {
        bank: segment.bank,
        ..region("program", segment.range(), RegionKind::Program)
    });
    let mut regions: Vec<_> =
        loaded.chain(program.regions.iter().cloned()).filter(|region| region.size > 0).collect();
    regions.sort_by_key(|region| region.address);
    regions
}

fn region(name: &str, range: Range<u32>, kind: RegionKind) -> Region {
    Region { name: name.into(), address: range.start as u16, bank: None, size: range.len() as u32, kind }
}

/// `free_end` is the last free byte, as in the manifest's ranges.
fn free_symbols(free: &Range<u32>) -> [Symbol; 2] {
    let symbol = |name: &str, value: u32| Symbol {
        name: name.into(),
        value: value as i32,
        bank: None,
        is_label: false,
        place: None,
    };
    [symbol(FREE_START, free.start), symbol(FREE_END, free.end - 1)]
}

fn merge(program: &mut Program, added: Program) {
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
