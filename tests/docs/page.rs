//! As much of Markdown as these tests need.

use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Page {
    pub path: PathBuf,
    /// The lines outside fences.
    pub prose: Vec<String>,
    pub blocks: Vec<Block>,
}

/// What stands between two fences.
pub struct Block {
    pub language: String,
    pub text: String,
    /// The prose since the block before, on one line.
    pub lead_in: String,
}

impl Page {
    /// `path` is from the root of the repository.
    pub fn read(path: impl AsRef<Path>) -> Page {
        let path = root().join(path);
        let text = std::fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut prose = Vec::new();
        let mut blocks = Vec::new();
        let mut lines = text.lines();
        let mut told = 0;
        while let Some(line) = lines.next() {
            let Some(language) = line.strip_prefix("```") else {
                prose.push(line.to_owned());
                continue;
            };
            let text = lines
                .by_ref()
                .take_while(|&line| line != "```")
                .flat_map(|line| [line, "\n"])
                .collect();
            blocks.push(Block {
                language: language.into(),
                text,
                lead_in: prose[told..].join(" "),
            });
            told = prose.len();
        }
        Page {
            path,
            prose,
            blocks,
        }
    }

    /// Each heading's anchor, by GitHub's rule.
    pub fn anchors(&self) -> Vec<String> {
        let titles = self.prose.iter().filter_map(|line| line.strip_prefix('#'));
        let anchor = |title: &str| {
            let title = title
                .trim_start_matches('#')
                .trim()
                .to_lowercase()
                .replace(' ', "-");
            title.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
        };
        titles.map(anchor).collect()
    }

    /// Where each link and picture leads.
    pub fn links(&self) -> Vec<String> {
        let prose = self.prose.join("\n");
        let outside_code: String = prose.split('`').step_by(2).collect();
        outside_code
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap().to_owned())
            .collect()
    }
}

/// The `code spans` of some prose.
pub fn code_spans(prose: &str) -> impl Iterator<Item = &str> {
    prose.split('`').skip(1).step_by(2)
}
