use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const ARCHIVE: &str = "Godot_v4.6.3-stable_linux.x86_64.zip";
const PROGRAM: &str = "Godot_v4.6.3-stable_linux.x86_64";
const CONTENT: &[u8] = b"the engine";

fn archive_holding(name: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
    zip.write_all(CONTENT).unwrap();
    zip.finish().unwrap().into_inner()
}

fn reply(status: &str, body: &[u8]) -> Vec<u8> {
    let length = body.len();
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    [head.as_bytes(), body].concat()
}

fn found(body: &[u8]) -> Vec<u8> {
    reply("200 OK", body)
}

fn checksums_for(archive: &[u8]) -> Vec<u8> {
    let checksum = hex::encode(Sha512::digest(archive));
    found(format!("{}  {ARCHIVE}.sig\n{checksum}  {ARCHIVE}\n", "0".repeat(128)).as_bytes())
}

/// A release on a local server that gives each of the two raw replies once, and then closes.
fn release_serving(checksums: Vec<u8>, archive: Vec<u8>) -> Release {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (file, answer) in [(CHECKSUMS, checksums), (ARCHIVE, archive)] {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            assert_eq!(request[0], format!("GET /{file} HTTP/1.1"));
            stream.write_all(&answer).unwrap();
        }
    });
    let client = client(None);
    Release { address, client, ..Release::for_platform("linux", "x86_64").unwrap() }
}

#[track_caller]
fn assert_fails_leaving_nothing(release: &Release, cause: &str) {
    let cache = TempDir::new().unwrap();
    let error = format!("{:#}", release.fetch(cache.path()).unwrap_err());
    assert!(error.contains(cause), "{error}");
    assert_eq!(fs::read_dir(&cache).unwrap().count(), 0);
}

#[test]
fn a_good_archive_is_unpacked_ready_to_run() {
    let (cache, archive) = (TempDir::new().unwrap(), archive_holding(PROGRAM));
    let release = release_serving(checksums_for(&archive), found(&archive));
    let program = release.fetch(cache.path()).unwrap();
    assert!(program.starts_with(&cache));
    assert_eq!(fs::read(&program).unwrap(), CONTENT);
    #[cfg(unix)]
    assert_eq!(which::which(&program).unwrap(), program);
}

#[test]
fn a_second_fetch_uses_the_cache() {
    let (cache, archive) = (TempDir::new().unwrap(), archive_holding(PROGRAM));
    let first = release_serving(checksums_for(&archive), found(&archive)).fetch(cache.path());
    let gone = reply("404 Not Found", b"");
    let second = release_serving(gone.clone(), gone).fetch(cache.path());
    assert_eq!(second.unwrap(), first.unwrap());
}

#[test]
fn a_wrong_checksum_is_refused() {
    let release = release_serving(checksums_for(b"another"), found(&archive_holding(PROGRAM)));
    assert_fails_leaving_nothing(&release, "does not match its checksum");
}

#[test]
fn an_archive_with_no_checksum_is_refused() {
    let release = release_serving(found(b"00  other.zip\n"), found(&archive_holding(PROGRAM)));
    assert_fails_leaving_nothing(&release, "does not list");
}

#[test]
fn a_missing_archive_is_reported_with_its_address() {
    let release = release_serving(checksums_for(b""), reply("404 Not Found", b""));
    assert_fails_leaving_nothing(&release, &format!("/{ARCHIVE}: http status: 404"));
}

#[test]
fn a_truncated_download_is_refused() {
    let archive = archive_holding(PROGRAM);
    let mut cut = found(&archive);
    cut.truncate(cut.len() - archive.len() / 2);
    assert_fails_leaving_nothing(&release_serving(checksums_for(&archive), cut), "broke off");
}

#[test]
fn an_archive_without_the_program_is_refused() {
    let archive = archive_holding("README");
    let release = release_serving(checksums_for(&archive), found(&archive));
    assert_fails_leaving_nothing(&release, "holds no");
}

#[test]
fn a_platform_without_a_release_is_named() {
    let error = Release::for_platform("freebsd", "x86_64").err().unwrap();
    assert_eq!(error.to_string(), "no official release is known for freebsd on x86_64");
}
