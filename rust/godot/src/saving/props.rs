//! A prop's mesh that has no file, as a value that a save can hold. Only meshes, materials and pictures are made from it.

use godot::classes::image::Format;
use godot::classes::mesh::PrimitiveType;
use godot::classes::{
    ArrayMesh, Image, ImageTexture, Material, Mesh, OrmMaterial3D, ShaderMaterial, StandardMaterial3D,
    Texture2D,
};
use godot::prelude::*;

use super::values::is_of_the_project;

/// Passes of one material.
const DEEPEST: usize = 8;

/// For each surface, its kind, its arrays and its material.
pub fn describe(mesh: &Gd<Mesh>) -> Variant {
    let surface = |number: i32| {
        let own = mesh.clone().try_cast::<ArrayMesh>().ok();
        let kind = own.map_or(PrimitiveType::TRIANGLES, |it| it.surface_get_primitive_type(number));
        let material = part(&mesh.surface_get_material(number).to_variant(), 0);
        varray![kind, &mesh.surface_get_arrays(number), &material].to_variant()
    };
    (0..mesh.get_surface_count()).map(surface).collect::<VarArray>().to_variant()
}

/// None if `value` describes no mesh.
pub fn rebuild(value: &Variant) -> Option<Gd<Mesh>> {
    let mut mesh = ArrayMesh::new_gd();
    for (number, surface) in (0..).zip(value.try_to::<VarArray>().ok()?.iter_shared()) {
        let surface: VarArray = surface.try_to().ok()?;
        let kind = Some(surface.get(0)?.try_to::<i32>().ok()?)
            .and_then(|ord| PrimitiveType::values().iter().find(|it| it.ord() == ord))?;
        let arrays: VarArray = surface.get(1)?.try_to().ok()?;
        mesh.add_surface_from_arrays(*kind, &arrays);
        if mesh.get_surface_count() <= number {
            return None;
        }
        mesh.surface_set_material(number, made(&surface.get(2)?).try_to::<Gd<Material>>().ok().as_ref());
    }
    Some(mesh.upcast())
}

/// A material or a texture that has no file becomes a dictionary.
fn part(value: &Variant, depth: usize) -> Variant {
    let Ok(resource) = value.try_to::<Gd<Resource>>() else { return value.clone() };
    if is_of_the_project(&resource.get_path().to_string()) {
        return value.clone();
    }
    match_class! { resource,
        it @ Texture2D => it.get_image().map(|image| describe_image(&image)).unwrap_or_default(),
        it @ Material => {
            let mut entries = vdict! { "class" => &it.get_class() };
            for name in settings(&it).iter().filter(|_| depth < DEEPEST) {
                entries.set(name, &part(&it.get(&StringName::from(name)), depth + 1));
            }
            entries.to_variant()
        },
        _ => Variant::nil(),
    }
}

fn made(value: &Variant) -> Variant {
    let Ok(entries) = value.try_to::<VarDictionary>() else { return value.clone() };
    let mut material: Gd<Material> = match entries.get_or_nil("class").to_string().as_str() {
        "StandardMaterial3D" => StandardMaterial3D::new_gd().upcast(),
        "ORMMaterial3D" => OrmMaterial3D::new_gd().upcast(),
        "ShaderMaterial" => ShaderMaterial::new_gd().upcast(),
        _ => return texture(&entries).to_variant(),
    };
    // Which settings it has depends on others, such as its shader. Each is made once.
    let mut left = entries.duplicate_shallow();
    for _ in 0..2 {
        for name in settings(&material) {
            left.remove(&name).iter().for_each(|it| material.set(&StringName::from(&name), &made(it)));
        }
    }
    material.to_variant()
}

/// The names of those that a file would hold, but for its script.
fn settings(material: &Gd<Material>) -> Vec<GString> {
    const STORAGE: i64 = 2;
    let all = material.get_property_list();
    let stored = all
        .iter_shared()
        .filter(|it| it.get_or_nil("usage").try_to::<i64>().is_ok_and(|it| it & STORAGE != 0));
    let names = stored.map(|it| it.get_or_nil("name").stringify());
    names.filter(|name| *name != "script" && !name.begins_with("metadata/")).collect()
}

fn describe_image(image: &Gd<Image>) -> Variant {
    let (size, format) = (image.get_size(), image.get_format());
    vdict! { "size" => size, "format" => format, "mipmaps" => image.has_mipmaps(), "bytes" => &image.get_data() }
        .to_variant()
}

fn texture(entries: &VarDictionary) -> Option<Gd<ImageTexture>> {
    let (size, format): (Vector2i, Format) =
        (entries.get("size")?.try_to().ok()?, entries.get("format")?.try_to().ok()?);
    let (has_mipmaps, bytes) = (entries.get("mipmaps")?.try_to().ok()?, entries.get("bytes")?.try_to().ok()?);
    let image =
        Image::create_from_data(size.x, size.y, has_mipmaps, format, &bytes).filter(|it| !it.is_empty())?;
    ImageTexture::create_from_image(&image)
}
