//! The stages of a build in order: art and data, the program, the link, the tape.

mod added;
mod link;
mod stages;

use std::ops::Range;
use std::sync::Arc;

use tapesmith_link::{Linker, Memory, Name, Runtime, Sprite};
use tapesmith_program::{Cpu, Program, Region, RegionKind};
use tapesmith_source::{Diagnostic, Result, Table};

use self::added::merge;
use crate::choose::Chosen;
use crate::code::{Code, Kind};
use crate::data::{self, Data};
use crate::names::{FREE_END, FREE_START, Names, free_symbols};
use crate::sprites::{self, Wanted};
use crate::{Build, Project, report};

/// How many bytes of the 6502's page zero the runtime uses, and where unless `zero_page` moves them.
const ZERO_PAGE_SIZE: u16 = 13;
const ZERO_PAGE: u16 = 0x100 - ZERO_PAGE_SIZE;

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
        names.extend((cpu == Cpu::M6502).then(|| Name::address("unpack_to")));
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
            Kind::Linked(key) => self.join(key)?,
        };
        program.entry = Some(self.code.start(&program)?);
        let (added, source) = self.emit(&chosen)?;
        if let Kind::Linked(key) = self.code.kind {
            self.check_joined(key, &program, &chosen, &added)?;
        }
        program.regions = own_regions(&program);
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

    fn entries(&self) -> impl Iterator<Item = &Data> {
        self.sprites.iter().map(|wanted| &wanted.data).chain(&self.data)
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
