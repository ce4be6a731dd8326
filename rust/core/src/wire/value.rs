//! The game's own values that a server shares. They are plain data, and none can stand for an object.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parts::is_name;
use crate::base::limits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Name(String),
    Vector2([f32; 2]),
    Vector3([f32; 3]),
    Vector2i([i32; 2]),
    Vector3i([i32; 3]),
    Color([f32; 4]),
    Bytes(Vec<u8>),
    /// It is followed by so many items.
    List(u8),
    /// It is followed by so many pairs of a key and a value.
    Table(u8),
}

/// Those of one person, as they are sent. Each key has a list in which a container is followed by its items.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Values(Arc<[u8]>);

type Plain = Vec<(String, Vec<Value>)>;

impl Values {
    /// None if they take more than [`limits::SHARED_BYTES`].
    pub fn new(values: &Plain) -> Option<Self> {
        Some(Self(postcard::to_allocvec(values).ok()?.into())).filter(Self::is_sound)
    }

    pub fn get(&self, key: &str) -> Option<Vec<Value>> {
        self.read()?.into_iter().find(|it| it.0 == key).map(|it| it.1)
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_text =
            |it: &Value| if let Value::Text(text) | Value::Name(text) = it { is_name(text) } else { true };
        self.0.len() <= limits::SHARED_BYTES
            && self.read().is_some_and(|all| all.iter().flat_map(|it| &it.1).all(is_text))
    }

    fn read(&self) -> Option<Plain> {
        postcard::from_bytes(&self.0).ok()
    }
}
