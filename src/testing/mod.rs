//! The `[[test]]` tables of a manifest, as `tapesmith test` runs them.
//!
//! ```no_run
//! use tapesmith::testing::{Options, Suite};
//! use tapesmith_asset_compiler::Project;
//!
//! let project = Project::open("game")?;
//! let suite = Suite::new(&project, &project.build()?, Options::default())?;
//! for test in suite.tests() {
//!     suite.run(test).result?;
//! }
//! # Ok::<(), tapesmith_source::Error>(())
//! ```

mod condition;
mod key_script;
mod runner;
mod step;

use std::path::PathBuf;

use tapesmith_asset_compiler::{Build, Project};
use tapesmith_emulator::{Bench, Check, Machine, Rom};
use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Files, Result, Table, listed};

pub use key_script::KeyScript;
pub use runner::Outcome;
use step::Step;

/// The most frames that a run or a step may ask for: five and a half hours.
pub const MAX_FRAMES: u64 = 1_000_000;
/// The most frames that a GIF may hold: ten minutes.
pub const MAX_GIF_FRAMES: u64 = 30_000;

/// Which machine to use, and how to load it.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// A machine other than the project's, such as a 128K for a 48K game.
    pub target: Option<Target>,
    /// A ROM image in place of the built-in one.
    pub rom: Option<PathBuf>,
    /// Whether the ROM loads the tape from its pulses.
    pub pulses: bool,
}

impl Setup {
    /// The ROM, read through `files`.
    pub fn read_rom(&self, files: &Files) -> Result<Rom> {
        Ok(match &self.rom {
            Some(path) => Rom::Image(files.read(path)?.bytes().to_vec()),
            None => Rom::BuiltIn,
        })
    }

    /// A machine that waits for a tape. It is a `target` unless this names another.
    pub fn machine(&self, target: Target, files: &Files) -> Result<Machine> {
        let target = self.target.unwrap_or(target);
        let mut machine = match self.read_rom(files)? {
            Rom::BuiltIn => Machine::new(target),
            rom => Machine::with_rom(target, &rom)?,
        };
        machine.set_fast_load(!self.pulses);
        Ok(machine)
    }

    /// Loads a build as its manifest's `[emulator]` table asks, and stops at its entry.
    pub fn bench(&self, build: &Build, files: &Files) -> Result<Bench> {
        let table = build.manifest.table("emulator")?;
        let rom = self.rom.clone().or(table.path("rom")?);
        let (wait, allowed) = (table.get::<String>("wait")?, table.get::<Vec<String>>("allow")?);
        let ignored = table.get::<Vec<String>>("ignore")?;
        table.finish()?;
        if let Some(target) = self.target.filter(|&target| {
            target != build.target && (build.target, target) != (Target::Zx48, Target::Zx128)
        }) {
            return Err(Diagnostic::error(format!(
                "the project is for the {}, and cannot run on the {target}",
                build.target
            ))
            .into());
        }
        let machine = Setup { rom, ..self.clone() }.machine(build.target, files)?;
        let mut bench = Bench::load_on(machine, &build.tape, &build.program)?;
        if let Some(wait) = wait {
            bench.set_wait_routine(&wait).map_err(|error| error.or_at(table.place_of("wait")))?;
        }
        for what in allowed.unwrap_or_default() {
            bench.allow(&what).map_err(|error| error.or_at(table.place_of("allow")))?;
        }
        for name in ignored.unwrap_or_default() {
            let check =
                Check::NAMES.iter().find(|check| check.0.eq_ignore_ascii_case(&name)).ok_or_else(|| {
                    let help = format!("it must be {}", listed(Check::NAMES.map(|check| check.0)));
                    table.error("ignore", format!("there is no check named `{name}`")).help(help)
                })?;
            bench.set_check(check.1, false);
        }
        Ok(bench)
    }
}

/// How to run tests.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The machine.
    pub setup: Setup,
    /// Whether to accept each screen as its reference picture.
    pub update: bool,
    /// Whether to record each test as a GIF.
    pub gif: bool,
}

/// One `[[test]]`.
pub struct Test {
    /// Its name.
    pub name: String,
    /// What its files in the output folder are called.
    stem: String,
    /// Its own keys, and then those of each `then`.
    steps: Vec<Step>,
}

/// A project's tests, and the loaded machine that each starts from.
pub struct Suite {
    bench: Bench,
    tests: Vec<Test>,
    options: Options,
    /// Where pictures of failures go.
    folder: PathBuf,
    inputs: Vec<PathBuf>,
}

impl Suite {
    /// Loads the build, and reads every test, so that a mistake in one is found before any runs.
    pub fn new(project: &Project, build: &Build, options: Options) -> Result<Suite> {
        let bench = options.setup.bench(build, &project.files)?;
        let mut tests: Vec<Test> = Vec::new();
        for (index, table) in build.manifest.get::<Vec<Table>>("test")?.unwrap_or_default().iter().enumerate()
        {
            let mut test = Test::read(table, index, &bench).map_err(|error| table.explain(error))?;
            table.finish()?;
            if tests.iter().any(|other| other.name == test.name) {
                return Err(table.error("name", format!("two tests are named `{}`", test.name)).into());
            }
            while tests.iter().any(|other| other.stem == test.stem) {
                test.stem += &format!("-{}", index + 1);
            }
            tests.push(test);
        }
        Ok(Suite {
            bench,
            tests,
            options,
            folder: project.out_dir.join("test"),
            inputs: project.files.inputs(),
        })
    }

    /// The tests, in the manifest's order.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }
}

impl Test {
    fn read(table: &Table, index: usize, bench: &Bench) -> Result<Test> {
        let name = table
            .get::<String>("name")?
            .filter(|name| !name.trim().is_empty())
            .unwrap_or(format!("test {}", index + 1));
        let words: Vec<_> =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = words.join("-").to_lowercase().chars().take(48).collect();
        let later = table.get::<Vec<Table>>("then")?.unwrap_or_default();
        let steps =
            [table].into_iter().chain(&later).map(|table| Step::read(table, bench)).collect::<Result<_>>()?;
        Ok(Test { name, stem: if stem.is_empty() { "test".into() } else { stem }, steps })
    }
}
