//! Recognises trouble in the lines that Godot prints.

/// How many lines of a long log are shown from its start, and again from its end.
const EXCERPT_LINES: usize = 100;

/// gdext reports a panic as `[panic FILE:LINE]`; Rust's own hook says `panicked at`.
pub fn is_panic(line: &str) -> bool {
    line.contains("[panic") || line.contains("panicked")
}

/// A bug in a script or in the extension. Godot carries on after either, and exits with 0.
pub fn is_bug(line: &str) -> bool {
    line.contains("SCRIPT ERROR") || is_panic(line)
}

pub fn is_error(line: &str) -> bool {
    is_bug(line) || ["ERROR:", "SHADER ERROR:"].iter().any(|kind| line.starts_with(kind))
}

/// Any error or warning.
pub fn is_complaint(line: &str) -> bool {
    is_error(line) || line.starts_with("WARNING:")
}

/// A report, on exit, of objects, resources or RIDs that were never freed.
pub fn is_leak(line: &str) -> bool {
    is_complaint(line) && (line.contains("leaked") || line.contains(" at exit"))
}

/// The log, indented, less the middle of one that an error in every frame has made long.
pub fn excerpt(lines: &[String]) -> String {
    let indent =
        |lines: &[String]| -> String { lines.iter().map(|line| format!("\n    | {line}")).collect() };
    match lines.len().saturating_sub(2 * EXCERPT_LINES) {
        0 => indent(lines),
        omitted => format!(
            "{}\n    ({omitted} lines left out){}",
            indent(&lines[..EXCERPT_LINES]),
            indent(&lines[EXCERPT_LINES + omitted..])
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn script_errors_and_panics_are_bugs_and_plain_errors_are_not() {
        assert!(is_bug("SCRIPT ERROR: Invalid call. Nonexistent function 'walk'."));
        assert!(is_bug("ERROR: [panic rust/core/src/world.rs:12]  index out of bounds"));
        assert!(is_bug("thread '<unnamed>' panicked at src/lib.rs:3:5:"));
        assert!(!is_bug("ERROR: LcpZone \"Bar\": no role is named \"panic\"."));
        assert!(is_complaint("ERROR: LcpZone \"Bar\": no role is named \"panic\"."));
        assert!(!is_complaint("Bar: 3 adults"));
    }

    #[test]
    fn leaks_of_every_kind_are_recognised() {
        for line in [
            "WARNING: ObjectDB instances leaked at exit (run with --verbose for details).",
            "ERROR: 1 RID allocations of type 'N13RendererDummy9DummyMeshE' were leaked at exit.",
            "WARNING: 2 RIDs of type \"CanvasItem\" were leaked.",
            "ERROR: 1 resources still in use at exit (run with --verbose for details).",
        ] {
            assert!(is_leak(line), "{line}");
        }
        assert!(!is_leak("WARNING: CrowdManager \"Crowd\": there is no zone."));
        assert!(!is_leak("12 people wait at exit B"));
    }

    #[test]
    fn a_long_log_keeps_its_start_and_its_end() {
        let lines: Vec<String> = (1..=1000).map(|number| number.to_string()).collect();
        let shown = excerpt(&lines);
        assert!(shown.starts_with("\n    | 1\n") && shown.ends_with("| 1000"));
        assert!(shown.contains("| 100\n    (800 lines left out)\n    | 901\n"));
        assert_eq!(excerpt(&lines[..2]), "\n    | 1\n    | 2");
    }
}
