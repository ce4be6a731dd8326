//! Reads a table. A message names the row as a spreadsheet numbers it, the cause and the mend.

use crate::numbers::Notation;
use crate::{Column, Kind, Value, cell, header, plain};

pub const MOST_BYTES: usize = 4_000_000;
pub const MOST_ROWS: usize = 1000;
/// What spreadsheets call a row of sums.
const TOTALS: [&str; 7] = ["total", "totals", "totale", "grandtotal", "sum", "summe", "gesamt"];
const DELIMITERS: [u8; 3] = [b'\t', b';', b','];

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

/// A row that holds something, with its number.
type Record = (usize, Vec<String>);

pub fn read(columns: &[Column], bytes: &[u8]) -> Result<Table, String> {
    if bytes.len() > MOST_BYTES {
        return Err(format!(
            "the file is over {} MB. Choose a file that holds only the table",
            MOST_BYTES / 1_000_000
        ));
    }
    let text = std::str::from_utf8(bytes).map_err(|error| {
        let row = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        format!("row {row} is not UTF-8 text. Save the table as \"CSV UTF-8\"")
    })?;
    let (delimiter, records) = table(columns, text)?;
    let ((header_row, titles), body) = (&records[0], &records[1..]);
    let order = header::read(columns, titles).map_err(|problem| format!("row {header_row}: {problem}"))?;
    let foreign = titles.iter().zip(&order).filter(|(title, column)| !title.is_empty() && column.is_none());
    let mut omissions: Vec<_> = foreign.map(|(title, _)| format!("the column \"{title}\"")).collect();
    let is_of_sums = |(_, cells): &&Record| {
        cells.iter().zip(&order).all(|(text, column)| match column {
            Some(0) => TOTALS.contains(&plain(text).as_str()),
            _ => !text.contains(char::is_alphabetic),
        })
    };
    let sums = body.last().filter(|_| body.len() > 1).filter(is_of_sums);
    omissions.extend(sums.map(|(number, _)| format!("row {number}, which holds totals")));
    let body = &body[..body.len() - usize::from(sums.is_some())];
    if !(1..=MOST_ROWS).contains(&body.len()) {
        return Err(format!("there are {} rows under the header. Give it from 1 to {MOST_ROWS}", body.len()));
    }

    let cells = body.iter().flat_map(|record| record.1.iter().zip(&order));
    let numeric = cells.filter_map(|(text, &column)| {
        let column = Some(&columns[column?]).filter(|it| matches!(it.kind, Kind::Number | Kind::Whole))?;
        Some(cell::without_unit(column, text))
    });
    let notation = Notation::of(numeric, delimiter);
    let read_row = |(number, cells): &Record| match values(columns, (titles, &order), cells, notation) {
        Ok(values) => Ok(Row { number: *number, values }),
        Err(problem) => Err(format!("row {number}: {problem}")),
    };
    Ok(Table { rows: body.iter().map(read_row).collect::<Result<_, _>>()?, omissions })
}

/// The delimiter, and the records from the header on: the first that names the most columns, the first
/// column among them.
fn table(columns: &[Column], text: &str) -> Result<(u8, Vec<Record>), String> {
    let known = |record: &Record| {
        let found: Vec<_> = record.1.iter().filter_map(|title| header::find(columns, title)).collect();
        if found.contains(&0) { found.len() } else { 0 }
    };
    let split = |delimiter: u8| {
        let mut records = records(text, delimiter);
        let (at, count) = records.iter().map(known).enumerate().rev().max_by_key(|it| it.1)?;
        (count > 0).then(|| (count, delimiter, records.split_off(at)))
    };
    let best = DELIMITERS.into_iter().filter_map(split).max_by_key(|it| it.0);
    best.map(|(_, delimiter, records)| (delimiter, records)).ok_or_else(|| {
        format!(
            "no row has a cell \"{}\". Put a header above the table, as an exported one has",
            columns[0].name
        )
    })
}

fn records(text: &str, delimiter: u8) -> Vec<Record> {
    // The reader skips empty lines, which a spreadsheet counts.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut number = 0;
    let numbered = reader.into_records().flatten().map(|record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let rest = text.get(start..).unwrap_or_default().trim_start_matches('\u{feff}');
        number += 1 + rest.bytes().take_while(|&byte| byte == b'\n').count();
        (number, record.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>())
    });
    numbered.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())).collect()
}

fn values(
    columns: &[Column],
    (titles, order): (&[String], &[Option<usize>]),
    cells: &[String],
    notation: Notation,
) -> Result<Vec<Option<Value>>, String> {
    let mut values = vec![None; columns.len()];
    for (at, text) in cells.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
        if titles.get(at).is_some_and(|title| !title.is_empty()) && order[at].is_none() {
            continue;
        }
        let index = order.get(at).copied().flatten().ok_or_else(|| {
            format!(
                "\"{text}\" is under no column's name. Remove it, name its column, or put quotes round a cell \
                 that holds the separator"
            )
        })?;
        let value = cell::read(&columns[index], text, notation);
        values[index] =
            Some(value.map_err(|cause| format!("{} is \"{text}\", {cause}", columns[index].name))?);
    }
    match values[0] {
        None => Err(format!("its {} is empty. Fill it in, or remove the row", columns[0].name)),
        Some(_) => Ok(values),
    }
}
