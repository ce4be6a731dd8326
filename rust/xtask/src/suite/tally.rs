//! Counts of tests.

use std::fmt;
use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
}

impl Tally {
    pub const PASSED: Self = Self::new(1, 0, 0);
    pub const FAILED: Self = Self::new(0, 1, 0);
    pub const SKIPPED: Self = Self::new(0, 0, 1);

    pub const fn new(passed: u32, failed: u32, skipped: u32) -> Self {
        Self { passed, failed, skipped }
    }

    /// A run that tested nothing is no success.
    pub fn is_success(self) -> bool {
        self.passed > 0 && self.failed == 0
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
        self.skipped += other.skipped;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)?;
        if self.skipped > 0 {
            write!(formatter, ", {} skipped", self.skipped)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipped_tests_are_mentioned_only_if_there_are_any() {
        assert_eq!(Tally::new(3, 0, 0).to_string(), "3 passed, 0 failed");
        assert_eq!(Tally::new(3, 1, 2).to_string(), "3 passed, 1 failed, 2 skipped");
    }

    #[test]
    fn success_needs_a_pass_and_no_failure() {
        assert!(Tally::new(1, 0, 5).is_success());
        assert!(!Tally::new(9, 1, 0).is_success());
        assert!(!Tally::new(0, 0, 5).is_success());
    }
}
