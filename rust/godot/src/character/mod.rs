//! `CrowdCharacter`: a user's model, baked so that a crowd can wear it.

mod baking;
mod finish;
mod making;
mod omissions;
mod reduce;
mod retarget;
mod rig;
mod settings;
mod skin;
mod surfaces;
mod tracks;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock};

use gentio_figures::store::{self, Unreadable};
use gentio_figures::{Character, MESH_TIERS, Piece, Variety};
use gentio_view::ClipTable;
use godot::classes::Texture2D;
use godot::prelude::*;

pub use self::baking::{Baked, Baking, animation_names};
pub use self::finish::SourceMaterial;
pub use self::making::Making;
pub use self::omissions::Omissions;
pub use self::surfaces::passes;
use crate::convert::{self, Options};
use crate::report;

pub type Textures = Array<Option<Gd<Texture2D>>>;

/// What a bake holds besides its meshes and pictures.
pub struct Contents {
    pub table: ClipTable,
    pub pieces: Vec<Piece>,
    pub omissions: Vec<String>,
    /// Of each tier, in the pieces that are shown.
    pub triangles: [usize; MESH_TIERS],
}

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

    /// The name of a material or a mesh, to the colours that it may take: `{Shirt = [Color.RED, Color.BLUE]}`. Each
    /// person has one of them. Names with commas between share a colour. Of a texture, the commonest colour is replaced and its shading kept. It needs no new bake.
    #[export]
    pub palettes: VarDictionary,

    /// Groups of meshes by name, of which each person wears one or none: `[["Hat", "Helmet"], ["Cape"]]`. They may be
    /// hidden in the model. It needs no new bake.
    #[export]
    pub optional_parts: VarArray,

    /// The same for groups of which everyone wears exactly one, such as heads.
    #[export]
    pub required_parts: VarArray,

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
    contents: OnceLock<Result<Arc<Contents>, Unreadable>>,
    base: Base<Resource>,
}

#[godot_api]
impl CrowdCharacter {
    /// Bakes `model`, a [Node3D] that need not be in the tree and is left as it is. Returns null, after an error that
    /// says why, if it cannot.
    ///
    /// `clips` maps `idle`, `walk`, `run`, `turn`, `talk`, `sit`, `wave` and `cheer` to the model's animations,
    /// as in `{walk = "Walk_Loop"}`. Those left out are guessed by name, then borrowed from the nearest clip.
    /// `attack`, `hit`, `die` and `get_up` are guessed too, or else made of the idle.
    /// Any other key adds a clip for [method CrowdManager.play_clip] and [method CrowdManager.set_gait]. With an array
    /// of animations, each person keeps to one of them. A warning lists what the bake leaves out.
    #[func]
    fn bake(model: Variant, #[opt(default = &Options::none())] clips: Options) -> Option<Gd<Self>> {
        let null = "the model is null. Pass a Node3D, such as an instance of its scene";
        let model =
            convert::node_in::<Node3D>("the model", &model).and_then(|model| model.ok_or(null.into()));
        let model = model.map_err(|problem| godot_error!("CrowdCharacter.bake: {problem}.")).ok()?;
        let failed = |problem| report::error(&model, format_args!("CrowdCharacter.bake: {problem}"));
        let baked = Baking::begin(&model, &clips.0).and_then(Baking::complete).map_err(failed).ok()?;
        if !baked.omissions.is_empty() {
            report::warning(
                &model,
                format_args!("CrowdCharacter.bake leaves out {}", baked.omissions.join("; ")),
            );
        }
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
        self.contents.take();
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

    /// It changes with the bake, the palettes and the parts.
    pub fn revision(&self) -> u64 {
        let hashes =
            [self.palettes.hash_u32(), self.optional_parts.hash_u32(), self.required_parts.hash_u32()];
        BuildHasherDefault::<DefaultHasher>::default().hash_one((self.revision, hashes))
    }

    pub fn is_baked(&self) -> bool {
        !self.baked_data.is_empty()
    }

    pub fn make_look(&self) -> Making {
        Making::begin(self.baked_data.to_vec(), self.baked_textures.clone(), self.asked_variety())
    }

    pub fn contents(&self) -> Result<Arc<Contents>, Unreadable> {
        let read = || {
            let Character { meshes, pieces, clips, skeleton, omissions, .. } =
                store::read(self.baked_data.as_slice())?.with_falls();
            let triangles = meshes.map(|mesh| {
                mesh.0.iter().zip(&pieces).filter(|it| it.1.is_shown).map(|it| it.0.indices.len() / 3).sum()
            });
            Ok(Arc::new(Contents { table: ClipTable::new(clips, skeleton), pieces, omissions, triangles }))
        };
        self.contents.get_or_init(read).clone()
    }

    /// As far as its bake can show it.
    pub fn variety(&self, contents: &Contents) -> Variety {
        let (mut variety, _) = self.asked_variety();
        variety.keep_to(&contents.pieces);
        variety
    }

    fn asked_variety(&self) -> (Variety, Vec<String>) {
        settings::variety(&self.palettes, [&self.optional_parts, &self.required_parts])
    }
}
