//! Damaged tables. `GENTIO_FUZZ` multiplies the rounds.

mod common;

use gentio_sheet::{Column, Kind, Value};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn rounds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("GENTIO_FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

#[test]
fn any_fuzzed_table_is_refused_or_survives_being_written_and_read_again() {
    const TABLE: &str = "Roles\nname;share;height (m);tags;sex;layers;plausible;color\n\
        Niño;0,25;1,125 m;\"a, b\";Male;1;true;#33b847\n'=Guard;1 200,5;2;c;any;3;no;000000\nTotal general;1 200,75;;;;;;\n\
        \n* Counted in May\n";
    const PIECES: [&str; 24] = [
        ";", ",", ".", "\"", "'", "\n", "\r", "\t", " ", "\u{a0}", "\u{feff}", "%", "-", "1", "000", "e99",
        "#", "é", "İ", "\0", "|", "*", ": ", "\nTotal;",
    ];
    let sexes = Kind::Choice(vec![("Any".into(), 0), ("Male".into(), 1)]);
    let kinds =
        [Kind::Text, Kind::Number, Kind::Number, Kind::Words, sexes, Kind::Whole, Kind::Flag, Kind::Color];
    let names = ["name", "share", "height", "tags", "sex", "layers", "plausible", "color"];
    let column = |(name, kind): (&str, Kind)| Column {
        name: name.into(),
        unit: if name == "height" { "m" } else { "" }.into(),
        kind,
    };
    let (columns, mut accepted) = (names.into_iter().zip(kinds).map(column).collect::<Vec<_>>(), 0);
    let whole_rows = |bytes: &[u8]| -> Result<Vec<Vec<Value>>, String> {
        let mut rows = gentio_sheet::read(&columns, bytes)?.rows;
        // No tags at all are written as an empty cell.
        rows.iter_mut().for_each(|row| _ = row.values[3].get_or_insert(Value::Words(Vec::new())));
        Ok(rows.into_iter().filter_map(|row| row.values.into_iter().collect()).collect())
    };
    for round in rounds(2000) {
        let (mut random, mut text) = (Xoshiro256PlusPlus::seed_from_u64(round), TABLE.to_owned());
        for _ in 0..random.random_range(1..4) {
            let from = text.floor_char_boundary(random.random_range(0..text.len()));
            let to = text.floor_char_boundary(from + random.random_range(0..3));
            text.replace_range(from..to, PIECES.choose(&mut random).unwrap());
        }
        let mut bytes = match round % 3 {
            0 => text.into_bytes(),
            1 => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
            _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        };
        if round % 8 == 0 {
            let at = random.random_range(0..bytes.len());
            bytes[at] = random.random();
        }
        match whole_rows(&bytes) {
            Ok(rows) if rows.is_empty() => {}
            Ok(rows) => {
                accepted += 1;
                assert_eq!(
                    whole_rows(&gentio_sheet::write(&columns, &rows).unwrap()),
                    Ok(rows),
                    "round {round}"
                );
            }
            Err(problem) => assert!(problem.contains(". "), "round {round}: \"{problem}\" names no fix"),
        }
    }
    assert!(accepted > 200, "the damage reaches past the reader");
}

#[test]
fn fuzzed_quotes_never_lose_a_row_unsaid() {
    const TABLE: &str =
        "name,notes,share,tags\nAna,tall,1,a\nBea,,5,\"a, b\"\nCarl,\"thin,\nold\",2,\nDan,,4,c\n";
    let (mut accepted, mut refused) = (0, 0);
    for round in rounds(2000) {
        let (mut random, mut text) = (Xoshiro256PlusPlus::seed_from_u64(round), TABLE.to_owned());
        for _ in 0..random.random_range(1..4) {
            match random.random_range(0..text.len()) {
                at if text[at..].starts_with('"') => drop(text.remove(at)),
                at => text.insert(at, '"'),
            }
        }
        match gentio_sheet::read(&common::columns(), text.as_bytes()) {
            Ok(table) => {
                accepted += 1;
                let said = table.omissions.iter().filter(|it| it.starts_with("row")).count();
                assert!(table.rows.len() + said >= 4, "{text:?} gives {table:?}");
            }
            Err(problem) => {
                refused += 1;
                assert!(problem.contains("row "), "{text:?} gives {problem}");
            }
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} are read and {refused} refused");
}
