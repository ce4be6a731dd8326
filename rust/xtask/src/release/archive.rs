//! The zip, in the Asset Library's layout: everything lies under `addons/gentio`.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::notices;
use crate::files;
use crate::manifest::Manifest;
use crate::repository::{ADDON, LIBRARIES, MANIFEST, Repository};

/// Packs the addon with those of the manifest's libraries that lie in `libraries`, and returns their names.
pub fn write(repository: &Repository, libraries: &Path, to: &Path) -> Result<Vec<String>> {
    let manifest = Manifest::read(repository)?;
    let source = |library: &str| libraries.join(Path::new(library).file_name().unwrap_or_default());
    let (present, missing): (Vec<_>, Vec<_>) = manifest.libraries().partition(|it| source(it).is_file());
    ensure!(
        !present.is_empty(),
        "{} holds no library. Name them as in {ADDON}/{MANIFEST}",
        libraries.display()
    );

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &Path, content: &[u8]| -> Result<()> {
        zip.start_file_from_path(Path::new(ADDON).join(name), SimpleFileOptions::default())?;
        Ok(zip.write_all(content)?)
    };
    add(MANIFEST.as_ref(), manifest.without(&missing).as_bytes())?;
    add("THIRD_PARTY_NOTICES.txt".as_ref(), notices::write(repository)?.as_bytes())?;
    // Godot would import the manual's pictures, and export them with the game.
    add("docs/.gdignore".as_ref(), b"")?;
    for library in &present {
        add(library.as_ref(), &fs_err::read(source(library))?)?;
    }
    for file in files::list(&repository.addon())? {
        if file != Path::new(MANIFEST) && !file.starts_with(LIBRARIES) {
            add(&file, &fs_err::read(repository.addon().join(&file))?)?;
        }
    }
    let docs =
        files::list(&repository.root.join("docs"))?.into_iter().map(|file| Path::new("docs").join(file));
    for file in docs.chain(["README.md".into(), "CHANGELOG.md".into(), "LICENSE".into()]) {
        add(&file, &fs_err::read(repository.root.join(&file))?)?;
    }

    fs_err::create_dir_all(to.parent().context("a file needs a folder")?)?;
    fs_err::write(to, zip.finish()?.into_inner())?;
    Ok(present.into_iter().map(String::from).collect())
}
