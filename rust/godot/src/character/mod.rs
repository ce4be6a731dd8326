//! `CrowdCharacter`: a user's model, baked so that a crowd can wear it.

mod baking;
mod finish;
mod reduce;
mod rig;
mod skin;
mod tracks;

use std::sync::OnceLock;

use gentio_figures::store::{self, Unreadable};
use gentio_figures::{ClipKind, Look};
use gentio_view::ClipTable;
use godot::classes::Texture2D;
use godot::prelude::*;

pub use self::baking::{Baked, Baking};
pub use self::finish::SourceMaterial;
use crate::convert::{self, Options};
use crate::report;

pub type Textures = Array<Option<Gd<Texture2D>>>;

/// A model and its animations, baked so that thousands can be drawn.
///
/// Add one to [member AgentRole.characters], choose its [member model_path] and press Bake in the inspector, or
/// call [method bake]. It is scaled to each person's height.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct CrowdCharacter {
    /// The scene that the Bake button reads. A game does not need it.
    #[export(file = "*.tscn,*.scn,*.glb,*.gltf,*.fbx,*.blend,*.dae")]
    pub model_path: GString,

    /// What the Bake button passes to [method bake].
    #[export]
    pub clips: VarDictionary,

    // What the bake made, and the textures that it found.
    #[export(storage)]
    #[var(rename = _baked_data, get = _get_baked_data, set = _set_baked_data)]
    baked_data: PackedByteArray,

    #[export(storage)]
    #[var(rename = _baked_textures, get = _get_baked_textures, set = _set_baked_textures)]
    baked_textures: Textures,

    /// Grows whenever the baked data changes.
    revision: u64,
    /// Read from the baked data when it is first asked for.
    clip_table: OnceLock<Option<ClipTable>>,
    base: Base<Resource>,
}

#[godot_api]
impl CrowdCharacter {
    /// Bakes `model`, a [Node3D] that need not be in the tree and is left as it is. Returns null, after an error that
    /// says why, if it cannot.
    ///
    /// `clips` maps `idle`, `walk`, `run`, `turn`, `talk`, `sit`, `wave` and `cheer` to the model's animations,
    /// as in `{walk = "Walk_Loop"}`. Those left out are guessed by name, then borrowed from the nearest clip.
    /// Any other key adds a clip for [method CrowdManager.play_clip].
    #[func]
    fn bake(model: Variant, #[opt(default = &Options::none())] clips: Options) -> Option<Gd<Self>> {
        let null = "the model is null. Pass a Node3D, such as an instance of its scene";
        let model =
            convert::node_in::<Node3D>("the model", &model).and_then(|model| model.ok_or(null.into()));
        let model = model.map_err(|problem| godot_error!("CrowdCharacter.bake: {problem}.")).ok()?;
        let failed = |problem| report::error(&model, format_args!("CrowdCharacter.bake: {problem}"));
        let baked = Baking::begin(&model, &clips.0).and_then(Baking::complete).map_err(failed).ok()?;
        let mut character = Self::new_gd();
        let mut own = character.bind_mut();
        (own.model_path, own.clips) = (model.get_scene_file_path(), clips.0.duplicate_shallow());
        own.accept(baked);
        drop(own);
        Some(character)
    }

    #[func]
    fn _get_baked_textures(&self) -> Textures {
        self.baked_textures.clone()
    }

    #[func]
    fn _set_baked_textures(&mut self, textures: Textures) {
        self.baked_textures = textures;
    }

    #[func]
    fn _get_baked_data(&self) -> PackedByteArray {
        self.baked_data.clone()
    }

    #[func]
    fn _set_baked_data(&mut self, data: PackedByteArray) {
        self.baked_data = data;
        self.revision += 1;
        self.clip_table.take();
    }
}

impl CrowdCharacter {
    pub fn accept(&mut self, baked: Baked) {
        self._set_baked_data(baked.bytes.into());
        self.baked_textures = baked.textures;
    }

    /// Words what is wrong with the one at `index` of a role's characters.
    pub fn problem(index: usize, cause: Unreadable) -> String {
        format!("characters[{index}] is left out, since {cause}")
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_baked(&self) -> bool {
        !self.baked_data.is_empty()
    }

    pub fn look(&self) -> Result<(Look, Textures), Unreadable> {
        Ok((store::read(self.baked_data.as_slice())?, self.baked_textures.clone()))
    }

    /// `None` if it is not baked, or cannot be read.
    pub fn clip_table(&self) -> Option<&ClipTable> {
        self.clip_table.get_or_init(|| self.look().ok().map(|(look, _)| ClipTable::of(&look))).as_ref()
    }

    pub fn clip_names(&self) -> Vec<String> {
        self.clip_table().into_iter().flat_map(ClipTable::names).map(String::from).collect()
    }

    /// What it holds, in a few lines.
    pub fn summary(&self) -> Result<String, Unreadable> {
        let (look, _) = self.look()?;
        let [full, middle, coarse] = look.meshes.each_ref().map(|mesh| mesh.triangles());
        let names: Vec<_> = look.clips.iter().map(|clip| clip.name.as_str()).collect();
        Ok(format!(
            "{full}, {middle} and {coarse} triangles. A stride of {:.2} heights.\nClips: {}.",
            look.clip(ClipKind::Walk).stride,
            names.join(", ")
        ))
    }
}
