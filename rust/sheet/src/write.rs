//! Writes a table.

use crate::{Column, Value, cell};

/// Without it, Excel does not take a file for UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Each row has a value for each column.
pub fn write(columns: &[Column], rows: &[Vec<Value>]) -> Result<Vec<u8>, String> {
    // Quotes keep a text in one cell where a spreadsheet also splits at semicolons.
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(columns.iter().map(|column| &column.name)).map_err(|error| error.to_string())?;
    for row in rows {
        let cells = columns.iter().zip(row).map(|(column, value)| cell::write(column, value));
        writer.write_record(cells).map_err(|error| error.to_string())?;
    }
    writer.into_inner().map_err(|error| error.to_string())
}
