//! `tapesmith test`.

use std::path::PathBuf;
use std::time::Instant;

use tapesmith_asset_compiler::Project;
use tapesmith_source::{Diagnostic, Result};

use super::run::MachineArgs;
use crate::testing::{Options, Suite};
use crate::{progress, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tapesmith test examples/bounce\n  tapesmith test --only \"the ball\" --update"
)]
pub struct Args {
    /// The folder that holds tapesmith.toml
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Run only the tests whose names hold this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Accept each screen as its reference picture
    #[arg(long)]
    update: bool,
    /// Record each test as a GIF in build/test
    #[arg(long)]
    gif: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: Args) -> Result<()> {
    let start = Instant::now();
    let project = Project::open(&args.dir)?;
    let options = Options {
        setup: args.machine.setup(),
        update: args.update,
        gif: args.gif,
    };
    let suite = Suite::new(&project, &super::build::opened(&project)?, options)?;
    let only = args.only.as_deref().unwrap_or("");
    let tests: Vec<_> = suite
        .tests()
        .iter()
        .filter(|test| test.name.to_lowercase().contains(&only.to_lowercase()))
        .collect();
    if tests.is_empty() && args.only.is_some() {
        let names = suite.tests().iter().map(|test| &test.name[..]);
        return Err(
            Diagnostic::error(format!("no test has `{only}` in its name"))
                .suggest(only, names)
                .into(),
        );
    }

    let counted = |count: usize| format!("{count} test{}", if count == 1 { "" } else { "s" });
    let plain = |text: &str| text.replace(char::is_control, " ");
    ui::say(format!("\nrunning {}", counted(tests.len())));
    let mut failures = Vec::new();
    progress::counting("testing", tests.len() as u64);
    for (done, test) in (0..).zip(&tests) {
        progress::reached(done);
        let outcome = suite.run(test);
        let verdict = if outcome.result.is_ok() {
            "ok"
        } else {
            "FAILED"
        };
        let remarks = if outcome.remarks.is_empty() {
            String::new()
        } else {
            format!(" ({})", outcome.remarks.join("; "))
        };
        ui::say(plain(&format!("test {} ... {verdict}{remarks}", test.name)));
        failures.extend(outcome.result.err().map(|error| (plain(&test.name), error)));
    }
    if !failures.is_empty() {
        ui::say("\nfailures:");
    }
    for (name, error) in &failures {
        ui::say(format!("\n---- {name} ----"));
        ui::say_error(error);
    }
    let failed = failures.len();
    let filtered = suite.tests().len() - tests.len();
    ui::say(format!(
        "\ntest result: {}. {} passed; {failed} failed; {filtered} filtered out; finished in {:.2}s\n",
        if failed == 0 { "ok" } else { "FAILED" },
        tests.len() - failed,
        start.elapsed().as_secs_f64(),
    ));
    if failed == 0 {
        Ok(())
    } else {
        Err(Diagnostic::error(format!("{} failed", counted(failed))).into())
    }
}
