//! What the cells of a row stand for, once the header is known.

use crate::numbers::Notation;
use crate::records::Record;
use crate::{Column, Kind, Value, cell};

pub struct Layout<'a> {
    pub columns: &'a [Column],
    pub titles: &'a [String],
    /// For each title the index of its column.
    pub order: &'a [Option<usize>],
    pub delimiter: u8,
}

impl Layout<'_> {
    /// Empty if the row has none.
    pub fn name<'c>(&self, cells: &'c [String]) -> &'c str {
        cells.iter().zip(self.order).find(|pair| *pair.1 == Some(0)).map_or("", |pair| pair.0)
    }

    /// The cells that hold something under a column other than the name's, each with that column's index.
    pub fn details<'c>(&self, cells: &'c [String]) -> impl Iterator<Item = (usize, &'c str)> {
        let known = cells.iter().zip(self.order).filter_map(|(text, &index)| Some((index?, text.as_str())));
        known.filter(|&(index, text)| index > 0 && !text.is_empty())
    }

    pub fn has_details(&self, record: &Record) -> bool {
        self.details(&record.cells).next().is_some()
    }

    /// For each detail under a column that does not take just any text, whether it is of that column's kind.
    pub fn fits(&self, cells: &[String]) -> impl Iterator<Item = bool> {
        let strict = self.details(cells).map(|(index, text)| (&self.columns[index], text));
        strict.filter(|(column, _)| !matches!(column.kind, Kind::Text | Kind::Words)).map(|(column, text)| {
            Notation::EITHER.into_iter().any(|notation| cell::read(column, text, notation).is_ok())
        })
    }

    pub fn is_numeric(&self, index: usize) -> bool {
        matches!(self.columns[index].kind, Kind::Number | Kind::Whole)
    }

    pub fn notation<'r>(&self, records: impl IntoIterator<Item = &'r Record>) -> Notation {
        let details = records.into_iter().flat_map(|record| self.details(&record.cells));
        let numbers = details.filter(|&(index, _)| self.is_numeric(index));
        Notation::of(
            numbers.map(|(index, text)| cell::without_unit(&self.columns[index], text)),
            self.delimiter,
        )
    }

    pub fn values(&self, cells: &[String], notation: Notation) -> Result<Vec<Option<Value>>, String> {
        let Self { columns, titles, order, .. } = self;
        let mut values = vec![None; columns.len()];
        for (at, text) in cells.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
            if titles.get(at).is_some_and(|title| !title.is_empty()) && order[at].is_none() {
                continue;
            }
            let index = order.get(at).copied().flatten().ok_or_else(|| {
                format!(
                    "\"{text}\" is under no column's name. Remove it, name its column, or put quotes round a \
                     cell that holds the separator"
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
}
