//! A look as Godot's meshes, textures and uniforms.

use gentio_figures::impostor::Reel;
use gentio_figures::{
    Clip, ClipKind, Finish, Look, MOST_CLIPS, Mark, Mesh, OUTFITS, Surface, Vertex, transforms,
};
use gentio_view::ClipTable;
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
/// Of a page of the poses. The shader has the same number.
const PAGE_ROWS: usize = 2048;

/// `materials` has one for each surface.
pub fn mesh(mesh: &Mesh, table: &ClipTable, materials: &[Gd<ShaderMaterial>]) -> Gd<ArrayMesh> {
    let (skeleton, standing) =
        (&table.skeleton, transforms(&table.clips[ClipKind::Idle.among(&table.clips).start].frames[0]));
    let bone = |number: u16| f32::from(number) + if skeleton.is_low(number) { 0.5 } else { 0.0 };
    type Read<'a> = &'a dyn Fn(&Vertex) -> Vec4;
    let customs: [(_, _, Read); 4] = [
        (ArrayType::CUSTOM0, ArrayFormat::CUSTOM0_SHIFT, &|vertex| vertex.bones.map(bone).into()),
        (ArrayType::CUSTOM1, ArrayFormat::CUSTOM1_SHIFT, &|vertex| vertex.weights.into()),
        (ArrayType::CUSTOM2, ArrayFormat::CUSTOM2_SHIFT, &|vertex| vertex.swell.extend(vertex.paint.into())),
        (ArrayType::CUSTOM3, ArrayFormat::CUSTOM3_SHIFT, &|vertex| {
            vertex.color.extend(vertex.is_of_head.into())
        }),
    ];
    let mut made = ArrayMesh::new_gd();
    for (surface, material) in mesh.0.iter().zip(materials).filter(|(surface, _)| !surface.indices.is_empty())
    {
        let (mut arrays, mut format) = (convert::surface_arrays(surface), 0);
        for (kind, shift, read) in customs {
            let floats: PackedFloat32Array =
                surface.vertices.iter().flat_map(|vertex| read(vertex).to_array()).collect();
            arrays.set(kind.to_index(), &floats.to_variant());
            format |= (ArrayCustomFormat::RGBA_FLOAT.ord() as u64) << shift.ord();
        }
        let shares = surface
            .vertices
            .iter()
            .map(|it| skeleton.shares(it, &standing))
            .map(|it| Vector2::new(it.x, it.y));
        arrays.set(ArrayType::TEX_UV2.to_index(), &PackedVector2Array::from_iter(shares).to_variant());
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

fn texture(size: UVec2, format: Format, bytes: &[u8]) -> Variant {
    let image = Image::create_from_data(size.x as i32, size.y as i32, false, format, &bytes.into());
    image.and_then(|image| ImageTexture::create_from_image(&image)).to_variant()
}

/// The texture of the poses, and the first row of each clip as counted through its pages.
fn poses(look: &Look) -> (Variant, Vec<usize>) {
    let (mut firsts, mut end) = (Vec::new(), 0);
    for rows in look.clips.iter().map(|it| it.frames.len()) {
        let first = if end % PAGE_ROWS + rows > PAGE_ROWS { end.next_multiple_of(PAGE_ROWS) } else { end };
        firsts.push(first);
        end = first + rows;
    }
    let page = 3 * look.clips[0].frames[0].len();
    let (width, height) = (page * end.div_ceil(PAGE_ROWS), end.min(PAGE_ROWS));
    let mut texels = vec![[[0; 2]; 4]; width * height];
    for (row, frame) in look.clips.iter().zip(&firsts).flat_map(|(clip, &first)| (first..).zip(&clip.frames))
    {
        let values = frame.iter().flat_map(|bone| [bone.real, bone.dual, bone.scale.extend(0.0)]);
        for (texel, value) in
            texels[row % PAGE_ROWS * width + row / PAGE_ROWS * page..].iter_mut().zip(values)
        {
            *texel = value.to_array().map(|part| half::f16::from_f32(part).to_le_bytes());
        }
    }
    (
        texture(UVec2::new(width as u32, height as u32), Format::RGBAH, texels.as_flattened().as_flattened()),
        firsts,
    )
}

/// Those that all of a look's materials share.
pub fn uniforms(look: &Look) -> Uniforms {
    let (Look { impostor, palette, skeleton, .. }, (poses, firsts)) = (look, poses(look));
    let mut bones = look.clips.iter().flat_map(|clip| &clip.frames).flatten();
    let has_scales = bones.any(|bone| !bone.scale.abs_diff_eq(Vec3::ONE, UNSCALED));
    // An early bake's impostor lacks the clips that are added to it.
    let still = Reel { phases: 1, ..impostor.reels[0] };
    let reels = impostor.reels.iter().chain(std::iter::repeat(&still)).take(look.clips.len());
    let entry = |((clip, first), reel): ((&Clip, usize), &Reel)| {
        let phases = reel.phases as f32 * if clip.is_one_way() { -1.0 } else { 1.0 };
        Vector4::new(first as f32, (clip.frames.len() - 1) as f32, reel.start as f32, phases)
    };
    let card = |it: &Reel| Vector4::new(it.cell.x as f32, it.cell.y as f32, it.density, it.middle);
    let mut clips: PackedVector4Array = look.clips.iter().zip(firsts).zip(reels.clone()).map(entry).collect();
    let mut cards: PackedVector4Array = reels.map(card).collect();
    clips.resize(MOST_CLIPS);
    cards.resize(MOST_CLIPS);
    let mark = |it: Option<Mark>| {
        let Mark { bone, point } = it.unwrap_or_default();
        Vector4::new(
            point.x,
            point.y,
            point.z,
            f32::from(bone) + if skeleton.is_low(bone) { 0.5 } else { 0.0 },
        )
        .to_variant()
    };
    let palette_size = UVec2::new(palette.paints as u32, OUTFITS as u32 + 1);

    vec![
        ("gentio_poses", poses),
        ("gentio_page_width", (3.0 * look.clips[0].frames[0].len() as f32).to_variant()),
        ("gentio_clips", clips.to_variant()),
        ("gentio_has_scales", has_scales.to_variant()),
        ("gentio_is_built_in", look.head.is_some().to_variant()),
        ("gentio_palette", texture(palette_size, Format::RGBA8, palette.colors.as_flattened())),
        ("gentio_head", convert::to_godot(look.head.unwrap_or_default()).to_variant()),
        ("gentio_neck", mark(skeleton.neck.map(|it| it.0))),
        ("gentio_hips", mark(skeleton.hips)),
        ("gentio_cards", cards.to_variant()),
    ]
}

/// With one paint, which changes nothing.
pub fn plain_palette() -> Variant {
    let colors = [vec![[u8::MAX; 4]; OUTFITS], vec![[0; 4]]].concat();
    texture(UVec2::new(1, colors.len() as u32), Format::RGBA8, colors.as_flattened())
}

/// Those of its card, which replace any of the same name.
pub fn impostor_uniforms(Look { impostor, .. }: &Look) -> Uniforms {
    let bytes: Vec<_> = impostor.texels.iter().map(|it| it.to_le_bytes()).collect();
    vec![
        ("gentio_is_impostor", true.to_variant()),
        ("gentio_texture", texture(impostor.size, Format::RGBA8, bytes.as_flattened())),
        ("gentio_shelf", impostor.shelf.to_variant()),
        ("gentio_alpha", Vector2::new(1.0, 0.5).to_variant()),
    ]
}

/// Those of how it takes the light, apart from its maps.
pub fn light_uniforms(finish: &Finish) -> Uniforms {
    let Finish { emission, energy, roughness, metallic, specular, .. } = *finish;
    vec![
        ("gentio_finish", Vector3::new(roughness, metallic, specular).to_variant()),
        ("gentio_emission", Vector4::new(emission.x, emission.y, emission.z, energy).to_variant()),
        ("gentio_multiplies_emission", finish.multiplies_emission.to_variant()),
        ("gentio_is_unshaded", finish.is_unshaded.to_variant()),
    ]
}

pub fn finish_uniforms(finish: &Finish, textures: &Textures) -> Uniforms {
    let numbers = [finish.texture, finish.normal_map, finish.emission_map, finish.finish_map.map(|it| it.0)];
    let [albedo, normals, emission, mapped] = numbers.map(|number| textures.get(number?).flatten());
    let has_maps: i64 =
        (0..).zip([&normals, &emission, &mapped]).map(|(bit, it)| i64::from(it.is_some()) << bit).sum();
    let channels = finish.finish_map.unwrap_or_default().1.map(Vector4::from_array);
    let cutoff = if finish.modes.iter().any(|it| it.blends()) { -1.0 } else { finish.cutoff };
    let own = vec![
        ("gentio_texture", albedo.to_variant()),
        ("gentio_normal_map", normals.to_variant()),
        ("gentio_emission_map", emission.to_variant()),
        ("gentio_finish_map", mapped.to_variant()),
        ("gentio_has_maps", has_maps.to_variant()),
        ("gentio_normal_scale", finish.normal_scale.to_variant()),
        ("gentio_channels", PackedVector4Array::from(channels).to_variant()),
        ("gentio_is_pixelated", finish.is_pixelated.to_variant()),
        ("gentio_repeats", finish.repeats.to_variant()),
        ("gentio_alpha", Vector2::new(finish.alpha, cutoff).to_variant()),
        ("gentio_passes", Vector2::new(finish.is_seen.into(), finish.casts_shadow.into()).to_variant()),
    ];
    [own, light_uniforms(finish)].concat()
}
