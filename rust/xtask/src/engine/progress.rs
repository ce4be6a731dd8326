//! Progress bars for fetching Godot. Off a terminal only their titles are shown.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn bytes(title: &str, total: Option<u64>) -> ProgressBar {
    bar(title, total, "{wide_bar} {bytes} of {total_bytes}, {eta} left")
}

#[cfg(target_os = "linux")]
pub fn steps(title: &str, total: u64) -> ProgressBar {
    bar(title, Some(total), "{wide_bar} {percent}%")
}

fn bar(title: &str, total: Option<u64>, template: &str) -> ProgressBar {
    eprintln!("{title}");
    total
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}
