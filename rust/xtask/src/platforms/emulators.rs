//! What runs the programs of other systems on Linux x86-64. It comes from Debian, unpacked into the cache folder.

use std::env::consts::ARCH;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::engine::debian::{self, Source, quoted};

/// A launcher of ARM64 programs, and one of Godot for ARM64.
pub fn qemu() -> Result<[PathBuf; 2]> {
    let home = home("arm64")?;
    let (qemu, root) = (home.join("qemu"), home.join("root"));
    let run = format!("exec {} -L {}", quoted(&qemu.join("usr/bin/qemu-aarch64")), quoted(&root));
    let launchers = ["run", "godot"].map(|name| home.join(name));
    if !launchers[1].exists() {
        debian::unpack(Source::STABLE, &["qemu-user"], &qemu)?;
        debian::unpack(Source { architecture: Some("arm64"), ..Source::TESTING }, &["godot"], &root)?;
        symlink("usr/lib", root.join("lib"))?;
        debian::write_script(&launchers[0], &format!("#!/bin/sh\n{run} \"$@\"\n"))?;
        let godot = quoted(&root.join("usr/bin/godot"));
        let script = format!("#!/bin/sh\nexport GODOT_SILENCE_ROOT_WARNING=1\n{run} {godot} \"$@\"\n");
        debian::write_script(&launchers[1], &script)?;
    }
    Ok(launchers)
}

/// A launcher of Windows programs. Rust's need a newer Wine than Debian 12 has.
pub fn wine() -> Result<PathBuf> {
    let home = home("wine")?;
    let (launcher, root, prefix) = (home.join("run"), home.join("root"), home.join("prefix"));
    if launcher.exists() {
        return Ok(launcher);
    }
    debian::unpack(Source::STABLE, &["wine64", "patchelf"], &root)?;
    let [wine, server] = ["wine64", "wineserver"].map(|name| root.join("usr/lib/wine").join(name));
    // Debian's script of that name, its path to the code pages and its zlib all count on an installation.
    fs_err::rename(server.with_file_name("wineserver64"), &server)?;
    symlink(".", root.join("usr/share/wine/wine"))?;
    let system = prefix.join("drive_c/windows/system32");
    fs_err::create_dir_all(&system)?;
    fs_err::copy(root.join("usr/x86_64-w64-mingw32/lib/zlib1.dll"), system.join("zlib1.dll"))?;
    debian::bind_to_own_libraries(&root, &[wine.clone(), server])?;
    debian::write_script(&launcher, &wine_script(&wine, &prefix))?;
    Ok(launcher)
}

fn wine_script(wine: &Path, prefix: &Path) -> String {
    format!(
        r#"#!/bin/sh
export WINEPREFIX={} WINEDEBUG="${{WINEDEBUG:--all}}"
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
exec {} "$@"
"#,
        quoted(prefix),
        quoted(wine)
    )
}

fn home(name: &str) -> Result<PathBuf> {
    ensure!(
        debian::is_host() && ARCH == "x86_64",
        "running another system's programs needs Debian on x86-64"
    );
    Ok(crate::engine::cache_folder()?.join(name))
}
