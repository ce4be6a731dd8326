//! The game's own values in a save. Nodes and the project's resources are stored by name, and no object is ever
//! made from a save's bytes, so a save cannot bring code of its own.

use gentio_core::Id;
use godot::classes::{Expression, ResourceLoader};
use godot::global::{bytes_to_var, is_same, var_to_bytes};
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use super::nodes::{NodeRecord, Search};
use super::records::ValueRecord;

/// Arrays and dictionaries within each other.
const DEEPEST: usize = 200;

/// A stored format. A value is a list of these, in which a container is followed by its items.
#[derive(Clone, Serialize, Deserialize)]
pub enum Token {
    Null,
    /// In Godot's own encoding, with no object anywhere in it.
    Plain(Vec<u8>),
    Node(Box<NodeRecord>),
    /// By its path.
    Resource(String),
    /// With so many items.
    Array(Box<ItemType>, u32),
    /// With so many pairs of a key and a value.
    Dictionary(Box<[ItemType; 2]>, u32),
}

/// A `Variant.Type`, a class and a script's path, as typed containers have them.
#[derive(Clone, Serialize, Deserialize)]
pub struct ItemType(i32, String, String);

/// One person's values. `warn` hears of each part that has to be left out.
pub fn records(
    id: Id,
    values: &VarDictionary,
    name: &dyn Fn(&Gd<Node>) -> Option<NodeRecord>,
    warn: &mut dyn FnMut(String),
) -> Vec<ValueRecord> {
    let record = |(key, value): (Variant, Variant)| {
        let mut writer = Writer { name, tokens: Vec::new(), within: Vec::new(), left_out: None };
        writer.write(&value);
        if let Some(what) = writer.left_out {
            warn(format!(
                "the value \"{key}\" of person {id} holds {what}, which is left out. Keep numbers, text, arrays, \
                 dictionaries, nodes of the scene, or resources that have a file in the project"
            ));
        }
        (id, key.to_string(), writer.tokens)
    };
    values.iter_shared().map(record).collect()
}

/// Those of a value that holds no node.
pub fn tokens(value: &Variant) -> Vec<Token> {
    let mut writer = Writer { name: &|_| None, tokens: Vec::new(), within: Vec::new(), left_out: None };
    writer.write(value);
    writer.tokens
}

