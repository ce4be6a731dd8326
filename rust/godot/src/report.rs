//! Messages for the user. Each names the node, the cause and the fix.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use godot::prelude::*;

thread_local! {
    /// The problems that the editor has found with each node in its level.
    static FINDINGS: RefCell<HashMap<InstanceId, Vec<String>>> = RefCell::default();
}

/// `problem` is "cause. Fix", with or without its last full stop.
pub fn message(node: &Node, problem: impl Display) -> String {
    format!("{} \"{}\": {}", node.get_class(), node.get_name(), finished(problem))
}

/// A problem as a sentence of its own, for where the node is already shown.
pub fn sentence(problem: impl Display) -> String {
    let problem = finished(problem);
    let mut letters = problem.chars();
    let first_word = problem.split(' ').next().unwrap_or_default();
    match letters.next() {
        Some(first) if !first_word.contains('_') => first.to_uppercase().chain(letters).collect(),
        _ => problem,
    }
}

/// The node's own `problems`, and those that the editor has found with it in its level.
pub fn configuration_warnings(node: InstanceId, mut problems: Vec<String>) -> PackedStringArray {
    problems.extend(FINDINGS.with_borrow(|findings| findings.get(&node).cloned().unwrap_or_default()));
    problems.into_iter().map(|problem| GString::from(&sentence(problem))).collect()
}

/// Replaces what the editor has found.
pub fn set_findings(findings: HashMap<InstanceId, Vec<String>>) {
    FINDINGS.set(findings);
}

/// The value of a call that went well. A refusal is printed, and gives `None`.
pub fn checked<T>(node: &Node, call: &str, outcome: Result<T, impl Display>) -> Option<T> {
    outcome.map_err(|problem| error(node, format_args!("{call}: {problem}"))).ok()
}

pub fn error(node: &Node, problem: impl Display) {
    godot_error!("{}", message(node, problem));
}

pub fn warning(node: &Node, problem: impl Display) {
    godot_warn!("{}", message(node, problem));
}

/// Whether `value` lies in `range`. If not, says that `property` must.
pub fn accepts_within<T: PartialOrd + Display>(
    node: &Node,
    property: &str,
    value: T,
    range: RangeInclusive<T>,
) -> bool {
    let allowed = format_args!("a number from {} to {}", range.start(), range.end());
    accepts(node, property, &value, range.contains(&value), allowed)
}

/// Whether `value` may be given to `property`. If not, says that it must be `allowed`.
pub fn accepts(
    node: &Node,
    property: &str,
    value: impl Display,
    is_valid: bool,
    allowed: impl Display,
) -> bool {
    if !is_valid {
        error(node, format_args!("{property} cannot be {value}. Set it to {allowed}"));
    }
    is_valid
}

fn finished(problem: impl Display) -> String {
    let problem = problem.to_string();
    if problem.ends_with(['.', '?']) { problem } else { problem + "." }
}
