//! A crate's `lib.rs` lists its modules in order, and none may use one that comes after it.

use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{ItemUse, UseTree};
use walkdir::WalkDir;

const CRATES: [&str; 4] = ["core", "figures", "view", "godot"];

/// The names at the crate's root that a file uses.
struct RootNames {
    /// How many `super`s lead there.
    depth: usize,
    found: Vec<String>,
}

impl RootNames {
    fn note(&mut self, path: &[String]) {
        let up = path.iter().take_while(|&part| part == "super").count();
        let skipped = if path.first().is_some_and(|it| it == "crate") {
            Some(1)
        } else {
            (up == self.depth).then_some(up)
        };
        self.found.extend(skipped.and_then(|skipped| path.get(skipped)).cloned());
    }

    fn note_tree(&mut self, before: &[String], tree: &UseTree) {
        let with = |name: String| [before, &[name]].concat();
        match tree {
            UseTree::Path(it) => self.note_tree(&with(it.ident.to_string()), &it.tree),
            UseTree::Name(it) => self.note(&with(it.ident.to_string())),
            UseTree::Rename(it) => self.note(&with(it.ident.to_string())),
            UseTree::Glob(_) => self.note(&with("*".into())),
            UseTree::Group(it) => it.items.iter().for_each(|tree| self.note_tree(before, tree)),
        }
    }
}

impl Visit<'_> for RootNames {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.note_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(&path.segments.iter().map(|it| it.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.depth += 1;
        visit::visit_item_mod(self, item);
        self.depth -= 1;
    }
}

/// What is wrong with a file, whose `path` is from the crate's `src`.
fn faults(layers: &[&str], path: &Path, source: &str) -> Vec<String> {
    let module = path.with_extension("");
    let parts: Vec<_> = module.iter().map(|it| it.to_string_lossy()).filter(|it| it != "mod").collect();
    let Some(own) = layers.iter().position(|&it| it == parts[0]) else {
        return vec![format!("{} is in no module that lib.rs lists", path.display())];
    };
    let mut names = RootNames { depth: parts.len(), found: Vec::new() };
    names.visit_file(&syn::parse_file(source).unwrap());
    names.found.retain(|name| !layers[..=own].contains(&name.as_str()));
    names
        .found
        .iter()
        .map(|name| format!("{} uses `{name}`, which is not listed before it", path.display()))
        .collect()
}

#[test]
fn no_module_uses_one_that_is_listed_after_it() {
    for name in CRATES {
        let src: PathBuf = [env!("CARGO_MANIFEST_DIR"), "..", name, "src"].iter().collect();
        let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
        let layers: Vec<_> =
            lib.lines().filter_map(|line| line.strip_prefix("//! - `")?.split('`').next()).collect();
        let files = WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path());
        let sources =
            files.filter(|it| it.extension().is_some_and(|it| it == "rs") && *it != src.join("lib.rs"));
        let check = |file: PathBuf| {
            faults(&layers, file.strip_prefix(&src).unwrap(), &fs::read_to_string(&file).unwrap())
        };
        assert_eq!(sources.flat_map(check).collect::<Vec<_>>(), [""; 0], "in rust/{name}");
    }
}

#[test]
fn every_way_of_naming_a_later_module_is_found() {
    let count = |path: &str, source: &str| faults(&["low", "high"], Path::new(path), source).len();
    for source in [
        "use crate::{low, high::It};",
        "use super::super::high;",
        "fn f() { crate::high::g() }",
        "use crate::It;",
    ] {
        assert_eq!(count("low/file.rs", source), 1, "{source}");
    }
    assert_eq!(count("high/mod.rs", "use crate::low::It; use super::low; mod tests { use super::*; }"), 0);
    assert_eq!(count("other.rs", ""), 1);
}
