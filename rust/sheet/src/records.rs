//! A text as rows of cells.

/// A row that holds something.
pub struct Record {
    /// As a spreadsheet counts.
    pub number: usize,
    /// Trimmed.
    pub cells: Vec<String>,
    pub untrimmed: csv::StringRecord,
    /// Whether a cell begins with a quote and does not end with it.
    pub has_open_quote: bool,
}

impl Record {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// Of the cells that hold something.
    pub fn first(&self) -> &str {
        self.filled().next().unwrap_or_default()
    }
}

pub fn split(text: &str, delimiter: u8) -> Vec<Record> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut number = 0;
    let numbered = reader.into_records().flatten().map(|record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let rest = text.get(start..).unwrap_or_default();
        let rest = if start == 0 { rest.trim_start_matches('\u{feff}') } else { rest };
        // The reader skips empty lines, which a spreadsheet counts.
        let source = rest.trim_start_matches('\n');
        number += 1 + rest.len() - source.len();
        let cells = record.iter().map(|cell| cell.trim().to_owned()).collect();
        let has_open_quote = record.iter().try_fold(source, after_cell).is_none();
        Record { number, cells, untrimmed: record, has_open_quote }
    });
    numbered.filter(|record| record.filled().next().is_some()).collect()
}

/// What follows `cell` and its delimiter in `source`. None if its quotes are amiss, which the reader forgives.
fn after_cell<'a>(source: &'a str, cell: &str) -> Option<&'a str> {
    let rest = if source.starts_with('"') {
        let after = |inside: &str| {
            let quoted = format!("\"{}\"{}", inside.replace('"', "\"\""), &cell[inside.len()..]);
            source.strip_prefix(&quoted)
        };
        after(cell).or_else(|| after(cell.trim_end()))?
    } else {
        // After a space, a quote does not keep a cell together.
        let is_cut = cell.trim_start().starts_with('"') && cell.matches('"').count() % 2 == 1;
        source.strip_prefix(cell).filter(|_| !is_cut)?
    };
    Some(rest.get(1..).unwrap_or_default())
}
