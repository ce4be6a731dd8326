//! The columns that the tests read.

use gentio_sheet::{Column, Kind};

pub fn columns() -> Vec<Column> {
    let sexes = Kind::Choice(vec![("Any".into(), 0), ("Male".into(), 1)]);
    [
        ("name", "", Kind::Text),
        ("share", "", Kind::Number),
        ("height_min", "m", Kind::Number),
        ("tags", "", Kind::Words),
        ("sex", "", sexes),
        ("plausible", "", Kind::Flag),
        ("color", "", Kind::Color),
    ]
    .map(|(name, unit, kind)| Column { name: name.into(), unit: unit.into(), kind })
    .into()
}
