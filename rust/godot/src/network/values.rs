//! The game's own values as plain data, and back.

use gentio_core::{Value, Values, limits};
use godot::prelude::*;

/// Arrays and dictionaries within each other.
const DEEPEST: usize = 16;

/// Those that `read` gives for `keys`. None if there are none to send.
pub fn of(
    keys: &PackedStringArray,
    read: impl Fn(&StringName) -> Variant,
    problems: &mut Vec<String>,
) -> Option<Values> {
    let mut all = Vec::new();
    for (key, value) in keys.as_slice().iter().map(|key| (key, read(&key.into()))).filter(|it| !it.1.is_nil())
    {
        let mut plain = Vec::new();
        let is_plain = write(&value, 0, &mut plain).is_some();
        all.push((key.to_string(), plain));
        if !is_plain || Values::new(&all).is_none() {
            all.pop();
            problems.push(format!(
                "a value \"{key}\" of its shared_data is not sent. Keep to numbers, text, vectors, colours, bytes, and arrays and \
                 dictionaries of those, in {} bytes a person",
                limits::SHARED_BYTES
            ));
        }
    }
    Values::new(&all).filter(|_| !all.is_empty())
}

fn write(value: &Variant, depth: usize, plain: &mut Vec<Value>) -> Option<()> {
    let count = |count: usize| u8::try_from(count).ok().filter(|_| depth < DEEPEST);
    let mut items = Vec::new();
    plain.push(match value.get_type() {
        VariantType::NIL => Value::Null,
        VariantType::BOOL => Value::Bool(value.to()),
        VariantType::INT => Value::Int(value.to()),
        VariantType::FLOAT => Value::Float(value.to()),
        VariantType::STRING => Value::Text(value.to_string()),
        VariantType::STRING_NAME => Value::Name(value.to_string()),
        VariantType::VECTOR2 => Value::Vector2(value.to::<Vector2>().to_array()),
        VariantType::VECTOR3 => Value::Vector3(value.to::<Vector3>().to_array()),
        VariantType::VECTOR2I => Value::Vector2i(value.to::<Vector2i>().to_array()),
        VariantType::VECTOR3I => Value::Vector3i(value.to::<Vector3i>().to_array()),
        VariantType::COLOR => {
            let Color { r, g, b, a } = value.to();
            Value::Color([r, g, b, a])
        }
        VariantType::PACKED_BYTE_ARRAY => Value::Bytes(value.to::<PackedByteArray>().to_vec()),
        VariantType::ARRAY => {
            items.extend(value.to::<AnyArray>().iter_shared());
            Value::List(count(items.len())?)
        }
        VariantType::DICTIONARY => {
            items.extend(value.to::<AnyDictionary>().iter_shared().flat_map(<[_; 2]>::from));
            Value::Table(count(items.len() / 2)?)
        }
        _ => return None,
    });
    (plain.len() <= limits::SHARED_BYTES).then_some(())?;
    items.iter().try_for_each(|item| write(item, depth + 1, plain))
}

/// Null if `plain` is no value.
pub fn variant_of(plain: &[Value]) -> Variant {
    read(&mut plain.iter(), 0).unwrap_or_default()
}

fn read(plain: &mut std::slice::Iter<Value>, depth: usize) -> Option<Variant> {
    Some(match *plain.next().filter(|_| depth <= DEEPEST)? {
        Value::Null => Variant::nil(),
        Value::Bool(it) => it.to_variant(),
        Value::Int(it) => it.to_variant(),
        Value::Float(it) => it.to_variant(),
        Value::Text(ref it) => it.to_variant(),
        Value::Name(ref it) => StringName::from(it).to_variant(),
        Value::Vector2(it) => Vector2::from_array(it).to_variant(),
        Value::Vector3(it) => Vector3::from_array(it).to_variant(),
        Value::Vector2i(it) => Vector2i::from_array(it).to_variant(),
        Value::Vector3i(it) => Vector3i::from_array(it).to_variant(),
        Value::Color([r, g, b, a]) => Color { r, g, b, a }.to_variant(),
        Value::Bytes(ref it) => PackedByteArray::from(&it[..]).to_variant(),
        Value::List(count) => {
            (0..count).map(|_| read(plain, depth + 1)).collect::<Option<VarArray>>()?.to_variant()
        }
        Value::Table(count) => {
            let mut table = VarDictionary::new();
            for _ in 0..count {
                table.set(&read(plain, depth + 1)?, &read(plain, depth + 1)?);
            }
            table.to_variant()
        }
    })
}
