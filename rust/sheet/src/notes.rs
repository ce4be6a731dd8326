//! Tells a note from a row that has only its name.

use crate::extras::Verdict;
use crate::layout::Layout;
use crate::records::Record;

pub const NOTE: Verdict = Verdict::LeftOut("holds a note");
const MARKS: [&str; 11] = ["*", "†", "‡", "§", "¹", "²", "³", "©", "#", "//", "--"];
/// Fewer words are more likely a name than a sentence.
const FEWEST_WORDS: usize = 4;

/// Whether it is a note wherever it stands. The commas of a sentence may have spread it over several cells.
pub fn is_plain_note(layout: &Layout, record: &Record) -> bool {
    let (name, text) = (layout.name(&record.cells), record.first());
    let is_beside_table = name.is_empty() && !layout.has_details(record);
    let is_label = text.contains(": ") || text.ends_with(':');
    let is_sentence = text.ends_with('.') && words(text) > 1 || text.contains("://");
    // A name may begin with a mark, so that counts only where it stands alone or begins a sentence.
    let is_marked = has_mark(text) && (record.filled().count() == 1 || words(text) >= FEWEST_WORDS);
    is_beside_table || (is_label || is_sentence || is_marked) && !layout.fits(&record.cells).any(|fits| fits)
}

/// Of a row that has only a name. It `is_apart` if an empty row, a total or a note is above
/// it, and `is_unlike` the others if any of them has more than a name.
pub fn judge(name: &str, is_apart: bool, is_unlike: bool) -> Verdict {
    match [is_apart, is_unlike, words(name) >= FEWEST_WORDS].into_iter().filter(|&sign| sign).count() {
        0 | 1 => Verdict::Row,
        2 => Verdict::Unclear("a note or a heading"),
        _ => NOTE,
    }
}

/// As in "* Guessed", "(1) Guessed" or "a) Guessed", or a rule such as "-----".
fn has_mark(text: &str) -> bool {
    let number = text.trim_start_matches(['(', '[']).split_once([')', ']']);
    let is_numbered = number.is_some_and(|(number, rest)| number.len() <= 2 && rest.starts_with(' '));
    is_numbered || !text.contains(char::is_alphanumeric) || MARKS.iter().any(|mark| text.starts_with(mark))
}

fn words(text: &str) -> usize {
    text.split_whitespace().count()
}
