//! The humanoids' materials: one for each surface of each look, under the crowd's shader or the user's.

use glam::UVec2;
use godot::classes::image::Format;
use godot::classes::{BaseMaterial3D, ImageTexture, Material, Shader, ShaderMaterial};
use godot::prelude::*;

use super::assets::{self, Uniforms};
use crate::character::{SourceMaterial, Textures};
use crate::convert;

/// The library holds the shader's text, so that it works wherever the addon lies and whatever an export leaves out.
macro_rules! shader_file {
    ($name:literal) => {
        include_str!(concat!("../../../../../addons/gentio/shaders/", $name))
    };
}

const INCLUDES: [&str; 3] = [
    shader_file!("crowd_vertex.gdshaderinc"),
    shader_file!("crowd_face.gdshaderinc"),
    shader_file!("crowd_fragment.gdshaderinc"),
];
const SHADER: &str = shader_file!("crowd.gdshader");

pub const UNUSABLE_SHADER: &str = "material_override has a shader that does not pose people, so humanoids ignore it. \
    Start it from a copy of addons/gentio/shaders/crowd.gdshader";

struct Entry {
    look: usize,
    material: Gd<ShaderMaterial>,
    uniforms: Uniforms,
    is_two_sided: bool,
}

/// What `material_override` asks of the materials.
#[derive(Default, PartialEq)]
struct Override {
    shader: Option<Gd<Shader>>,
    uniforms: Vec<(String, Variant)>,
    priority: i32,
}

pub struct Materials {
    /// One-sided and two-sided.
    shaders: [Option<Gd<Shader>>; 2],
    entries: Vec<Entry>,
    applied: Override,
    /// The colour of each role.
    tints: Gd<ImageTexture>,
    tint_bytes: Vec<u8>,
}

impl Default for Materials {
    fn default() -> Self {
        let (shaders, entries, applied, tint_bytes) = Default::default();
        Self { shaders, entries, applied, tints: ImageTexture::new_gd(), tint_bytes }
    }
}

impl Materials {
    pub fn make(&mut self, look: usize, mut uniforms: Uniforms, is_two_sided: bool) -> Gd<ShaderMaterial> {
        let material = ShaderMaterial::new_gd();
        uniforms.push(("gentio_tints", self.tints.to_variant()));
        self.entries.push(Entry { look, material: material.clone(), uniforms, is_two_sided });
        self.apply(self.entries.len() - 1);
        material
    }

    pub fn forget(&mut self, look: usize) {
        self.entries.retain(|entry| entry.look != look);
    }

    pub fn set_tints(&mut self, tints: &[[u8; 4]]) {
        if self.tint_bytes != tints.as_flattened()
            && let Some(image) =
                assets::image(UVec2::new(tints.len() as u32, 1), Format::RGBA8, tints.as_flattened())
        {
            self.tints.set_image(&image);
            self.tint_bytes = tints.concat();
        }
    }

    /// Follows `material`, which may have changed since the last frame. Returns whether it can be used.
    pub fn set_override(&mut self, material: Option<&Gd<Material>>) -> bool {
        let wanted = material.map_or(Some(Override::default()), Override::of);
        let is_usable = wanted.is_some();
        let wanted = wanted.unwrap_or_default();
        if wanted != self.applied {
            for (name, _) in std::mem::replace(&mut self.applied, wanted).uniforms {
                self.entries
                    .iter_mut()
                    .for_each(|entry| entry.material.set_shader_parameter(&name, &Variant::nil()));
            }
            (0..self.entries.len()).for_each(|at| self.apply(at));
        }
        is_usable
    }

    fn apply(&mut self, at: usize) {
        let Entry { material, uniforms, is_two_sided, .. } = &mut self.entries[at];
        let own =
            || self.shaders[usize::from(*is_two_sided)].get_or_insert_with(|| shader(*is_two_sided)).clone();
        let shader = self.applied.shader.clone().unwrap_or_else(own);
        if material.get_shader().as_ref() != Some(&shader) {
            material.set_shader(&shader);
        }
        material.set_render_priority(self.applied.priority);
        uniforms.iter().for_each(|(name, value)| material.set_shader_parameter(*name, value));
        self.applied.uniforms.iter().for_each(|(name, value)| material.set_shader_parameter(name, value));
    }
}

impl Override {
    fn of(material: &Gd<Material>) -> Option<Self> {
        let priority = material.get_render_priority();
        if let Ok(own) = material.clone().try_cast::<ShaderMaterial>() {
            let mut uniforms = convert::uniforms(&own);
            uniforms.iter().find(|(name, _)| name == "gentio_poses")?;
            uniforms.retain(|(name, _)| !name.starts_with("gentio_"));
            return Some(Self { shader: own.get_shader(), uniforms, priority });
        }
        // Godot's own materials cannot pose a mesh, so ours takes on their colour and finish.
        material.clone().try_cast::<BaseMaterial3D>().ok()?;
        let SourceMaterial { finish, albedo, .. } =
            SourceMaterial::of(Some(material.clone()), &mut Textures::new());
        let uniforms = [
            ("gentio_albedo", convert::to_godot(convert::rgb(albedo)).to_variant()),
            ("gentio_is_plain", true.to_variant()),
            ("gentio_finish", Vector2::new(finish.roughness, finish.metallic).to_variant()),
            ("gentio_emission", convert::to_godot(finish.emission).to_variant()),
        ];
        let uniforms = uniforms.map(|(name, value)| (name.into(), value));
        Some(Self { shader: None, uniforms: uniforms.into(), priority })
    }
}

fn shader(is_two_sided: bool) -> Gd<Shader> {
    let (head, rest) = SHADER.split_at(SHADER.find("#include").unwrap_or_default());
    let mode = if is_two_sided { "render_mode cull_disabled;" } else { "" };
    let texts = [head, mode].into_iter().chain(INCLUDES).chain([rest]);
    let lines: Vec<_> = texts.flat_map(str::lines).filter(|line| !line.starts_with("#include")).collect();
    let mut shader = Shader::new_gd();
    shader.set_code(&lines.join("\n"));
    shader
}
