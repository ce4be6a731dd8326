//! Stray quotes, which make one cell of all that follows them.

use crate::layout::Layout;
use crate::records::Record;

pub fn open_quote(record: &Record) -> String {
    format!(
        "row {}: a quote opens a cell and does not close it. Remove the quote, or put quotes round the whole \
         cell, with no space before them",
        record.number
    )
}

/// Whether an open quote has run on into the next line.
pub fn runs_on(record: &Record) -> bool {
    record.has_open_quote && record.untrimmed.iter().any(|cell| cell.contains('\n'))
}

/// Refuses a record that may hold further rows. Two stray quotes look like a cell of several lines.
pub fn check(layout: &Layout, record: &Record) -> Result<(), String> {
    if runs_on(record) {
        return Err(open_quote(record));
    }
    match (0..record.cells.len()).find_map(|at| swallowed(layout, &record.untrimmed, at)) {
        Some(line) => Err(joined(record, line)),
        None => Ok(()),
    }
}

/// A title may be wrapped, but then holds no delimiter.
pub fn check_header(above: &[Record], header: &Record, delimiter: u8) -> Result<(), String> {
    let is_joined = |title: &str| title.contains('\n') && title.contains(char::from(delimiter));
    let is_amiss = header.has_open_quote || header.untrimmed.iter().any(is_joined);
    above.iter().find(|it| runs_on(it)).or(is_amiss.then_some(header)).map(open_quote).map_or(Ok(()), Err)
}

/// Refuses what is harmless in a title or a note, but not in a row that is read.
pub fn check_row(layout: &Layout, record: &Record) -> Result<(), String> {
    if record.has_open_quote {
        return Err(open_quote(record));
    }
    match layout.name(&record.cells).lines().nth(1) {
        Some(line) => Err(joined(record, line)),
        None => Ok(()),
    }
}

fn joined(record: &Record, line: &str) -> String {
    format!(
        "row {}: a quote joins the line \"{line}\" to a cell, though it may be a row. Remove the quote, or the \
         line break in that cell",
        record.number
    )
}

/// A later line of the cell at `at` that could be a row of the table.
fn swallowed<'a>(layout: &Layout, cells: &'a csv::StringRecord, at: usize) -> Option<&'a str> {
    let (cell, delimiter, width) = (&cells[at], char::from(layout.delimiter), layout.titles.len());
    let mut lines = cell.lines().skip(1).peekable();
    while let Some(line) = lines.next() {
        let pieces: Vec<_> = line.split(delimiter).map(|piece| piece.trim().to_owned()).collect();
        let following = if lines.peek().is_none() { cells.len() - at - 1 } else { 0 };
        let is_as_wide = cell.contains(delimiter) && pieces.len() + following >= width;
        let fits: Vec<_> = layout.fits(&pieces).collect();
        if fits.contains(&true) || is_as_wide && fits.is_empty() {
            return Some(line);
        }
    }
    None
}
