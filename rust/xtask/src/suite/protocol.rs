//! Judges what a test script printed.
//!
//! A script prints `ok NAME`, `FAIL NAME: why` or `skip NAME: why` for each test, then `done`.
//! Plain errors and warnings are for the script to judge, since bad input is meant to cause them.

use super::Tally;
use crate::log;
use crate::process::Transcript;

/// The outcome of the test that `line` reports, if it reports one.
pub fn outcome(line: &str) -> Option<Tally> {
    match line.split_once(' ')?.0 {
        "ok" => Some(Tally::PASSED),
        "FAIL" => Some(Tally::FAILED),
        "skip" => Some(Tally::SKIPPED),
        _ => None,
    }
}

/// The tests that the script reported, and the first fault of the run that it could not report.
/// That fault counts as one more failure.
pub fn judge(run: &Transcript) -> (Tally, Option<String>) {
    let mut tally = Tally::default();
    run.lines.iter().filter_map(|line| outcome(line)).for_each(|test| tally += test);

    let engine_line = |is_fault: fn(&str) -> bool| {
        run.lines.iter().find(|line| outcome(line).is_none() && is_fault(line)).cloned()
    };
    let is_done = run.lines.iter().any(|line| line == "done");
    let fault = engine_line(log::is_bug)
        .or_else(|| run.bad_ending())
        .or_else(|| (!is_done).then(|| "ended without printing `done`".into()))
        .or_else(|| engine_line(log::is_leak));
    if fault.is_some() {
        tally += Tally::FAILED;
    }
    (tally, fault)
}

#[cfg(test)]
mod tests {
    use std::process::ExitStatus;
    use std::time::Duration;

    use super::*;
    use crate::process::Ending;

    const SUCCESS: fn() -> Ending = || Ending::Exited(ExitStatus::default());

    fn judged(log: &str, ending: Ending) -> (Tally, Option<String>) {
        judge(&Transcript { lines: log.lines().map(String::from).collect(), ending })
    }

    #[test]
    fn each_reported_test_counts_once() {
        let log = "Godot Engine v4.6.3\nok walks\nokay then\nFAIL runs: slow\nskip swims: dry\n\
            ok stands\ndone";
        assert_eq!(judged(log, SUCCESS()), (Tally::new(2, 1, 1), None));
    }

    #[test]
    fn plain_errors_and_the_names_of_tests_are_no_faults() {
        let log = "ERROR: There is no ground.\nWARNING: There is no zone.\nok none_panicked\ndone";
        assert_eq!(judged(log, SUCCESS()), (Tally::PASSED, None));
    }

    #[test]
    fn a_bug_or_a_leak_fails_a_script_whose_tests_pass() {
        for fault in [
            "SCRIPT ERROR: Division by zero error in operator '/'.",
            "ERROR: [panic rust/core/src/world.rs:12]",
            "WARNING: ObjectDB instances leaked at exit (run with --verbose for details).",
        ] {
            let log = format!("ok walks\ndone\n{fault}\n{fault}");
            assert_eq!(judged(&log, SUCCESS()), (Tally::new(1, 1, 0), Some(fault.into())));
        }
    }

    #[test]
    fn a_script_that_stops_early_fails() {
        let fault = Some("ended without printing `done`".into());
        assert_eq!(judged("ok is_done", SUCCESS()), (Tally::new(1, 1, 0), fault));
    }

    #[test]
    fn a_script_that_hangs_after_its_tests_fails() {
        let hung = Ending::TimedOut(Duration::from_secs(300));
        let fault = Some("timed out after 300 s".into());
        assert_eq!(judged("ok walks\ndone", hung), (Tally::new(1, 1, 0), fault));
    }
}
