//! Tables as people and spreadsheets save them.

mod common;

use common::columns;
use gentio_sheet::{MOST_ROWS, Value, read, write};

fn values(text: impl AsRef<[u8]>) -> Vec<Vec<Value>> {
    let rows = read(&columns(), text.as_ref()).unwrap().rows;
    rows.into_iter().map(|row| row.values.into_iter().flatten().collect()).collect()
}

fn row(name: &str, tags: &[&str]) -> Vec<Value> {
    vec![
        Value::Text(name.into()),
        Value::Number(0.25),
        Value::Number(1.125),
        Value::Words(tags.iter().map(|&tag| tag.into()).collect()),
        Value::Whole(1),
        Value::Flag(true),
        Value::Color([0x33, 0xb8, 0x47]),
    ]
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_reads_like_a_clean_one() {
    for text in [
        "name,share,height_min,tags,sex,plausible,color\nNiño,0.25,1.125,\"a, b\",Male,true,#33b847",
        "\u{feff}name;share;height_min;tags;sex;plausible;color\r\nNiño;0,25;1,125;a, b;male;WAHR;#33B847\r\n",
        "Our roles, by name;;\r;;\r\r;COLOUR;Sex;Role;Height Min (m);Share;Tags;Plausible\r;;;\r\
         ;33b847;MALE; Niño ;1,125 m;25,0 %;\"a;b\";yes;;\r;;",
        "sep=\t\nname\tshare\theight min\ttags\tsex\tplausible\tcolor\nNiño\t2.5E-1\t1.125\ta,b\tMale\t1\t#33b847",
        "name,share,height_min,tags,sex,plausible,color\nNiño,\"0,25\",\"1,125\",\"a,b\",Male,TRUE,#33b847",
    ] {
        assert_eq!(values(text), [row("Niño", &["a", "b"])], "{text}");
    }
}

#[test]
fn a_table_tells_thousands_from_decimals_by_its_other_numbers() {
    for (cells, share) in
        [("1.200;1,5", 1200.0), ("1.200;1.5", 1.2), ("1 200,5;1", 1200.5), ("1,200.5;1", 1200.5)]
    {
        assert_eq!(
            values(format!("name;share;height_min\nA;{cells}"))[0][1],
            Value::Number(share),
            "{cells}"
        );
    }
}

#[test]
fn a_table_says_that_notes_and_totals_are_left_out() {
    let text = "name,Notes,share\nA,ask Ana,1\nB,,2\nTotal,,3";
    assert_eq!(values(text), values("name,share\nA,1\nB,2"));
    let omissions = read(&columns(), text.as_bytes()).unwrap().omissions;
    assert_eq!(omissions, ["the column \"Notes\"", "row 4 (\"Total\"), which holds totals"]);
    assert_eq!(values("name,sex\nA,any\nTotal,male").len(), 2);
}

#[test]
fn a_refused_table_names_the_row_and_the_cause() {
    let many = format!("name\n{}", "A\n".repeat(MOST_ROWS + 1));
    for (text, message) in [
        (&b"Title\n\nname,share\n\nA,1\r\n\r\nB,many"[..], "row 7: share is \"many\", which is no number"),
        (b"name;share\nA;1.200", "row 2: share is \"1.200\", which can be read in two ways"),
        (b"name,share\nA,1,5", "row 2: \"5\" is under no column's name"),
        (b"name,share\nA,1.2.3", "no number"),
        (b"name,share\nA,1 2", "no number"),
        (b"name,share\nA,NaN", "no number"),
        (b"name,shaer\nA,1", "row 1: there is no column \"shaer\". Did you mean \"share\"?"),
        (b"name,height_min (cm)\nA,150", "Did you mean \"height_min\", in m?"),
        (b"name,Height\nA,1", "Did you mean \"height_min\""),
        (b"name,share,Share\nA,1,2", "twice"),
        (b"name,sex\nA,other", "row 2: sex is \"other\", which is none of its choices"),
        (b"name,share\n,1", "row 2: its name is empty"),
        (b"\xef\xbb\xbfname\nA\nNi\xf1o", "line 3 holds something other than text"),
        (b"PK\x03\x04\x14\0", "line 1 holds something other than text"),
        (b"A,1", "no row has a cell \"name\""),
        (b"name,share\n", "0 rows"),
        (many.as_bytes(), "1001 rows"),
    ] {
        let found = read(&columns(), text).unwrap_err();
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn a_table_keeps_its_texts_and_makes_no_formula() {
    let names =
        ["=1+1", "+A1", "-2", "@SUM(A1)", "\t=1", "'=1", "'Tis", "007", "a;=1", "say \"hi\", =1", "name"];
    let rows = names.map(|name| row(name, &[name.trim(), "b"]));
    let file = write(&columns(), &rows).unwrap();
    assert_eq!(values(&file), rows);
    for record in csv::Reader::from_reader(&file[..]).records() {
        let record = record.unwrap();
        assert!(
            [0, 3]
                .iter()
                .all(|&at| record[at].starts_with(|first: char| first == '\'' || first.is_alphabetic()))
        );
    }
}
