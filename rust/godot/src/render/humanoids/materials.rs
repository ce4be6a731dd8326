//! The humanoids' materials: one for each surface of each look, under the crowd's shader or the user's.

use std::collections::BTreeMap;

use gentio_figures::Mode;
use godot::classes::{BaseMaterial3D, Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;

use super::assets::{self, Uniforms};
use crate::character::{Omissions, SourceMaterial, Textures};
use crate::convert;

/// The library holds the shader's text, so that it works wherever the addon lies and whatever an export leaves out.
macro_rules! shader_file {
    ($name:literal) => {
        include_str!(concat!("../../../../../addons/gentio/shaders/", $name))
    };
}

const INCLUDES: [&str; 4] = [
    shader_file!("crowd_person.gdshaderinc"),
    shader_file!("crowd_vertex.gdshaderinc"),
    shader_file!("crowd_face.gdshaderinc"),
    shader_file!("crowd_fragment.gdshaderinc"),
];
const SHADER: &str = shader_file!("crowd.gdshader");

pub const UNUSABLE_SHADER: &str = "material_override has a shader that does not pose people, so humanoids ignore it. \
    Start it from a copy of addons/gentio/shaders/crowd.gdshader";

/// The number of a look, and the key of a prop that it carries.
pub type Owner = (usize, Option<u64>);

struct Entry {
    owner: Owner,
    material: Gd<ShaderMaterial>,
    uniforms: Uniforms,
    modes: Vec<Mode>,
    /// Whether it is that of impostors as they are seen.
    has_soft_edges: bool,
}

/// What holds for all of them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Viewing {
    pub is_multisampled: bool,
    /// Metres.
    pub camera_fade: f32,
}

/// What `material_override` asks of the materials.
#[derive(Default, PartialEq)]
struct Override {
    shader: Option<Gd<Shader>>,
    uniforms: Vec<(String, Variant)>,
    priority: i32,
}

#[derive(Default)]
pub struct Materials {
    /// By their modes, and whether they smooth a card's edges.
    shaders: BTreeMap<(Vec<Mode>, bool), Gd<Shader>>,
    entries: Vec<Entry>,
    applied: Override,
    viewing: Viewing,
}

impl Materials {
    /// Of two uniforms of one name, the later counts.
    pub fn make(
        &mut self,
        owner: Owner,
        uniforms: Uniforms,
        modes: &[Mode],
        has_soft_edges: bool,
    ) -> Gd<ShaderMaterial> {
        let material = ShaderMaterial::new_gd();
        self.entries.push(Entry {
            owner,
            material: material.clone(),
            uniforms,
            modes: modes.into(),
            has_soft_edges,
        });
        self.apply(self.entries.len() - 1);
        material
    }

    pub fn retain(&mut self, is_kept: impl Fn(Owner) -> bool) {
        self.entries.retain(|entry| is_kept(entry.owner));
    }

    pub fn set_viewing(&mut self, viewing: Viewing) {
        if std::mem::replace(&mut self.viewing, viewing) != viewing {
            (0..self.entries.len()).for_each(|at| self.apply(at));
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
        let Entry { material, uniforms, modes, has_soft_edges, .. } = &mut self.entries[at];
        let is_smooth = *has_soft_edges && self.viewing.is_multisampled;
        let own = || {
            self.shaders.entry((modes.clone(), is_smooth)).or_insert_with(|| shader(modes, is_smooth)).clone()
        };
        let shader = self.applied.shader.clone().unwrap_or_else(own);
        if material.get_shader().as_ref() != Some(&shader) {
            material.set_shader(&shader);
        }
        material.set_render_priority(self.applied.priority);
        material.set_shader_parameter("gentio_camera_fade", &self.viewing.camera_fade.to_variant());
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
            SourceMaterial::of(Some(material.clone()), "", &mut Textures::new(), &mut Omissions::default());
        let plain = [
            ("gentio_albedo", convert::to_godot(convert::rgb(albedo)).to_variant()),
            ("gentio_is_plain", true.to_variant()),
            ("gentio_has_maps", 0.to_variant()),
        ];
        let uniforms = plain
            .into_iter()
            .chain(assets::light_uniforms(&finish))
            .map(|(name, value)| (name.into(), value));
        Some(Self { shader: None, uniforms: uniforms.collect(), priority })
    }
}

fn render_mode(mode: Mode) -> &'static str {
    match mode {
        Mode::TwoSided => "cull_disabled",
        Mode::Mix => "depth_prepass_alpha",
        Mode::Add => "blend_add",
        Mode::Subtract => "blend_sub",
        Mode::Multiply => "blend_mul",
        Mode::Burley => "diffuse_burley",
        Mode::Wrap => "diffuse_lambert_wrap",
        Mode::Toon => "diffuse_toon",
        Mode::ToonSpecular => "specular_toon",
        Mode::NoSpecular => "specular_disabled",
        Mode::NoShadows => "shadows_disabled",
        Mode::NoAmbient => "ambient_light_disabled",
        Mode::NoFog => "fog_disabled",
    }
}

fn shader(modes: &[Mode], is_smooth: bool) -> Gd<Shader> {
    let mut names: Vec<_> = modes.iter().copied().map(render_mode).collect();
    // A shader takes one way to blend and one to scatter light, whatever a damaged bake says.
    names.sort_unstable();
    names.dedup_by(|a, b| a.split('_').next() == b.split('_').next());
    if is_smooth {
        names.extend(["depth_prepass_alpha", "depth_draw_always"]);
        // Compatibility has no alpha to coverage, and blends.
        names
            .extend(RenderingServer::singleton().get_rendering_device().map(|_| "alpha_to_coverage_and_one"));
    }
    let mode = if names.is_empty() { String::new() } else { format!("render_mode {};", names.join(", ")) };
    let blends = if is_smooth || modes.iter().any(|it| it.blends()) { "#define GENTIO_BLENDS" } else { "" };
    let (head, rest) = SHADER.split_at(SHADER.find("#include").unwrap_or_default());
    let texts = [head, &mode, blends].into_iter().chain(INCLUDES).chain([rest]);
    let lines: Vec<_> = texts.flat_map(str::lines).filter(|line| !line.starts_with("#include")).collect();
    let mut shader = Shader::new_gd();
    shader.set_code(&lines.join("\n"));
    shader
}
