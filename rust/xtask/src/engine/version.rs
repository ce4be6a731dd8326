//! Godot's version numbers.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    major: u32,
    minor: u32,
}

impl Version {
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    /// Reads a line of `godot --version`, such as `4.6.3.stable.official.7d41c59c4`.
    pub fn parse(line: &str) -> Option<Self> {
        let mut parts = line.trim().split('.');
        let version = Self::new(parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        // A status such as `stable` or `rc1` tells Godot from other programs that print numbers.
        parts.any(|part| part.starts_with(char::is_alphabetic)).then_some(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn official_packaged_and_preview_builds_are_read() {
        for (line, major, minor) in [
            ("4.6.3.stable.debian4.6.3+ds-2", 4, 6),
            ("4.4.stable.mono.official.4c311cbee\r", 4, 4),
            ("4.10.rc1.official.0123abcde", 4, 10),
            ("3.2.3.stable.custom_build", 3, 2),
        ] {
            assert_eq!(Version::parse(line), Some(Version::new(major, minor)), "{line}");
        }
    }

    #[test]
    fn other_lines_are_not_versions() {
        for line in ["", "4", "10.9.2", "Python 3.11.7", "WARNING: Started as root. Take care."] {
            assert_eq!(Version::parse(line), None, "{line}");
        }
    }

    #[test]
    fn versions_compare_as_numbers() {
        assert!(Version::new(4, 10) > Version::new(4, 5));
        assert!(Version::new(3, 6) < Version::new(4, 4));
    }
}