/// What a container holds. A dictionary's keys and values take turns.
fn items(value: &Variant) -> Vec<Variant> {
    match value.get_type() {
        VariantType::ARRAY => value.to::<AnyArray>().iter_shared().collect(),
        VariantType::DICTIONARY => {
            value.to::<AnyDictionary>().iter_shared().flat_map(<[_; 2]>::from).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether the path names a file of the game itself, or a part of one.
pub fn is_of_the_project(path: &str) -> bool {
    path.strip_prefix("res://")
        .is_some_and(|rest| rest.split(['/', '\\']).all(|part| !matches!(part, "" | "..")))
}

struct Writer<'a> {
    name: &'a dyn Fn(&Gd<Node>) -> Option<NodeRecord>,
    tokens: Vec<Token>,
    /// The containers that are being written.
    within: Vec<Variant>,
    left_out: Option<String>,
}

impl Writer<'_> {
    /// Says whether Godot's own encoding can hold it.
    fn write(&mut self, value: &Variant) -> bool {
        let token = match value.get_type() {
            VariantType::NIL => Ok(Token::Null),
            VariantType::OBJECT => self.object(value),
            VariantType::CALLABLE => Err("a Callable".into()),
            VariantType::SIGNAL => Err("a Signal".into()),
            VariantType::RID => Err("an RID".into()),
            VariantType::ARRAY | VariantType::DICTIONARY => {
                match self.within.iter().any(|it| is_same(it, value)) {
                    true => Err("itself".into()),
                    false if self.within.len() >= DEEPEST => Err(format!("more than {DEEPEST} levels")),
                    false => return self.container(value),
                }
            }
            _ => Ok(Token::Plain(var_to_bytes(value).to_vec())),
        };
        let is_plain = token.is_ok() && value.get_type() != VariantType::OBJECT;
        self.tokens.push(token.map_err(|what| self.left_out = Some(what)).unwrap_or(Token::Null));
        is_plain
    }

    fn object(&self, value: &Variant) -> Result<Token, String> {
        let Ok(object) = value.try_to::<Option<Gd<Object>>>() else {
            return Err("an object that was freed".into());
        };
        let Some(object) = object else { return Ok(Token::Null) };
        let token = match object.clone().try_cast::<Node>() {
            Ok(node) => (self.name)(&node).map(Box::new).map(Token::Node),
            Err(other) => {
                let path = other.try_cast::<Resource>().ok().map(|it| it.get_path().to_string());
                path.filter(|path| is_of_the_project(path)).map(Token::Resource)
            }
        };
        token.ok_or_else(|| format!("an object of class {}", object.get_class()))
    }

    fn container(&mut self, value: &Variant) -> bool {
        let (first, items) = (self.tokens.len(), items(value));
        let (token, holds_objects) = if value.get_type() == VariantType::ARRAY {
            let kind = ItemType::of(value, "");
            (Token::Array(Box::new(kind.clone()), items.len() as u32), kind.is_object())
        } else {
            let kinds = ["key_", "value_"].map(|part| ItemType::of(value, part));
            (
                Token::Dictionary(Box::new(kinds.clone()), items.len() as u32 / 2),
                kinds.iter().any(ItemType::is_object),
            )
        };
        self.tokens.push(token);
        self.within.push(value.clone());
        let is_plain = items.iter().fold(!holds_objects, |is_plain, item| self.write(item) && is_plain);
        self.within.pop();
        if is_plain {
            self.tokens.truncate(first);
            self.tokens.push(Token::Plain(var_to_bytes(value).to_vec()));
        }
        is_plain
    }
}

impl ItemType {
    fn of(container: &Variant, part: &str) -> Self {
        let ask = |what: &str| container.call(&format!("get_typed_{part}{what}"), &[]);
        let script =
            ask("script").try_to::<Gd<Resource>>().map(|it| it.get_path().to_string()).unwrap_or_default();
        Self(ask("builtin").try_to().unwrap_or_default(), ask("class_name").to_string(), script)
    }

    fn is_object(&self) -> bool {
        self.0 == VariantType::OBJECT.ord()
    }

    /// The arguments of a typed container's constructor. None if there is no such type.
    fn arguments(&self) -> Option<[Variant; 3]> {
        let script = resource(&self.2).filter(|it| it.is_class("Script"));
        let has_class = !self.1.is_empty() || script.is_some();
        ((0..VariantType::MAX.ord()).contains(&self.0) && (self.is_object() || !has_class))
            .then(|| [self.0.to_variant(), StringName::from(&self.1).to_variant(), script.to_variant()])
    }
}

pub fn resource(path: &str) -> Option<Gd<Resource>> {
    let (mut loader, file) = (ResourceLoader::singleton(), path.split("::").next()?);
    let whole = (is_of_the_project(path) && loader.exists(file)).then(|| loader.load(file))??;
    if file == path { Some(whole) } else { loader.get_cached_ref(path) }
}

/// A value as it came back.
pub struct Restored {
    pub value: Variant,
    /// The path of a node or a resource in it that was not found, and is null.
    pub missing: Option<String>,
}

/// None if the tokens are no value.
pub fn restore(tokens: &[Token], level: &Gd<Node>) -> Option<Restored> {
    let mut reader = Reader { tokens: tokens.iter(), level, missing: None };
    let value = reader.read(0).filter(|_| reader.tokens.len() == 0)?;
    Some(Restored { value, missing: reader.missing })
}

struct Reader<'a> {
    tokens: std::slice::Iter<'a, Token>,
    level: &'a Gd<Node>,
    missing: Option<String>,
}

impl Reader<'_> {
    fn read(&mut self, depth: usize) -> Option<Variant> {
        match self.tokens.next().filter(|_| depth <= DEEPEST)? {
            Token::Null => Some(Variant::nil()),
            Token::Plain(bytes) => {
                Some(bytes_to_var(&bytes.as_slice().into())).filter(|value| !value.is_nil())
            }
            Token::Node(node) => {
                Some(self.found(node.find(self.level, Search::InPlace).to_variant(), node.path()))
            }
            Token::Resource(path) => Some(self.found(resource(path).to_variant(), path)),
            Token::Array(kind, count) => {
                let items = (0..*count).map(|_| self.read(depth + 1)).collect::<Option<VarArray>>()?;
                typed("Array(items, a, b, c)", items.to_variant(), &kind.arguments()?)
            }
            Token::Dictionary(kinds, count) => {
                let mut pairs = VarDictionary::new();
                for _ in 0..*count {
                    pairs.set(&self.read(depth + 1)?, &self.read(depth + 1)?);
                }
                let types = [kinds[0].arguments()?, kinds[1].arguments()?];
                typed("Dictionary(items, a, b, c, d, e, f)", pairs.to_variant(), types.as_flattened())
            }
        }
    }

    fn found(&mut self, object: Variant, path: &str) -> Variant {
        if !object.booleanize() {
            self.missing = Some(path.into());
        }
        object
    }
}

/// Calls the constructor of a typed container, which only an expression can. If the items no longer fit the type,
/// they stay as they are.
fn typed(constructor: &str, items: Variant, types: &[Variant]) -> Option<Variant> {
    if types.iter().step_by(3).all(|kind| !kind.booleanize()) {
        return Some(items);
    }
    let names: PackedStringArray =
        ["items", "a", "b", "c", "d", "e", "f"].into_iter().map(GString::from).collect();
    let mut expression = Expression::new_gd();
    expression.parse_ex(constructor).input_names(&names).done();
    let inputs: VarArray = [&items].into_iter().chain(types).cloned().collect();
    let made = expression.execute_ex().inputs(&inputs).done();
    let size = |container: &Variant| container.call("size", &[]);
    Some(if made.get_type() == items.get_type() && size(&made) == size(&items) { made } else { items })
}
