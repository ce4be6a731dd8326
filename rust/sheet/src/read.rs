//! Reads a table. A message names the row as a spreadsheet numbers it, the cause and the fix.

use crate::layout::Layout;
use crate::records::{self, Record};
use crate::{Column, Value, extras, header, quotes, text};

pub const MOST_BYTES: usize = 4_000_000;
pub const MOST_ROWS: usize = 1000;
const DELIMITERS: [u8; 4] = [b'|', b'\t', b';', b','];

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Counted from 1 at the top of the file.
    pub number: usize,
    /// One for each of the columns that were asked for. None where the file lacks it or the cell is empty.
    pub values: Vec<Option<Value>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub rows: Vec<Row>,
    /// What was left out, for the user to hear of.
    pub omissions: Vec<String>,
}

pub fn read(columns: &[Column], bytes: &[u8]) -> Result<Table, String> {
    if bytes.len() > MOST_BYTES {
        return Err(format!(
            "the file is over {} MB. Choose a file that holds only the table",
            MOST_BYTES / 1_000_000
        ));
    }
    let text = text::decode(bytes)?;
    let (delimiter, records, at) = table(columns, &text)?;
    let (above, head, body) = (&records[..at], &records[at], &records[at + 1..]);
    quotes::check_header(above, head, delimiter)?;
    let titles = &head.cells;
    let order = header::read(columns, titles).map_err(|problem| format!("row {}: {problem}", head.number))?;
    let layout = Layout { columns, titles, order: &order, delimiter };
    records[at..].iter().try_for_each(|record| quotes::check(&layout, record))?;

    // Each row may have its subtotal.
    check_count(body.len(), 3 * MOST_ROWS)?;
    let (kept, extras) = extras::sort(&layout, body)?;
    let notation = layout.notation(kept.iter().copied());
    let read_row = |record: &&Record| {
        quotes::check_row(&layout, record)?;
        let (number, values) = (record.number, layout.values(&record.cells, notation));
        Ok(Row { number, values: values.map_err(|problem| format!("row {number}: {problem}"))? })
    };
    let rows = kept.iter().map(read_row).collect::<Result<Vec<_>, String>>()?;
    check_count(rows.len(), MOST_ROWS)?;

    let foreign = titles.iter().zip(&order).filter(|(title, column)| !title.is_empty() && column.is_none());
    let foreign = foreign.map(|(title, _)| format!("the column \"{title}\""));
    Ok(Table { rows, omissions: foreign.chain(extras).collect() })
}

fn check_count(rows: usize, most: usize) -> Result<(), String> {
    let problem = || format!("there are {rows} rows under the header. Give it from 1 to {MOST_ROWS}");
    (1..=most).contains(&rows).then_some(()).ok_or_else(problem)
}

/// The delimiter, the records, and which of them is the header: the first that names the most columns, the
/// first column among them.
fn table(columns: &[Column], text: &str) -> Result<(u8, Vec<Record>, usize), String> {
    let known = |record: &Record| {
        let found: Vec<_> = record.cells.iter().filter_map(|title| header::find(columns, title)).collect();
        if found.contains(&0) { found.len() } else { 0 }
    };
    let mut open_quote = None;
    let split = |delimiter: u8| {
        let records = records::split(text, delimiter);
        open_quote =
            open_quote.take().or(records.iter().find(|it| quotes::runs_on(it)).map(quotes::open_quote));
        let (at, count) = records.iter().map(known).enumerate().rev().max_by_key(|it| it.1)?;
        (count > 0).then(|| ((count, records[at].cells.len()), (delimiter, records, at)))
    };
    let best = DELIMITERS.into_iter().filter_map(split).max_by_key(|it| it.0);
    best.map(|it| it.1).ok_or_else(|| {
        open_quote.unwrap_or_else(|| {
            format!(
                "no row has a cell \"{}\". Put a header above the table, as an exported one has",
                columns[0].name
            )
        })
    })
}
