//! The bytes of what is baked: a mark, a version, and a value in postcard's format under zlib, which has a checksum.

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::Serialize;
use serde::de::DeserializeOwned;

const COMPRESSION: u8 = 3;

/// One stored format.
pub struct Packing {
    pub mark: &'static [u8],
    /// Any change to the value's fields needs a new one, and a reader for the old.
    pub version: u8,
    /// Of the value, unpacked.
    pub most_bytes: usize,
}

#[derive(Debug, PartialEq)]
pub enum Unpackable {
    Empty,
    Version(u8),
    Damaged,
}

impl Packing {
    pub fn write(&self, value: &impl Serialize) -> Vec<u8> {
        self.wrap(&postcard::to_allocvec(value).unwrap_or_default())
    }

    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Unpackable> {
        postcard::from_bytes(&self.unwrap(bytes)?).map_err(|_| Unpackable::Damaged)
    }

    /// Puts the mark, the version and the compression round a value's bytes.
    pub fn wrap(&self, plain: &[u8]) -> Vec<u8> {
        [self.mark, &[self.version], &compress_to_vec_zlib(plain, COMPRESSION)].concat()
    }

    /// Takes them off again.
    pub fn unwrap(&self, bytes: &[u8]) -> Result<Vec<u8>, Unpackable> {
        match bytes.strip_prefix(self.mark) {
            None if bytes.is_empty() => Err(Unpackable::Empty),
            Some([version, packed @ ..]) if *version == self.version => {
                decompress_to_vec_zlib_with_limit(packed, self.most_bytes).map_err(|_| Unpackable::Damaged)
            }
            Some([version, ..]) => Err(Unpackable::Version(*version)),
            _ => Err(Unpackable::Damaged),
        }
    }
}
