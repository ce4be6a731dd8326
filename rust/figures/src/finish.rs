//! How a surface takes the light.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Textures are numbers in a list that the engine keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finish {
    pub texture: Option<usize>,
    pub normal_map: Option<usize>,
    pub normal_scale: f32,
    pub roughness: f32,
    pub metallic: f32,
    pub specular: f32,
    /// A texture, and the weights of its channels for occlusion, roughness and metallic. All 0 where it has no say.
    pub finish_map: Option<(usize, [[f32; 4]; 3])>,
    /// In sRGB. The map is added to it, or multiplies it.
    pub emission: Vec3,
    pub emission_map: Option<usize>,
    pub multiplies_emission: bool,
    pub energy: f32,
    pub is_unshaded: bool,
    /// A factor on the texture's, and the product under which nothing is drawn.
    pub alpha: f32,
    pub cutoff: f32,
    pub is_pixelated: bool,
    pub repeats: bool,
    pub is_seen: bool,
    pub casts_shadow: bool,
    pub modes: Vec<Mode>,
}

/// What takes a shader of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mode {
    TwoSided,
    /// These four blend it with what is behind.
    Mix,
    Add,
    Subtract,
    Multiply,
    Burley,
    Wrap,
    Toon,
    ToonSpecular,
    NoSpecular,
    NoShadows,
    NoAmbient,
    NoFog,
}

impl Mode {
    pub fn blends(self) -> bool {
        (Self::Mix..=Self::Multiply).contains(&self)
    }
}

impl Finish {
    pub const PLAIN: Self = Self {
        texture: None,
        normal_map: None,
        normal_scale: 1.0,
        roughness: 0.85,
        metallic: 0.0,
        specular: 0.25,
        finish_map: None,
        emission: Vec3::ZERO,
        emission_map: None,
        multiplies_emission: false,
        energy: 1.0,
        is_unshaded: false,
        alpha: 1.0,
        cutoff: 0.0,
        is_pixelated: false,
        repeats: true,
        is_seen: true,
        casts_shadow: true,
        modes: Vec::new(),
    };

    /// The alpha from which it hides what is behind it, where nothing can be blended.
    pub fn solid_from(&self) -> f32 {
        match self.modes.iter().find(|it| it.blends()) {
            _ if !self.is_seen => f32::INFINITY,
            None => self.cutoff,
            Some(Mode::Mix) => 0.5,
            Some(_) => f32::INFINITY,
        }
    }
}
