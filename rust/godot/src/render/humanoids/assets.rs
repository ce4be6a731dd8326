//! A look as Godot's meshes, textures and uniforms.

use gentio_figures::{Finish, Look, MOST_CLIPS, Mesh, PAINTS, Surface, Vertex};
use glam::{UVec2, Vec2, Vec3, Vec4};
use godot::classes::image::Format;
use godot::classes::mesh::{ArrayCustomFormat, ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Image, ImageTexture, ShaderMaterial};
use godot::obj::{EngineBitfield, EngineEnum, IndexEnum};
use godot::prelude::*;

use crate::character::Textures;
use crate::convert;

pub type Uniforms = Vec<(&'static str, Variant)>;

/// How far a bone's scale may be from 1 and be left out.
const UNSCALED: f32 = 0.003;

/// `materials` has one for each surface.
pub fn mesh(mesh: &Mesh, materials: &[Gd<ShaderMaterial>]) -> Gd<ArrayMesh> {
    type Read = fn(&Vertex) -> Vec4;
    const CUSTOMS: [(ArrayType, ArrayFormat, Read); 4] = [
        (ArrayType::CUSTOM0, ArrayFormat::CUSTOM0_SHIFT, |vertex| vertex.bones.map(f32::from).into()),
        (ArrayType::CUSTOM1, ArrayFormat::CUSTOM1_SHIFT, |vertex| vertex.weights.into()),
        (ArrayType::CUSTOM2, ArrayFormat::CUSTOM2_SHIFT, |vertex| vertex.swell.extend(vertex.paint.into())),
        (ArrayType::CUSTOM3, ArrayFormat::CUSTOM3_SHIFT, |vertex| {
            vertex.color.extend(vertex.is_of_head.into())
        }),
    ];
    let mut made = ArrayMesh::new_gd();
    for (surface, material) in mesh.0.iter().zip(materials).filter(|(surface, _)| !surface.indices.is_empty())
    {
        let (mut arrays, mut format) = (convert::surface_arrays(surface), 0);
        for (kind, shift, read) in CUSTOMS {
            let floats: PackedFloat32Array =
                surface.vertices.iter().flat_map(|vertex| read(vertex).to_array()).collect();
            arrays.set(kind.to_index(), &floats.to_variant());
            format |= (ArrayCustomFormat::RGBA_FLOAT.ord() as u64) << shift.ord();
        }
        made.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &arrays)
            .flags(ArrayFormat::from_ord(format))
            .done();
        let last = made.get_surface_count() - 1;
        made.surface_set_material(last, material);
    }
    made
}

/// The two triangles of an impostor, which the shader places by their UV.
pub fn card() -> Mesh {
    let corner = |uv: Vec2| Vertex { position: uv.extend(0.0), normal: Vec3::Z, uv, ..Vertex::default() };
    let vertices = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(corner).into();
    Mesh(vec![Surface { vertices, indices: vec![0, 1, 2, 0, 2, 3] }])
}

pub fn image(size: UVec2, format: Format, bytes: &[u8]) -> Option<Gd<Image>> {
    Image::create_from_data(size.x as i32, size.y as i32, false, format, &bytes.into())
}

fn texture(image: Option<Gd<Image>>) -> Variant {
    image.and_then(|image| ImageTexture::create_from_image(&image)).to_variant()
}

/// Those that all of a look's materials share.
pub fn uniforms(look: &Look) -> Uniforms {
    let frames = || look.clips.iter().flat_map(|clip| &clip.frames);
    let texels = frames().flatten().flat_map(|bone| [bone.real, bone.dual, bone.scale.extend(0.0)]);
    let bytes: Vec<_> = texels
        .flat_map(|texel| texel.to_array())
        .flat_map(|part| half::f16::from_f32(part).to_le_bytes())
        .collect();
    let size = UVec2::new(3 * look.clips[0].frames[0].len() as u32, frames().count() as u32);
    let has_scales = frames().flatten().any(|bone| !bone.scale.abs_diff_eq(Vec3::ONE, UNSCALED));

    let (mut clips, mut first) = (PackedVector4Array::new(), Vector4::ZERO);
    for clip in &look.clips {
        let (rows, pictures) = (clip.frames.len() as f32, clip.pictures as f32);
        clips.push(first + Vector4::new(0.0, rows - 1.0, 0.0, pictures));
        first += Vector4::new(rows, 0.0, pictures, 0.0);
    }
    clips.resize(MOST_CLIPS);

    let (impostor, outfits) = (&look.impostor, look.palette.len() / PAINTS);
    let palette_size = UVec2::new(PAINTS as u32, outfits as u32);
    let palette =
        (outfits > 0).then(|| image(palette_size, Format::RGBA8, look.palette.as_flattened())).flatten();
    let picture = (impostor.cell.as_vec2() / 2.0 / impostor.density).extend(impostor.middle);
    vec![
        ("gentio_poses", texture(image(size, Format::RGBAH, &bytes))),
        ("gentio_clips", clips.to_variant()),
        ("gentio_has_scales", has_scales.to_variant()),
        ("gentio_has_palette", palette.is_some().to_variant()),
        ("gentio_palette", texture(palette)),
        ("gentio_head", convert::to_godot(look.head).to_variant()),
        ("gentio_atlas", texture(image(impostor.size, Format::RGBA8, &impostor.texels))),
        ("gentio_cell", Vector2i::new(impostor.cell.x as i32, impostor.cell.y as i32).to_variant()),
        ("gentio_picture", convert::to_godot(picture).to_variant()),
    ]
}

pub fn finish_uniforms(finish: &Finish, textures: &Textures) -> Uniforms {
    let [albedo, normals] = [finish.texture, finish.normal_map].map(|number| textures.get(number?).flatten());
    vec![
        ("gentio_texture", albedo.to_variant()),
        ("gentio_has_normal_map", normals.is_some().to_variant()),
        ("gentio_normal_map", normals.to_variant()),
        ("gentio_finish", Vector2::new(finish.roughness, finish.metallic).to_variant()),
        ("gentio_cutoff", finish.cutoff.to_variant()),
        ("gentio_emission", convert::to_godot(finish.emission).to_variant()),
    ]
}
