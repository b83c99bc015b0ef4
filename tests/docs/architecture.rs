//! The table of crates in ARCHITECTURE.md, against their manifests.

use std::fs::read_to_string;

use crate::page::root;

#[test]
fn each_crate_depends_on_just_what_the_page_says() {
    let page = read_to_string(root().join("ARCHITECTURE.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.contains("| Depends on |"))
        .skip(2);
    let mut folders = Vec::new();
    for row in rows.take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let folder = cells[1].trim_matches(['`', '/']);
        let package = if folder == "src" {
            root().to_owned()
        } else {
            root().join(folder)
        };
        let manifest = read_to_string(package.join("Cargo.toml")).unwrap();
        let section = manifest
            .lines()
            .skip_while(|line| *line != "[dependencies]")
            .skip(1);
        let names = section
            .take_while(|line| !line.starts_with('['))
            .filter_map(|line| line.strip_prefix("tapesmith-"));
        let mut ours: Vec<_> = names
            .filter_map(|rest| rest.split(['.', ' ']).next())
            .collect();
        ours.sort_unstable();
        assert_eq!(ours.join(", "), cells[3], "{folder}");
        folders.push(folder);
    }
    let workspace = read_to_string(root().join("Cargo.toml")).unwrap();
    let members = workspace
        .lines()
        .skip_while(|line| *line != "members = [")
        .skip(1)
        .take_while(|line| *line != "]");
    for member in members
        .map(|line| line.trim_matches([' ', '"', ',']))
        .filter(|&member| member != "xtask")
    {
        assert!(folders.contains(&member), "{member} is not in the table");
    }
}
