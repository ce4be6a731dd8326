//! What the panels of a `CrowdCharacter` offer to choose from.

use gentio_figures::bake::guess;
use gentio_figures::{ClipKind, GESTURES};
use godot::classes::{ResourceLoader, ResourceUid};
use godot::prelude::*;

use crate::character::{CrowdCharacter, animation_names};

#[derive(GodotClass)]
#[class(tool, init, internal, base = RefCounted)]
pub struct GentioCharacters {}

#[godot_api]
impl GentioCharacters {
    /// Of its model: `animations`; `guesses`, which has each standard clip with an animation or ""; and `further` clips.
    #[func]
    fn animations_of(&self, character: Gd<CrowdCharacter>) -> VarDictionary {
        let names = instantiate(&model_path(&character)).map_or(Vec::new(), |model| {
            let names = animation_names(&model);
            model.free();
            names
        });
        let (mut record, mut guesses) = (VarDictionary::new(), VarDictionary::new());
        for kind in ClipKind::ALL {
            guesses.set(kind.name(), guess(&names, kind).map_or("", |it| names[it].as_str()));
        }
        record.set("animations", &names.iter().map(GString::from).collect::<PackedStringArray>());
        record.set("guesses", &guesses);
        record.set("further", &GESTURES.into_iter().map(GString::from).collect::<PackedStringArray>());
        record
    }

    /// Of its bake: `materials` and `meshes`.
    #[func]
    fn names_of(&self, character: Gd<CrowdCharacter>) -> VarDictionary {
        let (contents, mut record) = (character.bind().contents(), VarDictionary::new());
        let pieces = || contents.iter().flat_map(|it| &it.pieces);
        let materials: Vec<_> = pieces().map(|it| &it.material).filter(|it| !it.is_empty()).collect();
        for (key, mut names) in
            [("materials", materials), ("meshes", pieces().flat_map(|it| it.nodes.first()).collect())]
        {
            names.sort_unstable();
            names.dedup();
            record.set(key, &names.into_iter().map(GString::from).collect::<PackedStringArray>());
        }
        record
    }
}

/// The inspector stores a chosen file by its id.
pub fn model_path(character: &Gd<CrowdCharacter>) -> GString {
    let (path, ids) = (character.bind().model_path.clone(), ResourceUid::singleton());
    let id = ids.text_to_id(&path);
    if ids.has_id(id) { ids.get_id_path(id) } else { path }
}

pub fn instantiate(path: &GString) -> Result<Gd<Node3D>, String> {
    let is_there = !path.is_empty() && ResourceLoader::singleton().exists(path);
    let scene = is_there.then(|| try_load::<PackedScene>(path).ok()?.instantiate()).flatten();
    let root = scene
        .ok_or_else(|| format!("model_path is \"{path}\", which is no scene. Choose an imported model"))?;
    root.try_cast().map_err(|root: Gd<Node>| {
        root.free();
        format!("the root of \"{path}\" is no Node3D. Choose a 3D model")
    })
}
