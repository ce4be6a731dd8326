//! The libraries that the addon's manifest lists.

use anyhow::{Context, Result};

use crate::repository::{ADDON, MANIFEST, Repository};

pub struct Manifest(String);

impl Manifest {
    pub fn read(repository: &Repository) -> Result<Self> {
        Ok(Self(fs_err::read_to_string(repository.addon().join(MANIFEST))?))
    }

    /// The path, within the addon, of the first entry whose feature tags all hold on a platform.
    pub fn library(&self, os: &str, arch: &str) -> Result<&str> {
        let tag = if arch == "aarch64" { "arm64" } else { arch };
        let found = self.entries().find(|(tags, _)| tags.split('.').all(|own| own == os || own == tag));
        found.map(|(_, path)| path).with_context(|| {
            format!("{ADDON}/{MANIFEST} lists no library for {os} on {arch}. Add one under [libraries]")
        })
    }

    /// The path of the entry that has just these tags.
    pub fn tagged(&self, tags: &str) -> Result<&str> {
        let found = self.entries().find(|entry| entry.0 == tags).map(|(_, path)| path);
        found.with_context(|| {
            format!("{ADDON}/{MANIFEST} lists no library for {tags}. Add one under [libraries]")
        })
    }

    pub fn libraries(&self) -> impl Iterator<Item = &str> {
        self.entries().map(|(_, path)| path)
    }

    /// Its text less the entries of `missing`, for which an export would fail to copy a file.
    pub fn without(&self, missing: &[&str]) -> String {
        self.0.split_inclusive('\n').filter(|line| !missing.iter().any(|path| line.contains(path))).collect()
    }

    fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .lines()
            .map(str::trim)
            .skip_while(|line| *line != "[libraries]")
            .skip(1)
            .take_while(|line| !line.starts_with('['))
            .filter_map(|line| line.split_once('='))
            .map(|(tags, path)| (tags.trim(), path.trim().trim_matches('"')))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "[configuration]\nlinux = \"no\"\n\n[libraries]\n\n\
        linux.x86_64 = \"bin/a.so\"\r\nlinux.arm64=\"bin/b.so\"\nmacos = \"bin/c.dylib\"\n\n\
        [dependencies]\nwindows.x86_64 = \"no\"\n";

    #[test]
    fn each_platform_finds_its_own_library() {
        let manifest = Manifest(TEXT.into());
        let find = |os, arch| manifest.library(os, arch).ok();
        assert_eq!(find("linux", "x86_64"), Some("bin/a.so"));
        assert_eq!(find("linux", "aarch64"), Some("bin/b.so"));
        assert_eq!(find("macos", "aarch64"), Some("bin/c.dylib"));
        assert_eq!(find("linux", "riscv64"), None);
        assert_eq!(find("windows", "x86_64"), None);
    }

    #[test]
    fn missing_libraries_are_no_longer_listed() {
        let rest = Manifest(Manifest(TEXT.into()).without(&["bin/a.so", "bin/c.dylib"]));
        assert_eq!(rest.libraries().collect::<Vec<_>>(), ["bin/b.so"]);
        assert!(rest.0.ends_with("[dependencies]\nwindows.x86_64 = \"no\"\n"));
    }
}
