//! `tapesmith new`.

use std::path::{Path, PathBuf};

use tapesmith_machine::{Family, Target};
use tapesmith_source::{Diagnostic, Files, Outputs, Result};

use crate::ui;

/// Each file's path in the new project, and its template.
macro_rules! templates {
    ($folder:literal: $($path:literal = $template:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../templates/", $folder, "/", $template)))),*]
    };
}
type Templates = &'static [(&'static str, &'static str)];

const SPECTRUM: Templates = templates!("spectrum": "tapesmith.toml" = "tapesmith.toml.in", "src/main.asm" = "main.asm", "art/hero.sprite" = "hero.sprite");
const ORIC: Templates = templates!("oric": "tapesmith.toml" = "tapesmith.toml.in", "src/main.s" = "main.s", "art/hero.sprite" = "hero.sprite");
const CARGO: Templates = templates!("cargo":
    "Cargo.toml" = "Cargo.toml.in",
    ".cargo/config.toml" = "config.toml",
    "build.rs" = "build.rs.in",
    "src/lib.rs" = "lib.rs.in",
    "tests/tape.rs" = "tape.rs.in",
    "xtask/Cargo.toml" = "xtask.toml.in",
    "xtask/src/main.rs" = "xtask.rs.in",
);
/// Names that Cargo refuses for a package, or that the workspace already has.
const TAKEN: [&str; 11] = [
    "build",
    "core",
    "deps",
    "examples",
    "incremental",
    "std",
    "tapesmith",
    "test",
    "xtask",
    "self",
    "crate",
];

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tapesmith new game --target zx48\n  tapesmith new game --target oric --cargo"
)]
pub struct Args {
    /// The folder to make it in. No file that is there is overwritten
    dir: PathBuf,
    /// The machine
    #[arg(long, value_parser = ui::target(), ignore_case = true)]
    target: Target,
    /// Make it a Cargo workspace too, with build.rs, an xtask and an emulator test
    #[arg(long)]
    cargo: bool,
    /// Where Cargo gets Tapesmith: the path of a checkout, or a git URL [default: where this
    /// command was built]
    #[arg(long, requires = "cargo", value_name = "PATH|URL")]
    from: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let name = project_name(&args.dir);
    let mut values = vec![
        ("{name}", name.clone()),
        ("{crate}", name.replace('-', "_")),
        ("{target}", args.target.to_string()),
    ];
    let mut templates = Vec::from(match args.target.family() {
        Family::Spectrum => SPECTRUM,
        Family::Oric => ORIC,
    });
    templates.push((
        ".gitignore",
        if args.cargo {
            "/build\n/target\n"
        } else {
            "/build\n"
        },
    ));
    if args.cargo {
        templates.extend(CARGO);
        let origin = Origin::new(args.from)?;
        let crates = [
            ("{tapesmith}", ""),
            ("{asset-compiler}", "asset-compiler"),
            ("{emulator}", "emulator"),
        ];
        values.extend(crates.map(|(key, folder)| (key, origin.dependency(folder))));
    }
    let mut outputs = Outputs::new();
    for (path, template) in templates {
        let path = args.dir.join(path);
        match path.symlink_metadata() {
            // A fresh clone often has one of its own.
            Ok(_) if path.ends_with(".gitignore") => continue,
            Ok(_) => {
                return Err(
                    Diagnostic::error(format!("{} is already there", path.display()))
                        .help("choose a new folder")
                        .into(),
                );
            }
            Err(_) => outputs.add(
                path,
                values
                    .iter()
                    .fold(template.to_owned(), |text, (key, value)| {
                        text.replace(key, value)
                    }),
            ),
        };
    }
    outputs.write(&Files::new())?;
    let command = if args.cargo {
        "cargo xtask"
    } else {
        "tapesmith"
    };
    ui::say(format!(
        "Made `{name}` for the {}. In {}, try:\n  {command} play\n  {command} test",
        args.target,
        args.dir.display()
    ));
    Ok(())
}

/// The folder's name, made fit for a tape, a file and a Cargo package.
fn project_name(dir: &Path) -> String {
    let dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    let name = dir
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let words: Vec<_> = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let name: String = words.join("-").chars().take(60).collect();
    match name.as_str() {
        "" => "game".into(),
        name if TAKEN.contains(&name) || !name.starts_with(char::is_alphabetic) => {
            format!("game-{name}")
        }
        _ => name,
    }
}

/// Where a new workspace's Cargo finds our crates.
enum Origin {
    Checkout(PathBuf),
    Git(String),
    Registry,
}

impl Origin {
    fn new(from: Option<String>) -> Result<Origin> {
        let checkout = |path: &Path| {
            let is_checkout = path.join("asset-compiler/Cargo.toml").is_file();
            std::path::absolute(path)
                .ok()
                .filter(|_| is_checkout)
                .map(Origin::Checkout)
        };
        match from {
            None => Ok(checkout(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap_or(Origin::Registry)),
            Some(url) if url.contains("://") => Ok(Origin::Git(url)),
            Some(path) => checkout(Path::new(&path)).ok_or_else(|| {
                let help = "give the folder that holds its Cargo.toml, or a URL that starts with https://, ssh:// or file://";
                Diagnostic::error(format!("{path} is not a checkout of Tapesmith")).help(help).into()
            }),
        }
    }

    /// The inside of a dependency's braces, for the crate in `folder`.
    fn dependency(&self, folder: &str) -> String {
        match self {
            Origin::Checkout(path) => {
                format!(
                    "path = {}",
                    toml_string(&path.join(folder).components().as_path().to_string_lossy())
                )
            }
            Origin::Git(url) => format!("git = {}", toml_string(url)),
            Origin::Registry => format!("version = \"{}\"", env!("CARGO_PKG_VERSION")),
        }
    }
}

fn toml_string(text: &str) -> String {
    let escape = |c: char| {
        if c.is_control() || "\"\\{".contains(c) {
            format!("\\u{:04X}", c as u32)
        } else {
            c.to_string()
        }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
