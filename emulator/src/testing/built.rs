//! What a build script made, for the tests that Cargo runs.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use tapesmith_asset_compiler::Builder;
use tapesmith_source::{Diagnostic, Files, Result};

use super::{Options, Outcome, Suite};
use crate::Bench;

/// The game that a package's build.rs made. Its tape is loaded once, for all the tests.
///
/// The generated `tapesmith_tests.rs` declares one as `GAME`.
pub struct Built {
    package: &'static str,
    recipe: &'static str,
    tape: &'static str,
    suite: OnceLock<Result<Suite>>,
}

impl Built {
    /// Takes the package's folder, and the recipe and the tape that its script wrote.
    pub const fn new(package: &'static str, recipe: &'static str, tape: &'static str) -> Built {
        Built {
            package,
            recipe,
            tape,
            suite: OnceLock::new(),
        }
    }

    /// A machine of your own with the tape loaded, stopped at the program's entry.
    pub fn bench(&self) -> Result<Bench> {
        Ok(self.suite()?.benches[0].clone())
    }

    /// Runs the manifest's test of this name.
    pub fn test(&self, name: &str) -> Outcome {
        let run = || -> Result<Outcome> {
            let suite = self.suite()?;
            let test = suite.tests.iter().find(|test| test.name == name);
            let missing = || Diagnostic::error(format!("there is no test `{name}`"));
            Ok(suite.run(test.ok_or_else(missing)?))
        };
        run().unwrap_or_else(|error| Outcome {
            result: Err(error),
            remarks: Vec::new(),
        })
    }

    fn suite(&self) -> Result<&Suite> {
        let suite = self.suite.get_or_init(|| self.load());
        suite.as_ref().map_err(Clone::clone)
    }

    /// The crash checks need all that the linker knew, so this builds again from the script's
    /// recipe, and makes sure that the tape comes out the same.
    fn load(&self) -> Result<Suite> {
        let files = Arc::new(Files::new());
        let builder = Builder::from_recipe(self.recipe.as_ref(), self.package.as_ref(), &files)?;
        let project = builder.project(&files)?;
        let build = project.build()?;
        let tape = files.read(Path::new(self.tape))?;
        if build.outputs.first().map(|(_, bytes)| &bytes[..]) != Some(tape.bytes()) {
            let message = format!("the project no longer builds to {}", self.tape);
            let help = "an input has changed since build.rs ran, so run `cargo test` again";
            return Err(Diagnostic::error(message).help(help).into());
        }
        Suite::new(&project, &build, Options::default())
    }
}
