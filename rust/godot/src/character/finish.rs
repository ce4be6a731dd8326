//! What a crowd keeps of a material.

use gentio_figures::impostor::Picture;
use gentio_figures::{Finish, Mode};
use glam::{UVec2, Vec2, Vec3};
use godot::classes::base_material_3d::{
    BlendMode, CullMode, DiffuseMode, EmissionOperator, Feature, Flags, ShadingMode, SpecularMode,
    TextureChannel, TextureFilter, TextureParam, Transparency,
};
use godot::classes::image::{Format, Interpolation};
use godot::classes::{BaseMaterial3D, Image, Material, ShaderMaterial, Texture2D};
use godot::prelude::*;

use super::Textures;
use super::omissions::Omissions;
use crate::convert;

/// Texels along a texture's side that an impostor has use for.
const LARGEST_PICTURE: i32 = 256;
/// The uniforms of a shader that are taken for its colour or its texture have one of these in their name.
const ALBEDO_WORDS: [&str; 4] = ["albedo", "diffuse", "base_color", "main_tex"];
/// The properties of Godot's own materials that have no effect on a crowd.
const LEFT_OUT: &str = "rim_enabled clearcoat_enabled anisotropy_enabled heightmap_enabled subsurf_scatter_enabled \
    backlight_enabled refraction_enabled detail_enabled bent_normal_enabled uv1_triplanar emission_on_uv2 ao_on_uv2 \
    billboard_mode no_depth_test fixed_size use_point_size proximity_fade_enabled distance_fade_mode shadow_to_opacity \
    stencil_mode use_z_clip_scale use_fov_override albedo_texture_msdf";

pub struct SourceMaterial {
    pub finish: Finish,
    pub albedo: Color,
    /// How far it moves a surface out, and whether it shows the back of it.
    pub growth: f32,
    pub is_inside_out: bool,
    /// Whether vertex colours count and, if so, whether they are in sRGB.
    vertex_colors: Option<bool>,
    /// Scale and offset.
    uv: [Vector3; 2],
}

/// The place of `texture` among `textures`, to which it is added if need be.
fn number(textures: &mut Textures, texture: Option<Gd<Texture2D>>) -> Option<usize> {
    texture.as_ref()?;
    textures.iter_shared().position(|known| known == texture).or_else(|| {
        textures.push(texture.as_ref());
        Some(textures.len() - 1)
    })
}

impl SourceMaterial {
    /// Adds the textures that it finds to `textures`. `owner` names it among the omissions.
    pub fn of(
        material: Option<Gd<Material>>,
        owner: &str,
        textures: &mut Textures,
        omissions: &mut Omissions,
    ) -> Self {
        let plain = Self {
            finish: Finish::PLAIN,
            albedo: Color::WHITE,
            growth: 0.0,
            is_inside_out: false,
            vertex_colors: None,
            uv: [Vector3::ONE, Vector3::ZERO],
        };
        match material.map(|material| material.try_cast::<BaseMaterial3D>()) {
            Some(Ok(base)) => {
                let left_out = LEFT_OUT.split_whitespace().filter(|&name| base.get(name).booleanize());
                left_out.for_each(|name| omissions.note(format_args!("a material's {name}"), owner));
                let has_colors = base.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR);
                Self {
                    finish: finish_of(&base, textures, &mut || {
                        omissions.note("all but one map of roughness, metallic and occlusion", owner)
                    }),
                    albedo: base.get_albedo(),
                    growth: if base.is_grow_enabled() { base.get_grow() } else { 0.0 },
                    is_inside_out: base.get_cull_mode() == CullMode::FRONT,
                    vertex_colors: has_colors.then(|| base.get_flag(Flags::SRGB_VERTEX_COLOR)),
                    uv: [base.get_uv1_scale(), base.get_uv1_offset()],
                }
            }
            Some(Err(other)) => {
                omissions.note("a shader, but for its albedo", owner);
                let uniforms =
                    other.try_cast::<ShaderMaterial>().map_or(Vec::new(), |own| convert::uniforms(&own));
                let is_albedo =
                    |name: &str| ALBEDO_WORDS.iter().any(|word| name.to_lowercase().contains(word));
                let values = || uniforms.iter().filter(|(name, _)| is_albedo(name)).map(|(_, value)| value);
                let texture = number(textures, values().find_map(|value| value.try_to().ok()));
                let albedo = values().find_map(|value| value.try_to().ok()).unwrap_or(Color::WHITE);
                Self { finish: Finish { texture, ..Finish::PLAIN }, albedo, ..plain }
            }
            None => plain,
        }
    }

    /// In sRGB, without the albedo.
    pub fn color(&self, of_vertex: Option<Color>) -> Vec3 {
        let own = match self.vertex_colors.zip(of_vertex) {
            Some((true, color)) => color,
            Some((false, color)) => color.linear_to_srgb(),
            None => Color::WHITE,
        };
        convert::rgb(own)
    }

    pub fn uv(&self, of_vertex: Vec2) -> Vec2 {
        let [scale, offset] = self.uv.map(|part| Vec2::new(part.x, part.y));
        of_vertex * scale + offset
    }
}

