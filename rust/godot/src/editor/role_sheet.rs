//! The role table as a CSV file. Its columns are the name and those of `AgentRole`'s properties that fit in a cell.

use std::collections::HashMap;

use gentio_core::{Role, Sex};
use gentio_sheet::{Column, Kind, Row, Table, Value};
use godot::classes::file_access::ModeFlags;
use godot::classes::{ClassDb, FileAccess};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use crate::api::CrowdManager;
use crate::convert;
use crate::nodes::{AgentRole, color_of, routine};

/// A node that stands for a default role.
pub fn node_for(role: &Role) -> Gd<AgentRole> {
    let mut node = AgentRole::new_alloc();
    node.set_name(&role.name);
    node.set("tags", &PackedStringArray::from_iter(role.tags.iter().map(GString::from)).to_variant());
    node.set("color", &color_of(role).to_variant());
    node.set("sex", &role.sex.map_or(0, |sex| if sex == Sex::Male { 1 } else { 2 }).to_variant());
    for (name, [low, high]) in [("age", role.age), ("height", role.height), ("weight", role.weight)] {
        node.set(&format!("{name}_min"), &low.to_variant());
        node.set(&format!("{name}_max"), &high.to_variant());
    }
    node
}

pub fn write(manager: &Gd<CrowdManager>, path: &GString) -> Result<(), String> {
    let columns = columns();
    let cells =
        |row: Vec<Variant>| columns.iter().zip(row).map(|(column, value)| to_cell(column, &value)).collect();
    let rows: Vec<_> = present(manager, &columns).into_iter().map(cells).collect();
    let bytes = PackedByteArray::from(gentio_sheet::write(&columns, &rows)?);
    let is_stored =
        FileAccess::open(path, ModeFlags::WRITE).is_some_and(|mut file| file.store_buffer(&bytes));
    is_stored
        .then_some(())
        .ok_or("it cannot be written. Close it in other programs, or choose another folder".into())
}

/// A cell that is empty or missing keeps the value of the role with that name, or else of a new role.
pub fn read(manager: &Gd<CrowdManager>, path: &GString) -> Result<VarDictionary, String> {
    let mut file =
        FileAccess::open(path, ModeFlags::READ).ok_or("it cannot be opened. Close it in other programs")?;
    let length = file.get_length().min(gentio_sheet::MOST_BYTES as u64 + 1);
    let bytes = file.get_buffer(length as i64);
    let columns = columns();
    let (present, mut taken) = (present(manager, &columns), HashMap::new());
    let read_row = |Row { number, values }| {
        let Some(Value::Text(name)) = &values[0] else { return Err(format!("row {number} has no name")) };
        if let Some(first) = taken.insert(name.to_lowercase(), number) {
            return Err(format!("row {number}: \"{name}\" is also the name in row {first}. Rename one"));
        }
        if name.contains(char::is_control) {
            return Err(format!(
                "row {number}: the name holds a line break or another control character. Retype it"
            ));
        }
        if GString::from(name).validate_node_name() != name.as_str() {
            return Err(format!(
                "row {number}: a node cannot be named \"{name}\". Leave out . : @ / \" and %"
            ));
        }
        let former = present.iter().find(|row| row[0].to_string().to_lowercase() == name.to_lowercase());
        checked(&columns, former, &values).map_err(|problem| format!("row {number}: {problem}"))
    };
    let Table { rows, omissions } = gentio_sheet::read(&columns, bytes.as_slice())?;
    let (rows, mut table) =
        (rows.into_iter().map(read_row).collect::<Result<Array<_>, _>>()?, VarDictionary::new());
    table.set("rows", &rows.to_variant());
    table.set("omissions", omissions.join(", ").as_str());
    Ok(table)
}

