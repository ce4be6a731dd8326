//! What a crowd keeps of a material.

use gentio_figures::Finish;
use gentio_figures::impostor::Picture;
use glam::{UVec2, Vec2, Vec3};
use godot::classes::base_material_3d::{CullMode, Feature, Flags, TextureParam, Transparency};
use godot::classes::image::{Format, Interpolation};
use godot::classes::{BaseMaterial3D, Image, Material, ShaderMaterial, Texture2D};
use godot::prelude::*;

use super::Textures;
use crate::convert;

/// The alpha under which a blended material is cut away, since a crowd is drawn opaque.
const BLEND_CUTOFF: f32 = 0.4;
/// Texels along a texture's side that an impostor has use for.
const LARGEST_PICTURE: i32 = 512;
/// The uniforms of a shader that are taken for its colour or its texture have one of these in their name.
const ALBEDO_WORDS: [&str; 4] = ["albedo", "diffuse", "base_color", "main_tex"];

pub struct SourceMaterial {
    pub finish: Finish,
    pub albedo: Color,
    /// Whether vertex colours count and, if so, whether they are in sRGB.
    vertex_colors: Option<bool>,
    /// Scale and offset.
    uv: [Vector3; 2],
}

impl SourceMaterial {
    /// Adds the textures that it finds to `textures`.
    pub fn of(material: Option<Gd<Material>>, textures: &mut Textures) -> Self {
        let mut number = |texture: Option<Gd<Texture2D>>| {
            texture.as_ref()?;
            textures.iter_shared().position(|known| known == texture).or_else(|| {
                textures.push(texture.as_ref());
                Some(textures.len() - 1)
            })
        };
        let mut source = Self {
            finish: Finish::PLAIN,
            albedo: Color::WHITE,
            vertex_colors: None,
            uv: [Vector3::ONE, Vector3::ZERO],
        };
        match material.map(|material| material.try_cast::<BaseMaterial3D>()) {
            Some(Ok(base)) => {
                // A factor that is meant for a map would be wrong without it.
                let unmapped = |map: TextureParam| base.get_texture(map).is_none();
                let glows = base.get_feature(Feature::EMISSION) && unmapped(TextureParam::EMISSION);
                let has_normals = base.get_feature(Feature::NORMAL_MAPPING);
                source.finish = Finish {
                    texture: number(base.get_texture(TextureParam::ALBEDO)),
                    normal_map: number(base.get_texture(TextureParam::NORMAL).filter(|_| has_normals)),
                    roughness: base.get_roughness()
                        * if unmapped(TextureParam::ROUGHNESS) { 1.0 } else { source.finish.roughness },
                    metallic: if unmapped(TextureParam::METALLIC) { base.get_metallic() } else { 0.0 },
                    emission: convert::rgb(base.get_emission())
                        * if glows { base.get_emission_energy_multiplier() } else { 0.0 },
                    cutoff: match base.get_transparency() {
                        Transparency::DISABLED => 0.0,
                        Transparency::ALPHA_SCISSOR => base.get_alpha_scissor_threshold(),
                        _ => BLEND_CUTOFF,
                    },
                    is_two_sided: base.get_cull_mode() == CullMode::DISABLED,
                };
                source.albedo = base.get_albedo();
                source.vertex_colors = base
                    .get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR)
                    .then(|| base.get_flag(Flags::SRGB_VERTEX_COLOR));
                source.uv = [base.get_uv1_scale(), base.get_uv1_offset()];
            }
            Some(Err(other)) => {
                let uniforms =
                    other.try_cast::<ShaderMaterial>().map_or(Vec::new(), |own| convert::uniforms(&own));
                let is_albedo =
                    |name: &str| ALBEDO_WORDS.iter().any(|word| name.to_lowercase().contains(word));
                let values = || uniforms.iter().filter(|(name, _)| is_albedo(name)).map(|(_, value)| value);
                source.finish.texture = number(values().find_map(|value| value.try_to().ok()));
                source.albedo = values().find_map(|value| value.try_to().ok()).unwrap_or(Color::WHITE);
            }
            None => {}
        }
        source
    }

    /// In sRGB.
    pub fn color(&self, of_vertex: Option<Color>) -> Vec3 {
        let own = match self.vertex_colors.zip(of_vertex) {
            Some((true, color)) => color,
            Some((false, color)) => color.linear_to_srgb(),
            None => Color::WHITE,
        };
        convert::rgb(self.albedo * own)
    }

    pub fn uv(&self, of_vertex: Vec2) -> Vec2 {
        let [scale, offset] = self.uv.map(|part| Vec2::new(part.x, part.y));
        of_vertex * scale + offset
    }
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
    image.resize_ex(width, height).interpolation(Interpolation::BILINEAR).done();
    Some(Picture { size: UVec2::new(width as u32, height as u32), bytes: image.get_data().to_vec() })
}
