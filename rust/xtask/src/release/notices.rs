//! The licences of all that is linked into the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use spdx::{Expression, ParseMode};

use crate::addon::PACKAGE;
use crate::platforms::TARGETS;
use crate::repository::Repository;
use crate::{cargo, files};

const PREFACE: &str = "\
Gentío's libraries hold the software below. Ship this file and LICENSE with your game.

None of it is changed. The source of each crate, those under the MPL-2.0 included, is at the address beside it.
The research and the data behind Gentío are credited in docs/credits.md.
";

/// What the toolchains link in: its name, its licence, its copyright and its address.
const RUNTIMES: [[&str; 4]; 4] = [
    ["Rust's standard library", "MIT", "The Rust Project Contributors", "https://github.com/rust-lang/rust"],
    ["Zig's compiler runtime", "MIT", "Zig contributors", "https://ziglang.org"],
    ["LLVM's libunwind", "Apache-2.0", "the LLVM Project, with the LLVM exception", "https://llvm.org"],
    ["mingw-w64's runtime, on Windows", "ZPL-2.1", "the mingw-w64 project", "https://www.mingw-w64.org"],
];

/// How the names of the files that hold a crate's terms begin.
const TERMS: [&str; 5] = ["license", "licence", "copying", "copyright", "notice"];

/// Each text stands once, under all the software that comes with it.
pub fn write(repository: &Repository) -> Result<String> {
    let mut users = BTreeMap::<String, BTreeSet<String>>::new();
    let mut add = |title: String, texts: Vec<String>| {
        for text in texts {
            users.entry(text.trim_matches('\n').into()).or_default().insert(title.clone());
        }
    };
    for [name, licence, holder, address] in RUNTIMES {
        add(format!("{name} ({licence}), copyright {holder}, {address}"), standard_texts(licence)?);
    }
    for package in linked_crates(repository)? {
        let [name, version, licence, manifest] = ["name", "version", "license", "manifest_path"]
            .map(|key| package[key].as_str().unwrap_or_default());
        let title = format!("{name} {version} ({licence}), https://crates.io/crates/{name}/{version}");
        let own = own_texts(Path::new(manifest).parent().context("a manifest has a folder")?)?;
        if own.is_empty() {
            let texts =
                standard_texts(licence).with_context(|| format!("{name} has no licence that is known"))?;
            add(format!("{title}, copyright its authors"), texts);
        } else {
            add(title, own);
        }
    }

    let mut sections: Vec<_> =
        users.iter().map(|(text, titles)| (Vec::from_iter(titles.clone()), text)).collect();
    sections.sort();
    let (mut notices, rule) = (PREFACE.to_owned(), "-".repeat(100));
    for (titles, text) in sections {
        write!(notices, "\n{rule}\n{}\n{rule}\n\n{text}\n", titles.join("\n"))?;
    }
    Ok(notices)
}

/// Cargo's description of each crate from a registry that a library holds.
fn linked_crates(repository: &Repository) -> Result<Vec<Value>> {
    let triples = || TARGETS.iter().flat_map(|it| it.triples).copied().chain(["x86_64-pc-windows-msvc"]);
    let mut tree = vec!["tree", "--package", PACKAGE, "--edges", "normal,no-proc-macro", "--prefix", "none"];
    tree.extend(triples().flat_map(|triple| ["--target", triple]));
    let mut metadata = vec!["metadata", "--format-version", "1"];
    metadata.extend(triples().flat_map(|triple| ["--filter-platform", triple]));

    let tree = cargo::output(repository, &tree)?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let mut metadata: Value = serde_json::from_str(&cargo::output(repository, &metadata)?)?;
    let mut packages: Vec<Value> = serde_json::from_value(metadata["packages"].take())?;
    packages.retain(|package| {
        let [name, version] = ["name", "version"].map(|key| package[key].as_str().unwrap_or_default());
        // The workspace's own crates have their path after that.
        linked.contains(format!("{name} v{version}").as_str())
    });
    Ok(packages)
}

fn own_texts(folder: &Path) -> Result<Vec<String>> {
    let mut names = files::list(folder)?;
    names.retain(|name| TERMS.iter().any(|start| name.to_string_lossy().to_lowercase().starts_with(start)));
    names.iter().map(|name| Ok(fs_err::read_to_string(folder.join(name))?.replace("\r\n", "\n"))).collect()
}

fn standard_texts(licence: &str) -> Result<Vec<String>> {
    let expression = Expression::parse_mode(licence, ParseMode::LAX)?;
    Ok(expression.requirements().filter_map(|it| Some(it.req.license.id()?.text().into())).collect())
}
