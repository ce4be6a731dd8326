//! Tables to and from CSV, as spreadsheets save it. The caller says which columns there may be; the first of
//! them names each row, and is the only one that a file must have.

mod cell;
mod extras;
mod header;
mod layout;
mod notes;
mod numbers;
mod quotes;
mod read;
mod records;
mod text;
mod totals;
mod write;

pub use read::{MOST_BYTES, MOST_ROWS, Row, Table, read};
pub use write::write;

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    /// It may follow the name or a number. Empty for none.
    pub unit: String,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Text,
    /// Several texts, with commas between them.
    Words,
    Number,
    Whole,
    Flag,
    /// One of these names, each of which stands for a number.
    Choice(Vec<(String, i64)>),
    Color,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    Words(Vec<String>),
    Number(f32),
    /// Also a choice.
    Whole(i64),
    Flag(bool),
    Color([u8; 3]),
}

/// A name without its letter case, spaces and punctuation.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
