//! What every stored format is wrapped in: a mark, a version, a CRC-32 and a body.
//!
//! A body is one value under zlib ([`Packed`]), or named sections ([`Sections`]). Values are in postcard's format.

use std::collections::BTreeMap;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const COMPRESSION: u8 = 3;

/// One stored format.
pub struct Envelope {
    pub mark: &'static [u8],
    /// The one that is written. All from 1 up to it are opened.
    pub version: u8,
    /// The versions before this one have no CRC.
    pub checked_since: u8,
}

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Empty,
    /// It has another mark.
    Foreign,
    /// A later Gentío wrote it.
    Newer,
    Damaged,
}

impl Envelope {
    pub fn seal(&self, body: &[u8]) -> Vec<u8> {
        [self.mark, &[self.version], &checksum(self.version, body), body].concat()
    }

    /// The version and the body.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<(u8, &'a [u8]), Unreadable> {
        match bytes.strip_prefix(self.mark) {
            None if bytes.is_empty() => Err(Unreadable::Empty),
            None => Err(Unreadable::Foreign),
            Some([version, ..]) if *version > self.version => Err(Unreadable::Newer),
            Some([version @ (1..), body @ ..]) if *version < self.checked_since => Ok((*version, body)),
            Some([version @ (1..), a, b, c, d, body @ ..])
                if [*a, *b, *c, *d] == checksum(*version, body) =>
            {
                Ok((*version, body))
            }
            Some(_) => Err(Unreadable::Damaged),
        }
    }
}

fn checksum(version: u8, body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(version.into());
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

/// A format whose body is one compressed value. Any change to the value's fields needs a new version.
pub struct Packed {
    pub envelope: Envelope,
    /// Of the value, unpacked.
    pub most_bytes: usize,
}

impl Packed {
    pub fn write(&self, value: &impl Serialize) -> Vec<u8> {
        self.wrap(&postcard::to_allocvec(value).unwrap_or_default())
    }

    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Unreadable> {
        postcard::from_bytes(&self.unwrap(bytes)?).map_err(|_| Unreadable::Damaged)
    }

    /// Compresses a value's bytes and seals them.
    pub fn wrap(&self, plain: &[u8]) -> Vec<u8> {
        self.envelope.seal(&compress_to_vec_zlib(plain, COMPRESSION))
    }

    pub fn unwrap(&self, bytes: &[u8]) -> Result<Vec<u8>, Unreadable> {
        let (_, body) = self.envelope.open(bytes)?;
        decompress_to_vec_zlib_with_limit(body, self.most_bytes).map_err(|_| Unreadable::Damaged)
    }
}

/// Adds a section to `body`: its name, its length and its value.
pub fn write_section(body: &mut Vec<u8>, name: &str, value: &impl Serialize) {
    write_raw_section(body, name, &postcard::to_allocvec(value).unwrap_or_default());
}

/// The same for bytes that have a format of their own.
pub fn write_raw_section(body: &mut Vec<u8>, name: &str, bytes: &[u8]) {
    body.extend(postcard::to_allocvec(&(name, bytes.len())).unwrap_or_default());
    body.extend_from_slice(bytes);
}

/// The sections of a body. A format grows by new sections, and needs no new version for that: one that is missing
/// reads as its default. The value of a section that has been released never changes, but for new last variants of
/// its enums.
pub struct Sections<'a>(BTreeMap<&'a str, &'a [u8]>);

impl<'a> Sections<'a> {
    pub fn read(mut body: &'a [u8]) -> Result<Self, Unreadable> {
        let mut sections = BTreeMap::new();
        while !body.is_empty() {
            let ((name, bytes), rest) = postcard::take_from_bytes(body).map_err(|_| Unreadable::Damaged)?;
            if sections.insert(name, bytes).is_some() {
                return Err(Unreadable::Damaged);
            }
            body = rest;
        }
        Ok(Self(sections))
    }

    pub fn take<T: Deserialize<'a> + Default>(&mut self, name: &str) -> Result<T, Unreadable> {
        match self.0.remove(name).map(postcard::take_from_bytes) {
            None => Ok(T::default()),
            Some(Ok((value, []))) => Ok(value),
            Some(_) => Err(Unreadable::Damaged),
        }
    }

    pub fn take_raw(&mut self, name: &str) -> &'a [u8] {
        self.0.remove(name).unwrap_or_default()
    }

    /// A section that nobody took holds something that would be lost.
    pub fn finish(self) -> Result<(), Unreadable> {
        if self.0.is_empty() { Ok(()) } else { Err(Unreadable::Newer) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Envelope = Envelope { mark: b"MARK", version: 3, checked_since: 2 };

    #[test]
    fn every_changed_or_missing_byte_is_noticed() {
        let sealed = FORMAT.seal(b"body");
        assert_eq!(FORMAT.open(&sealed), Ok((3, &b"body"[..])));
        for at in 0..sealed.len() {
            let mut changed = sealed.clone();
            changed[at] ^= 1;
            assert!(FORMAT.open(&changed).is_err() && FORMAT.open(&sealed[..at]).is_err(), "byte {at}");
        }
        assert_eq!(FORMAT.open(b"MARK\x04"), Err(Unreadable::Newer));
        assert_eq!(FORMAT.open(b"MARK\x01old"), Ok((1, &b"old"[..])));
    }

    #[test]
    fn a_missing_section_is_its_default_and_an_unknown_one_is_of_a_later_release() {
        let mut body = Vec::new();
        write_section(&mut body, "ages", &vec![7_u32, 300]);
        write_raw_section(&mut body, "needs", &[1, 2]);
        let mut sections = Sections::read(&body).unwrap();
        assert_eq!(sections.take("ages"), Ok(vec![7_u32, 300]));
        assert_eq!(sections.take("names"), Ok(Vec::<String>::new()));
        assert_eq!(sections.finish(), Err(Unreadable::Newer));
    }
}