fn checked(
    columns: &[Column],
    former: Option<&Vec<Variant>>,
    cells: &[Option<Value>],
) -> Result<VarDictionary, String> {
    let (mut node, mut row, mut unreadable) = (AgentRole::new_alloc(), VarDictionary::new(), None);
    for (at, (column, cell)) in columns.iter().zip(cells).enumerate() {
        let former = former.map_or_else(|| node.get(&column.name), |row| row[at].clone());
        // A colour has more digits than its cell.
        let changed = cell.as_ref().filter(|&cell| *cell != to_cell(column, &former));
        let value = match changed {
            Some(Value::Words(words)) if former.get_type() == VariantType::DICTIONARY => {
                routine::from_words(&column.name, words).map(|it| it.to_variant())
            }
            _ => Ok(changed.map_or(former, from_cell)),
        };
        match value {
            Ok(value) => node.set(&column.name, &value),
            Err(problem) => unreadable = unreadable.or(Some(problem)),
        }
        row.set(column.name.as_str(), &node.get(&column.name));
    }
    let problem = AgentRole::table(std::slice::from_ref(&node)).iter().flat_map(Role::problems).next();
    node.free();
    // Nothing is used in its place here.
    let without_stand_in = |problem: String| match (problem.split_once(", so "), problem.rsplit_once(". ")) {
        (Some((cause, _)), Some((_, fix))) => format!("{cause}. {fix}"),
        _ => problem,
    };
    unreadable.or(problem.map(without_stand_in)).map_or(Ok(row), Err)
}

/// The values of each role that the manager has now.
fn present(manager: &Gd<CrowdManager>, columns: &[Column]) -> Vec<Vec<Variant>> {
    let values = |node: &Gd<AgentRole>| columns.iter().map(|column| node.get(&column.name)).collect();
    let of_default = |role: &Role| {
        let node = node_for(role);
        let values = values(&node);
        node.free();
        values
    };
    match &AgentRole::under(manager.upcast_ref())[..] {
        [] => Role::defaults().iter().map(of_default).collect(),
        nodes => nodes.iter().map(values).collect(),
    }
}

fn columns() -> Vec<Column> {
    let properties = ClassDb::singleton().class_get_property_list_ex("AgentRole").no_inheritance(true).done();
    let name = Column { name: "name".into(), unit: String::new(), kind: Kind::Text };
    let others = properties.iter_shared().filter_map(|property| column(&property));
    // Former names are the node's own history, which an older table must not undo.
    std::iter::once(name).chain(others.filter(|column| column.name != "former_names")).collect()
}

fn column(property: &VarDictionary) -> Option<Column> {
    let (hints, usage) =
        (property.get("hint_string")?.to_string(), property.get("usage")?.try_to::<i64>().ok()?);
    let choice = |hint: &str| {
        hint.split_once(':').and_then(|(name, number)| Some((name.into(), number.parse().ok()?)))
    };
    let is_choice = property.get("hint")?.try_to::<i32>().ok()? == PropertyHint::ENUM.ord();
    let kind = match VariantType::from_ord(property.get("type")?.try_to().ok()?) {
        VariantType::FLOAT => Kind::Number,
        VariantType::INT if is_choice => Kind::Choice(hints.split(',').filter_map(choice).collect()),
        VariantType::INT => Kind::Whole,
        VariantType::BOOL => Kind::Flag,
        VariantType::COLOR => Kind::Color,
        VariantType::PACKED_STRING_ARRAY | VariantType::DICTIONARY => Kind::Words,
        _ => return None,
    };
    let unit = hints.split(',').find_map(|hint| hint.strip_prefix("suffix:")).unwrap_or_default().into();
    (usage as u64 & PropertyUsageFlags::EDITOR.ord() != 0).then_some(Column {
        name: property.get("name")?.to_string(),
        unit,
        kind,
    })
}

fn to_cell(column: &Column, value: &Variant) -> Value {
    match column.kind {
        Kind::Text => Value::Text(value.to_string()),
        Kind::Words if value.get_type() == VariantType::DICTIONARY => {
            Value::Words(routine::to_words(&column.name, &value.to()))
        }
        Kind::Words => {
            let words: PackedStringArray = value.try_to().unwrap_or_default();
            Value::Words(words.as_slice().iter().map(GString::to_string).collect())
        }
        Kind::Number => Value::Number(convert::number(value).unwrap_or_default()),
        Kind::Whole | Kind::Choice(_) => Value::Whole(value.try_to().unwrap_or_default()),
        Kind::Flag => Value::Flag(value.booleanize()),
        Kind::Color => {
            let color: Color = value.try_to().unwrap_or_default();
            Value::Color([color.r8(), color.g8(), color.b8()])
        }
    }
}

fn from_cell(cell: &Value) -> Variant {
    match cell {
        Value::Text(text) => text.to_variant(),
        Value::Words(words) => PackedStringArray::from_iter(words.iter().map(GString::from)).to_variant(),
        Value::Number(number) => number.to_variant(),
        Value::Whole(number) => number.to_variant(),
        Value::Flag(flag) => flag.to_variant(),
        &Value::Color([red, green, blue]) => Color::from_rgba8(red, green, blue, u8::MAX).to_variant(),
    }
}
