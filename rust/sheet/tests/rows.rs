//! A table neither loses rows nor gains them.

mod common;

use common::columns;
use gentio_sheet::{Column, Kind, Value, read, write};

fn names(text: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let name = |value: &Option<Value>| match value {
        Some(Value::Text(name)) => name.clone(),
        other => panic!("{other:?} is no name"),
    };
    Ok(read(&columns(), text.as_ref())?.rows.iter().map(|row| name(&row.values[0])).collect())
}

#[track_caller]
fn assert_refused(text: &str, message: &str) {
    let found = names(text);
    assert!(found.as_ref().is_err_and(|it| it.contains(message)), "{text:?} gives {found:?}");
}

#[test]
fn every_encoding_of_a_spreadsheet_gives_the_same_table() {
    for [first, second] in [
        ["Niño", "Señora"],
        ["Bebé", "Guard"],
        ["Schüler", "Fußgänger"],
        ["Élève", "Sœur"],
        ["Criança", "Irmã"],
        ["Città", "Baker’s boy"],
        ["Blåbær", "Søster"],
    ] {
        let text = format!("name;share\r\n{first};2,5\r\n{second};1\r\n");
        let clean = read(&columns(), text.as_bytes());
        assert_eq!(names(&text).unwrap(), [first, second]);
        let marked = format!("\u{feff}{}", text.replace(';', "\t"));
        for bytes in [
            encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.clone().into_bytes(),
        ] {
            assert_eq!(read(&columns(), &bytes), clean, "{bytes:?}");
        }
    }
}

#[test]
fn a_stray_quote_is_refused_with_its_row() {
    for (text, row) in [
        ("name,share,notes\nTourist,1,\"tall\nGuard,2,\nPupil,3,\n", 2),
        ("name,share,notes\nTourist,1,\"tall\nGuard,2,\nPupil,3,\"short\"\n", 2),
        ("name,share,notes\nTourist,1,\"tall\nGuard,2,\nPupil,3,short\"\n", 2),
        ("name,share,tags\nTourist,1,\"\nGuard,2,b\"\n", 2),
        ("name,\"notes,share\nTourist\",tall,1\nGuard,,2\n", 1),
        ("name;tags\nTourist;\"a\nGuard;b\"\n", 2),
        ("name\n\"Tourist\nGuard\"\n", 2),
        ("name,tags\nTourist,a\n\nGuard,\"b", 4),
        ("name,tags,notes\nTourist, \"a, b\"\n", 2),
        ("name,\"share\nTourist,1\n", 1),
        ("\"Roles\nname,share\nTourist,1\n", 1),
    ] {
        assert_refused(text, &format!("row {row}: a quote"));
    }
}

#[test]
fn quotes_as_a_spreadsheet_writes_them_cost_no_row() {
    for note in ["\"tall,\nand thin\"", "\"says \"\"hi\"\"\"", "6'2\"", "\"a, b\" ", "\"tall\n\""] {
        assert_eq!(names(format!("name,share,notes\nA,1,{note}\nB,2,\n")).unwrap(), ["A", "B"], "{note}");
    }
}

#[test]
fn totals_and_notes_are_left_out_and_named() {
    let clean = "name;share;tags\nTurista;1\nGuardia;2\n";
    for (extra, omission) in [
        ("Total general;3", "row 4 (\"Total general\"), which holds totals"),
        ("\nGesamtergebnis;3,0;-", "row 5 (\"Gesamtergebnis\"), which holds totals"),
        ("TOTAL:;3;2", "row 4 (\"TOTAL:\"), which holds totals"),
        (";3", "row 4 (\"3\"), which holds totals"),
        ("* Estimated", "row 4 (\"* Estimated\"), which holds a note"),
        ("(1) Estimated;;", "row 4 (\"(1) Estimated\"), which holds a note"),
        ("Fuente: INE; 1.200 personas", "row 4 (\"Fuente: INE\"), which holds a note"),
        ("Total is rounded.", "row 4 (\"Total is rounded.\"), which holds a note"),
        ("\nCounted on a Monday", "row 5 (\"Counted on a Monday\"), which holds a note"),
        ("=====", "row 4 (\"=====\"), which holds a note"),
        (";;;ask Ana", "row 4 (\"ask Ana\"), which holds a note"),
        ("Name;Share;Tags", "row 4 (\"Name\"), which repeats the header"),
    ] {
        let table = read(&columns(), format!("{clean}{extra}\n").as_bytes()).unwrap();
        assert_eq!(table.rows, read(&columns(), clean.as_bytes()).unwrap().rows, "{extra}");
        assert_eq!(table.omissions, [omission]);
    }
    let grouped = "name,share\nA,16.7%\nB,16.7%\nadult Total,33.3%\nC,33.3%\nD,33.3%\nchild Total,66.7%\nGrand Total,100%\n* May";
    assert_eq!(names(grouped).unwrap(), ["A", "B", "C", "D"]);
}

