//! Copying files and folders that a running Godot may be using.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

/// Copies beside `to` and renames. Writing into a library would crash whoever has it mapped.
pub fn replace(from: &Path, to: &Path) -> Result<()> {
    let folder = to.parent().context("a file needs a folder")?;
    fs_err::create_dir_all(folder)?;
    let copy = NamedTempFile::new_in(folder)?.into_temp_path();
    fs_err::copy(from, &copy)?;
    copy.persist(to)
        .with_context(|| format!("cannot replace {}. Close any Godot that has it open", to.display()))
}

/// Makes `to` a copy of the folder `from`.
///
/// The `.uid` and `.import` files that Godot keeps beside a surviving file stay, as scenes refer
/// to the ids in them.
pub fn mirror(from: &Path, to: &Path) -> Result<()> {
    let wanted = list(from)?;
    fs_err::create_dir_all(to)?;
    for file in list(to)? {
        let is_sidecar = file.extension().is_some_and(|end| end == "uid" || end == "import");
        let owner = if is_sidecar { file.with_extension("") } else { file.clone() };
        if !wanted.contains(&owner) {
            fs_err::remove_file(to.join(file))?;
        }
    }
    wanted.iter().try_for_each(|file| replace(&from.join(file), &to.join(file)))
}

/// Every file under `folder`, relative to it and in order of name.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;

    fn folder_of(files: &[&str], content: &str) -> TempDir {
        let folder = TempDir::new().unwrap();
        for file in files {
            let path = folder.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        folder
    }

    #[test]
    fn a_mirror_drops_stale_files_and_keeps_the_ids_of_the_rest() {
        let from = folder_of(&["a.gd", "bin/new.so"], "new");
        let to = folder_of(&["a.gd", "a.gd.uid", "gone.svg", "gone.svg.import", "bin/old.so"], "old");
        mirror(from.path(), to.path()).unwrap();
        let expected = ["a.gd", "a.gd.uid", "bin/new.so"].map(PathBuf::from);
        assert_eq!(list(to.path()).unwrap(), expected);
        assert_eq!(fs::read_to_string(to.path().join("a.gd")).unwrap(), "new");
    }

    #[cfg(unix)]
    #[test]
    fn a_reader_of_a_replaced_file_keeps_the_old_content() {
        let (from, to) = (folder_of(&["lib"], "new"), folder_of(&["lib"], "old"));
        let library = to.path().join("lib");
        let reader = fs::File::open(&library).unwrap();
        replace(&from.path().join("lib"), &library).unwrap();
        assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
        assert_eq!(fs::read_to_string(library).unwrap(), "new");
    }
}
