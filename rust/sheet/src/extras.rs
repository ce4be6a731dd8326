//! Sets the rows of a table apart from the totals, notes and repeated headers among them.

use crate::layout::Layout;
use crate::records::Record;
use crate::totals::{self, Figures};
use crate::{Kind, notes, plain};

pub enum Verdict {
    Row,
    /// It completes "which ...".
    LeftOut(&'static str),
    /// What else than a row it may be.
    Unclear(&'static str),
}

/// The rows to read, and a phrase for each of the others.
pub fn sort<'r>(layout: &Layout, body: &'r [Record]) -> Result<(Vec<&'r Record>, Vec<String>), String> {
    let is_note = |record: &Record| notes::is_plain_note(layout, record);
    let last_detailed = body.iter().rposition(|record| layout.has_details(record) && !is_note(record));
    let notation = layout.notation(body.iter().filter(|record| !is_note(record)));
    let (mut rows, mut above, mut omissions) = (Vec::<&Record>::new(), Vec::new(), Vec::new());
    for (at, record) in body.iter().enumerate() {
        let (name, figures) = (layout.name(&record.cells), Figures::of(layout, record, notation));
        let verdict = match totals::judge(name, &figures, &above, last_detailed == Some(at)) {
            _ if is_header(layout, record) => Verdict::LeftOut("repeats the header"),
            Verdict::Row | Verdict::Unclear(_) if is_note(record) => notes::NOTE,
            Verdict::Row if !layout.has_details(record) => {
                let is_apart = rows.last().is_some_and(|last| last.number + 1 < record.number);
                notes::judge(name, is_apart, last_detailed.is_some())
            }
            verdict => verdict,
        };
        match verdict {
            Verdict::Row => {
                rows.push(record);
                above.push(figures);
            }
            Verdict::LeftOut(cause) => {
                omissions.push(format!("row {} (\"{}\"), which {cause}", record.number, excerpt(record)));
            }
            Verdict::Unclear(what) => return Err(doubt(layout, record, what)),
        }
    }
    Ok((rows, omissions))
}

fn is_header(layout: &Layout, record: &Record) -> bool {
    let titles = layout.titles.iter().filter(|title| !title.is_empty()).map(|title| plain(title));
    record.filled().count() > 1 && record.filled().map(plain).eq(titles)
}

fn doubt(layout: &Layout, record: &Record, what: &str) -> String {
    let proof = layout.columns.iter().find(|column| matches!(column.kind, Kind::Words | Kind::Color));
    let fix = proof.map_or("rename it".into(), |it| format!("fill in its \"{}\" to keep it", it.name));
    format!("row {}: \"{}\" may be {what}. Remove it, or {fix}", record.number, excerpt(record))
}

fn excerpt(record: &Record) -> String {
    const LONGEST: usize = 40;
    let text = record.first();
    text.char_indices().nth(LONGEST).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}
