//! One value as the text of a cell, and back.

use crate::numbers::Notation;
use crate::{Column, Kind, Value, plain};

/// As spreadsheets save them in English, Spanish, German, French, Portuguese and Italian.
const TRUE: [&str; 9] = ["true", "yes", "y", "1", "verdadero", "wahr", "vrai", "verdadeiro", "vero"];
const FALSE: [&str; 7] = ["false", "no", "n", "0", "falso", "falsch", "faux"];
const BETWEEN_WORDS: [char; 2] = [',', ';'];

/// `cell` is trimmed and not empty. An error completes a sentence about it.
pub fn read(column: &Column, cell: &str, notation: Notation) -> Result<Value, String> {
    let number = || notation.read(without_unit(column, cell));
    Ok(match &column.kind {
        Kind::Text => Value::Text(unguarded(cell).into()),
        Kind::Words if cell.matches('"').count() % 2 == 1 => {
            return Err("which has a stray quote. Remove it".into());
        }
        Kind::Words => Value::Words(words(unguarded(cell))),
        Kind::Number => Value::Number(number()? as f32),
        Kind::Whole => match number()? {
            whole if whole.fract() == 0.0 => Value::Whole(whole as i64),
            _ => return Err("which is no whole number. Write one such as 1".into()),
        },
        Kind::Flag => match cell.to_lowercase().as_str() {
            word if TRUE.contains(&word) => Value::Flag(true),
            word if FALSE.contains(&word) => Value::Flag(false),
            _ => return Err("which is neither true nor false. Write one of those".into()),
        },
        Kind::Choice(choices) => match choices.iter().find(|choice| plain(&choice.0) == plain(cell)) {
            Some(choice) => Value::Whole(choice.1),
            None => {
                let names: Vec<_> = choices.iter().map(|choice| choice.0.as_str()).collect();
                return Err(format!(
                    "which is none of its choices. Write one of these: {}",
                    names.join(", ")
                ));
            }
        },
        Kind::Color => Value::Color(color(cell).ok_or("which is no colour. Write one such as #33b847")?),
    })
}

pub fn write(column: &Column, value: &Value) -> String {
    match (value, &column.kind) {
        (Value::Text(text), _) => guarded(text),
        (Value::Words(words), _) => {
            guarded(&words.iter().map(|it| quoted(it)).collect::<Vec<_>>().join(", "))
        }
        (Value::Number(number), _) => number.to_string(),
        (Value::Whole(number), Kind::Choice(choices)) => {
            choices.iter().find(|choice| choice.1 == *number).map_or(number.to_string(), |it| it.0.clone())
        }
        (Value::Whole(number), _) => number.to_string(),
        (Value::Flag(flag), _) => flag.to_string(),
        (Value::Color([red, green, blue]), _) => format!("#{red:02x}{green:02x}{blue:02x}"),
    }
}

pub fn without_unit<'a>(column: &Column, cell: &'a str) -> &'a str {
    cell.strip_suffix(&column.unit).unwrap_or(cell).trim()
}

/// A spreadsheet may take anything but a letter for the start of a formula, a number or a date. An
/// apostrophe keeps it text.
fn guarded(text: &str) -> String {
    if text.starts_with(|first: char| !first.is_alphabetic()) { format!("'{text}") } else { text.into() }
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| !rest.starts_with(char::is_alphabetic)).unwrap_or(cell)
}

fn quoted(word: &str) -> String {
    let is_plain = !word.contains(BETWEEN_WORDS) && !word.contains('"');
    if is_plain { word.into() } else { format!("\"{}\"", word.replace('"', "\"\"")) }
}

fn words(cell: &str) -> Vec<String> {
    let mut is_quoted = false;
    let ends_a_word = |letter: char| {
        is_quoted ^= letter == '"';
        !is_quoted && BETWEEN_WORDS.contains(&letter)
    };
    let unquoted = |word: &str| match word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) => inside.replace("\"\"", "\""),
        None => word.to_owned(),
    };
    cell.split(ends_a_word).map(str::trim).filter(|word| !word.is_empty()).map(unquoted).collect()
}

fn color(cell: &str) -> Option<[u8; 3]> {
    let digits = cell.strip_prefix('#').unwrap_or(cell);
    let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some([red, green, blue])
}