#[test]
fn a_row_that_may_be_a_total_or_a_note_is_refused() {
    for (text, message) in [
        ("name,share\nA,1\nB,2\nTotales,5", "row 4: \"Totales\" may be a row of totals"),
        ("name,share\nA,1\nTotal,1\nB,1", "row 3: \"Total\" may be a row of totals"),
        ("name,share\nTotal,3\nA,1\nB,2", "row 2: \"Total\" may be a row of totals"),
        ("name,share,height_min\nA,1,1\nB,2,1\nTotal,3,1.5", "row 4: \"Total\" may be a row of totals"),
        ("name\nA\nB\nTotal", "Remove it, or fill in its \"tags\" to keep it"),
        ("name,share\nA,60\nB,40\nYhteensä,100", "row 4: \"Yhteensä\" may be a row of totals"),
        ("name,share,sex\nA,1,any\nB,2,male\nAll,3,", "row 4: \"All\" may be a row of totals"),
        ("name,share\nA,1\n\nDraft", "row 4: \"Draft\" may be a note"),
        ("name,share\nA,1\nCounted on a Monday", "row 3: \"Counted on a Monday\" may be a note"),
    ] {
        assert_refused(text, message);
    }
}

#[test]
fn a_row_that_only_resembles_a_total_or_a_note_is_kept() {
    for last in
        ["Total,3,adult", "Totales,5,adult", "Pupil,3", "Sumo,3", "Pupil", "*Star,4", "Man with a dog,4"]
    {
        let found = names(format!("name,share,tags\nA,1\nB,2\n{last}")).unwrap();
        assert_eq!(found, ["A", "B", last.split(',').next().unwrap()]);
    }
    let row = |name: &str, share| vec![Value::Text(name.into()), Value::Number(share), Value::Color([0; 3])];
    let columns: Vec<_> = [0, 1, 6].map(|at| columns()[at].clone()).into();
    let file = write(&columns, &[row("A", 1.0), row("B", 2.0), row("Total", 3.0), row("* Note", 1.0)]);
    assert_eq!(names(file.unwrap()).unwrap(), ["A", "B", "Total", "* Note"]);
}

#[test]
fn every_cell_of_the_first_formats_sample_is_read() {
    let sample = include_str!("../../../tests/samples/roles_1.csv");
    let mut reader = csv::Reader::from_reader(sample.as_bytes());
    let titles = reader.headers().unwrap().clone();
    let records: Vec<_> = reader.records().map(Result::unwrap).collect();
    let value = |cell: &str| cell.parse().map_or(Value::Text(cell.into()), Value::Number);
    let column = |(name, cell): (&str, &str)| {
        let kind = if matches!(value(cell), Value::Number(_)) { Kind::Number } else { Kind::Text };
        Column { name: name.into(), unit: String::new(), kind }
    };
    let columns: Vec<_> = titles.iter().zip(&records[0]).map(column).collect();
    let table = read(&columns, sample.as_bytes()).unwrap();
    assert_eq!((table.rows.len(), table.omissions.len()), (2, 0));
    for (row, record) in table.rows.iter().zip(&records) {
        assert_eq!(row.values, record.iter().map(|cell| Some(value(cell))).collect::<Vec<_>>());
    }
}