/// `drops_map` is told of each that has no room in the one texture for roughness, metallic and occlusion.
fn finish_of(base: &BaseMaterial3D, textures: &mut Textures, drops_map: &mut dyn FnMut()) -> Finish {
    use TextureChannel as Channel;
    let map =
        |kind: TextureParam, feature: Feature| base.get_texture(kind).filter(|_| base.get_feature(feature));
    let orm = base.get_texture(TextureParam::ORM).filter(|_| base.is_class("ORMMaterial3D"));
    let maps = match &orm {
        Some(_) => [Channel::RED, Channel::GREEN, Channel::BLUE].map(|channel| (orm.clone(), channel)),
        None => [
            (base.get_texture(TextureParam::AMBIENT_OCCLUSION), base.get_ao_texture_channel()),
            (base.get_texture(TextureParam::ROUGHNESS), base.get_roughness_texture_channel()),
            (base.get_texture(TextureParam::METALLIC), base.get_metallic_texture_channel()),
        ],
    };
    let counts = [base.get_feature(Feature::AMBIENT_OCCLUSION), true, true];
    let kept = [1, 2, 0].into_iter().find_map(|at| maps[at].0.clone().filter(|_| counts[at]));
    let is_dropped = [0, 1, 2].map(|at| counts[at] && maps[at].0.is_some() && maps[at].0 != kept);
    let channels = [0, 1, 2].map(|at| match maps[at].1 {
        _ if !counts[at] || maps[at].0 != kept => [0.0; 4],
        Channel::GRAYSCALE => [1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0],
        channel => [0, 1, 2, 3].map(|it| f32::from(it == channel.ord())),
    });
    is_dropped.contains(&true).then(drops_map);
    let glows = base.get_feature(Feature::EMISSION) && base.get_shading_mode() != ShadingMode::UNSHADED;
    let is_opaque = base.get_transparency() == Transparency::DISABLED;
    let is_cut = base.get_transparency() == Transparency::ALPHA_SCISSOR;
    let nearest = [
        TextureFilter::NEAREST,
        TextureFilter::NEAREST_WITH_MIPMAPS,
        TextureFilter::NEAREST_WITH_MIPMAPS_ANISOTROPIC,
    ];
    Finish {
        texture: number(textures, base.get_texture(TextureParam::ALBEDO)),
        normal_map: number(textures, map(TextureParam::NORMAL, Feature::NORMAL_MAPPING)),
        normal_scale: base.get_normal_scale(),
        roughness: if orm.is_some() { 1.0 } else { base.get_roughness() },
        // A factor that is meant for a map would be wrong without it.
        metallic: if orm.is_some() { 1.0 } else { base.get_metallic() * f32::from(!is_dropped[2]) },
        specular: base.get_specular(),
        finish_map: number(textures, kept).map(|it| (it, channels)),
        emission: convert::rgb(base.get_emission()),
        emission_map: number(textures, map(TextureParam::EMISSION, Feature::EMISSION)),
        multiplies_emission: base.get_emission_operator() == EmissionOperator::MULTIPLY,
        energy: if glows { base.get_emission_energy_multiplier() } else { 0.0 },
        is_unshaded: base.get_shading_mode() == ShadingMode::UNSHADED,
        alpha: if is_opaque { 1.0 } else { base.get_albedo().a },
        cutoff: if is_cut { base.get_alpha_scissor_threshold() } else { 0.0 },
        is_pixelated: nearest.contains(&base.get_texture_filter()),
        repeats: base.get_flag(Flags::USE_TEXTURE_REPEAT),
        modes: modes_of(base, !is_opaque && !is_cut),
        ..Finish::PLAIN
    }
}

fn modes_of(base: &BaseMaterial3D, is_clear: bool) -> Vec<Mode> {
    let (blend, diffuse, specular) =
        (base.get_blend_mode(), base.get_diffuse_mode(), base.get_specular_mode());
    let modes = [
        (Mode::TwoSided, base.get_cull_mode() == CullMode::DISABLED),
        (Mode::Mix, is_clear && [BlendMode::MIX, BlendMode::PREMULT_ALPHA].contains(&blend)),
        (Mode::Add, blend == BlendMode::ADD),
        (Mode::Subtract, blend == BlendMode::SUB),
        (Mode::Multiply, blend == BlendMode::MUL),
        (Mode::Burley, diffuse == DiffuseMode::BURLEY),
        (Mode::Wrap, diffuse == DiffuseMode::LAMBERT_WRAP),
        (Mode::Toon, diffuse == DiffuseMode::TOON),
        (Mode::ToonSpecular, specular == SpecularMode::TOON),
        (Mode::NoSpecular, specular == SpecularMode::DISABLED),
        (Mode::NoShadows, base.get_flag(Flags::DONT_RECEIVE_SHADOWS)),
        (Mode::NoAmbient, base.get_flag(Flags::DISABLE_AMBIENT_LIGHT)),
        (Mode::NoFog, base.get_flag(Flags::DISABLE_FOG)),
    ];
    modes.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}

pub fn picture(texture: &Gd<Texture2D>) -> Option<Picture> {
    let mut image = Image::new_gd();
    image.copy_from(&texture.get_image().filter(|image| !image.is_empty())?);
    if image.is_compressed() && image.decompress() != godot::global::Error::OK {
        return None;
    }
    image.clear_mipmaps();
    image.convert(Format::RGBA8);
    let [width, height] = [image.get_width(), image.get_height()].map(|side| side.min(LARGEST_PICTURE));
    image.resize_ex(width, height).interpolation(Interpolation::NEAREST).done();
    Some(Picture { size: UVec2::new(width as u32, height as u32), bytes: image.get_data().to_vec() })
}
