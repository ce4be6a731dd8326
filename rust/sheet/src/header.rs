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

/// For each cell of the header its column, or none under an empty title.
pub fn read(columns: &[Column], titles: &[String]) -> Result<Vec<Option<usize>>, String> {
    let mut found = Vec::new();
    for title in titles {
        let column = find(columns, title);
        if column.is_none() && !title.is_empty() {
            return Err(format!("there is no column \"{title}\". {}", mend(columns, title)));
        }
        if column.is_some() && found.contains(&column) {
            return Err(format!("the column \"{title}\" is there twice. Remove one"));
        }
        found.push(column);
    }
    Ok(found)
}

fn mend(columns: &[Column], title: &str) -> String {
    const MOST_EDITS: usize = 3;
    let edits = |column: &&Column| strsim::damerau_levenshtein(&plain(&column.name), &plain(title));
    match columns.iter().min_by_key(edits).filter(|it| edits(it) <= MOST_EDITS.min(it.name.len() / 3)) {
        Some(Column { name, unit, .. }) if unit.is_empty() => format!("Did you mean \"{name}\"?"),
        Some(Column { name, unit, .. }) => format!("Did you mean \"{name}\", in {unit}?"),
        None => {
            let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
            format!("Remove it, or name it one of these: {}", names.join(", "))
        }
    }
}
