//! Godot's official release, checked against its published checksum.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use tempfile::TempDir;
use ureq::tls::TlsConfig;
use ureq::{Agent, Proxy};
use zip::ZipArchive;

use super::progress;

const TAG: &str = "4.6.3-stable";
const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
const CHECKSUMS: &str = "SHA512-SUMS.txt";

const CONNECT_TIME_LIMIT: Duration = Duration::from_secs(60);
const DOWNLOAD_TIME_LIMIT: Duration = Duration::from_hours(1);

pub struct Release {
    /// The address under which the archive and the checksums lie.
    address: String,
    archive: String,
    /// The program's path within the archive.
    program: String,
    client: Agent,
}

impl Release {
    pub fn for_platform(os: &str, arch: &str) -> Result<Self> {
        let name = |platform| format!("Godot_v{TAG}_{platform}");
        // On Windows only the console wrapper passes on what Godot prints.
        let (archive, program) = match (os, arch) {
            ("linux", "x86_64") => (name("linux.x86_64.zip"), name("linux.x86_64")),
            ("linux", "aarch64") => (name("linux.arm64.zip"), name("linux.arm64")),
            ("windows", "x86_64") => (name("win64.exe.zip"), name("win64_console.exe")),
            ("windows", "aarch64") => (name("windows_arm64.exe.zip"), name("windows_arm64_console.exe")),
            ("macos", _) => (name("macos.universal.zip"), "Godot.app/Contents/MacOS/Godot".into()),
            _ => bail!("no official release is known for {os} on {arch}"),
        };
        Ok(Self {
            address: format!("{RELEASES}/{TAG}"),
            archive,
            program,
            client: client(Proxy::try_from_env()),
        })
    }

    /// The program in `cache`. Its folder appears only once it is checked and whole.
    pub fn fetch(&self, cache: &Path) -> Result<PathBuf> {
        let home = cache.join(self.archive.trim_end_matches(".zip"));
        if !home.exists() {
            eprintln!("Fetching Godot {TAG} into {}", home.display());
            let archive = self.download_checked()?;
            let unpacked = TempDir::new_in(cache)?;
            ZipArchive::new(Cursor::new(archive))
                .and_then(|mut archive| archive.extract(&unpacked))
                .with_context(|| format!("cannot unpack {}", self.archive))?;
            let holds_program = unpacked.path().join(&self.program).is_file();
            ensure!(holds_program, "{} holds no {}", self.archive, self.program);
            fs_err::rename(&unpacked, &home)?;
        }
        Ok(home.join(&self.program))
    }

    fn download_checked(&self) -> Result<Vec<u8>> {
        let checksums = self.download(CHECKSUMS)?;
        let checksums = String::from_utf8_lossy(&checksums);
        let expected = listed_checksum(&checksums, &self.archive)
            .with_context(|| format!("{CHECKSUMS} does not list {}", self.archive))?;
        let archive = self.download(&self.archive)?;
        ensure!(
            hex::encode(Sha512::digest(&archive)) == expected,
            "{} does not match its checksum in {CHECKSUMS}: it was damaged or altered on the way",
            self.archive
        );
        Ok(archive)
    }

    fn download(&self, file: &str) -> Result<Vec<u8>> {
        let url = format!("{}/{file}", self.address);
        let reply = self.client.get(&url).call().with_context(|| format!("cannot get {url}"))?;
        let bar = progress::bytes(&format!("Downloading {file}"), reply.body().content_length());
        let mut content = Vec::new();
        bar.wrap_read(reply.into_body().into_reader())
            .read_to_end(&mut content)
            .with_context(|| format!("the download of {url} broke off"))?;
        Ok(content)
    }
}

fn client(proxy: Option<Proxy>) -> Agent {
    #[expect(deprecated, reason = "ring has no post-quantum secrecy, and the download is public")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    Agent::config_builder()
        .proxy(proxy)
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build())
        .timeout_connect(Some(CONNECT_TIME_LIMIT))
        .timeout_global(Some(DOWNLOAD_TIME_LIMIT))
        .build()
        .into()
}

/// Looks `file` up in the output of `sha512sum`.
fn listed_checksum<'a>(checksums: &'a str, file: &str) -> Option<&'a str> {
    let mut entries = checksums.lines().filter_map(|line| line.split_once(' '));
    entries.find(|(_, name)| name.trim() == file).map(|(checksum, _)| checksum)
}

#[cfg(test)]
mod tests;
