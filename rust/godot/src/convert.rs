//! Values on their way between Godot and the core.

use gentio_core::Rect;
use gentio_figures::Surface;
use glam::{Affine3A, Vec2, Vec3};
use godot::classes::ShaderMaterial;
use godot::classes::mesh::ArrayType;
use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::obj::IndexEnum;
use godot::prelude::*;

pub type Face = [Vec3; 3];

pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn to_godot(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn to_plan(vector: Vector3) -> Vec2 {
    Vec2::new(vector.x, vector.z)
}

pub fn points(array: &PackedVector3Array) -> Vec<Vec3> {
    array.as_slice().iter().copied().map(to_core).collect()
}

/// What `volume` covers in plan view.
pub fn footprint(volume: Aabb) -> Rect {
    Rect::around([volume.position, volume.end()].map(to_plan))
}

/// The core's name for a node.
pub fn key<T: GodotClass>(node: &Gd<T>) -> u64 {
    node.instance_id().to_i64().cast_unsigned()
}

/// The node that `key` names, unless it has been freed.
pub fn node_of<T: GodotClass>(key: u64) -> Option<Gd<T>> {
    // The id of a node is positive. Godot prints an error for some that are not.
    Gd::try_from_instance_id(InstanceId::try_from_i64(key.try_into().ok()?)?).ok()
}

/// The node that a script passed as `name`, or None for null.
///
/// A method takes its nodes as variants. If it declared their class, a typed script would hand it the bare address
/// of one that has been freed.
pub fn node_in<T: Inherits<Node>>(name: &str, value: &Variant) -> Result<Option<Gd<T>>, String> {
    value.try_to().map_err(|_| {
        let found = match value.try_to::<Gd<Object>>() {
            Ok(object) => format!("is a {}", object.get_class()),
            Err(_) if value.get_type() == VariantType::OBJECT => "has been freed".into(),
            Err(_) => format!("is {value}"),
        };
        format!("{name} {found}. Pass a {}", T::class_id())
    })
}

/// The same for one that has to be in the tree.
pub fn present_node<T: Inherits<Node>>(name: &str, value: &Variant) -> Result<Gd<T>, String> {
    let absent = || format!("{name} is null or not in the scene tree. Pass one that is");
    node_in::<T>(name, value)?.filter(|node| node.upcast_ref().is_inside_tree()).ok_or_else(absent)
}

/// Connects a closure by the method's name. Else gdext warns of it whenever the editor closes, for the sake of a
/// hot reload that this library does not allow.
pub fn connect<T: Inherits<Object>>(source: &mut Gd<T>, signal: &str, closure: &Callable) {
    source.upcast_mut().call("connect", vslice![signal, *closure]);
}

/// A script's `int` or `float`.
pub fn number(value: &Variant) -> Option<f32> {
    match value.get_type() {
        VariantType::INT => value.try_to::<i64>().ok().map(|number| number as f32),
        VariantType::FLOAT => value.try_to::<f64>().ok().map(|number| number as f32),
        _ => None,
    }
}

/// A script's `String` or `StringName`.
pub fn text(value: &Variant) -> Option<String> {
    matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME).then(|| value.to_string())
}

/// Without the blank ones, which the inspector adds before they are typed.
pub fn words(list: &PackedStringArray) -> impl Iterator<Item = String> {
    list.as_slice().iter().map(|word| word.to_string().trim().to_owned()).filter(|word| !word.is_empty())
}

/// An entry of a script's dictionary of numbers.
pub fn named_number((name, value): &(Variant, Variant)) -> Option<(String, f32)> {
    text(name).zip(number(value))
}

/// Those of its entries that are such.
pub fn named_numbers(table: &VarDictionary) -> Vec<(String, f32)> {
    table.iter_shared().filter_map(|entry| named_number(&entry)).collect()
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols().map(|axis| to_core(axis).into());
    Affine3A::from_cols(x, y, z, to_core(transform.origin).into())
}

pub fn rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}

/// Red, green, blue and alpha. What is out of range is clamped.
pub fn bytes(color: Color) -> [u8; 4] {
    [color.r, color.g, color.b, color.a].map(|it| (255.0 * it + 0.5) as u8)
}

/// Positions, normals, UVs and indices, as Godot's meshes take them.
pub fn surface_arrays(surface: &Surface) -> VarArray {
    let vertices = || surface.vertices.iter();
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    for (kind, array) in [
        (
            ArrayType::VERTEX,
            PackedVector3Array::from_iter(vertices().map(|it| to_godot(it.position))).to_variant(),
        ),
        (
            ArrayType::NORMAL,
            PackedVector3Array::from_iter(vertices().map(|it| to_godot(it.normal))).to_variant(),
        ),
        (
            ArrayType::TEX_UV,
            PackedVector2Array::from_iter(vertices().map(|it| Vector2::new(it.uv.x, it.uv.y))).to_variant(),
        ),
        (
            ArrayType::INDEX,
            PackedInt32Array::from_iter(surface.indices.iter().map(|&it| it as i32)).to_variant(),
        ),
    ] {
        arrays.set(kind.to_index(), &array);
    }
    arrays
}

/// Each uniform of a material's shader, with the material's value for it.
pub fn uniforms(material: &Gd<ShaderMaterial>) -> Vec<(String, Variant)> {
    let listed = material.get_shader().map(|shader| shader.get_shader_uniform_list()).unwrap_or_default();
    let names = listed
        .iter_shared()
        .filter_map(|uniform| text(&uniform.try_to::<VarDictionary>().ok()?.get("name")?));
    names.map(|name| (name.clone(), material.get_shader_parameter(&name))).collect()
}

/// A dictionary that may have a default, which gdext refuses to a bare one.
#[derive(GodotConvert, Clone, Debug)]
#[godot(transparent)]
pub struct Options(pub VarDictionary);

// SAFETY: the only value that gdext shares is the default, which is empty and read-only.
#[allow(unsafe_code)]
unsafe impl GodotImmutable for Options {}

impl Options {
    pub fn none() -> Self {
        Self(VarDictionary::new().into_read_only())
    }
}

/// One id, an array of them or null, as an argument that may have a default.
#[derive(Clone, Debug)]
pub struct Ids(Variant);

impl GodotConvert for Ids {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for Ids {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for Ids {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        Ok(Self(value))
    }
}

// SAFETY: the only value that gdext shares is the default, which is null.
#[allow(unsafe_code)]
unsafe impl GodotImmutable for Ids {}

impl Ids {
    pub fn none() -> Self {
        Self(Variant::nil())
    }

    pub fn read(&self, name: &str) -> Result<Vec<i64>, String> {
        let listed = || self.0.try_to_relaxed::<PackedInt64Array>().map(|it| it.to_vec());
        let ids = if self.0.is_nil() {
            Ok(Vec::new())
        } else {
            self.0.try_to().map(|id| vec![id]).or_else(|_| listed())
        };
        ids.map_err(|_| format!("{name} is {}. Pass an id, or an array of ids", self.0))
    }
}
