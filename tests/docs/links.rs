//! Every relative link leads to a file, and every anchor to a heading.

use std::path::{Path, PathBuf};

use crate::page::{Page, root};

fn pages_under(folder: &Path, pages: &mut Vec<PathBuf>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("target") && !path.ends_with("build") {
            pages_under(&path, pages);
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
}

fn leads_somewhere(page: &Page, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() {
        page.path.clone()
    } else {
        page.path.with_file_name(file)
    };
    path.exists()
        && (anchor.is_empty()
            || Page::read(path)
                .anchors()
                .iter()
                .any(|known| known == anchor))
}

#[test]
fn every_link_leads_somewhere() {
    let mut paths = vec![root().join("README.md"), root().join("ARCHITECTURE.md")];
    pages_under(&root().join("docs"), &mut paths);
    pages_under(&root().join("examples"), &mut paths);
    let mut broken = Vec::new();
    for page in paths.iter().map(Page::read) {
        let links = page
            .links()
            .into_iter()
            .filter(|link| !link.contains("://"));
        let lost = links.filter(|link| !leads_somewhere(&page, link));
        broken.extend(lost.map(|link| format!("{}: {link}", page.path.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_broken_link_is_noticed() {
    let page = Page::read("docs/tutorial.md");
    assert!(page.links().contains(&"oric.md#the-split-line".into()));
    for link in [
        "#1-start-a-project",
        "../examples",
        "projects.md#spritesname",
    ] {
        assert!(leads_somewhere(&page, link), "{link}");
    }
    for link in ["#start", "../example", "projects.md#sprites"] {
        assert!(!leads_somewhere(&page, link), "{link}");
    }
}
