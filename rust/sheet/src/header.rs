//! Which column each cell of a header stands for.

use crate::{Column, plain};

/// Words that mean the same in a header.
const SYNONYMS: [(&str, &str); 2] = [("colour", "color"), ("role", "name")];

/// The index of the column that `title` names. Its unit may follow, as in "Height min (m)".
pub fn find(columns: &[Column], title: &str) -> Option<usize> {
    let title = plain(title);
    let title = SYNONYMS.iter().find(|pair| pair.0 == title).map_or(title.as_str(), |pair| pair.1);
    let is_it = |column: &Column| {
        title
            .strip_prefix(&plain(&column.name))
            .is_some_and(|rest| rest.is_empty() || rest == plain(&column.unit))
    };
    columns.iter().position(is_it)
}

/// For each cell of the header its column. A title that is like no column's name, such as "Notes", has none.
pub fn read(columns: &[Column], titles: &[String]) -> Result<Vec<Option<usize>>, String> {
    let mut found = Vec::new();
    for title in titles {
        let column = find(columns, title);
        if let Some(Column { name, unit, .. }) = similar_column(columns, title).filter(|_| column.is_none()) {
            let unit = if unit.is_empty() { String::new() } else { format!(", in {unit}") };
            return Err(format!("there is no column \"{title}\". Did you mean \"{name}\"{unit}?"));
        }
        if column.is_some() && found.contains(&column) {
            return Err(format!("the column \"{title}\" is there twice. Remove one"));
        }
        found.push(column);
    }
    Ok(found)
}

/// The column that `title` is likely to be meant for: misspelt, cut short, or with more words.
fn similar_column<'a>(columns: &'a [Column], title: &str) -> Option<&'a Column> {
    const SHORTEST: usize = 3;
    let title = plain(title);
    let edits = |column: &&Column| strsim::damerau_levenshtein(&plain(&column.name), &title);
    let is_like = |column: &&Column| {
        let name = plain(&column.name);
        let is_part = title.len() >= SHORTEST && (name.starts_with(&title) || title.starts_with(&name));
        is_part || edits(column) <= SHORTEST.min(name.len() / 4)
    };
    columns.iter().filter(is_like).min_by_key(edits)
}
