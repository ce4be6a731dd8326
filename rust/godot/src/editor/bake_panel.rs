//! The Bake button in a `CrowdCharacter`'s inspector, with its progress and its outcome.

use gentio_figures::store::Unreadable;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    Button, EditorInspectorPlugin, EditorInterface, IEditorInspectorPlugin, IVBoxContainer, Label,
    ProgressBar, ResourceLoader, ResourceSaver, VBoxContainer,
};
use godot::global::Error;
use godot::prelude::*;

use super::character_preview::GentioCharacterPreview;
use super::characters::{instantiate, model_path};
use crate::character::{Baked, Baking, CrowdCharacter};
use crate::report;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
pub struct GentioCharacterInspector {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for GentioCharacterInspector {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|object| object.try_cast::<CrowdCharacter>().is_ok())
    }

    fn parse_begin(&mut self, object: Option<Gd<Object>>) {
        if let Some(character) = object.and_then(|object| object.try_cast().ok()) {
            self.base_mut().add_custom_control(&GentioBakePanel::create(character));
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = VBoxContainer)]
struct GentioBakePanel {
    character: Option<Gd<CrowdCharacter>>,
    controls: Option<(Gd<Button>, Gd<ProgressBar>, Gd<Label>)>,
    baking: Option<Baking>,
    base: Base<VBoxContainer>,
}

#[godot_api]
impl IVBoxContainer for GentioBakePanel {
    /// One step in each frame, so that the bar moves.
    fn process(&mut self, _delta: f64) {
        match self.baking.take().map(Baking::advance) {
            None => {}
            Some(Ok(Err(rest))) => self.go_on(Ok(rest)),
            Some(Ok(Ok(baked))) => {
                // Saving may rebuild the inspector, and this panel with it.
                let character = self.character.clone();
                self.run_deferred_gd(move |mut this: Gd<Self>| {
                    let outcome = character.map(|character| save(character, baked));
                    if let Some(outcome) = outcome.filter(|_| this.is_instance_valid()) {
                        this.bind_mut().end(outcome);
                    }
                });
            }
            Some(Err(problem)) => self.go_on(Err(problem)),
        }
    }
}

#[godot_api]
impl GentioBakePanel {
    #[func]
    fn begin(&mut self) {
        let Some(character) = &self.character else { return };
        let (path, clips) = (model_path(character), character.bind().clips.clone());
        let baking = instantiate(&path).and_then(|model| {
            let baking = Baking::begin(&model, &clips);
            model.free();
            baking.map_err(|problem| format!("\"{path}\" cannot be baked: {problem}"))
        });
        self.go_on(baking);
    }
}

impl GentioBakePanel {
    fn create(character: Gd<CrowdCharacter>) -> Gd<Self> {
        let mut panel = Self::new_alloc();
        let (mut button, bar, mut label) =
            (Button::new_alloc(), ProgressBar::new_alloc(), Label::new_alloc());
        button.set_text("Bake");
        button.connect("pressed", &panel.callable("begin"));
        label.set_autowrap_mode(AutowrapMode::WORD_SMART);
        panel.add_child(&button);
        panel.add_child(&bar);
        panel.add_child(&label);
        panel.add_child(&GentioCharacterPreview::create(character.clone()));
        let summary = summary(&character).unwrap_or_else(report::sentence);
        let mut own = panel.bind_mut();
        (own.character, own.controls) = (Some(character), Some((button, bar, label)));
        own.show(None, &summary);
        drop(own);
        panel
    }

    fn go_on(&mut self, baking: Result<Baking, String>) {
        match baking {
            Ok(baking) => {
                let (part, step) = baking.progress();
                self.show(Some(part), step);
                self.baking = Some(baking);
            }
            Err(problem) => self.end(Err(problem)),
        }
    }

    fn end(&mut self, outcome: Result<String, String>) {
        if let Err(problem) = &outcome {
            godot_error!("CrowdCharacter: {}", report::sentence(problem));
        }
        self.show(None, &outcome.unwrap_or_else(report::sentence));
    }

    fn show(&mut self, progress: Option<f64>, text: &str) {
        let Some((button, bar, label)) = &mut self.controls else { return };
        button.set_disabled(progress.is_some());
        bar.set_visible(progress.is_some());
        bar.set_value(100.0 * progress.unwrap_or_default());
        label.set_text(text);
    }
}

/// What it holds, in a few lines.
fn summary(character: &Gd<CrowdCharacter>) -> Result<String, Unreadable> {
    let contents = character.bind().contents()?;
    let [full, middle, coarse] = contents.triangles;
    let mut names: Vec<_> = contents.table.clips.iter().map(|clip| clip.name.as_str()).collect();
    names.dedup();
    let omissions: String = contents.omissions.iter().map(|it| format!("\nLeft out: {it}.")).collect();
    Ok(format!("{full}, {middle} and {coarse} triangles. Clips: {}.{omissions}", names.join(", ")))
}

/// A character that has no file of its own gets a new one beside its model, so that scenes stay small.
fn save(mut character: Gd<CrowdCharacter>, baked: Baked) -> Result<String, String> {
    character.bind_mut().accept(baked);
    let mut path = character.get_path();
    let is_new = path.is_empty() || path.contains("::");
    if is_new {
        let stem = model_path(&character).get_basename();
        let numbered = (2..).map(|number| format!("{stem}_crowd_{number}.res"));
        let mut names = std::iter::once(format!("{stem}_crowd.res")).chain(numbered);
        path = (&names.find(|name| !ResourceLoader::singleton().exists(name)).unwrap_or_default()).into();
    }
    let error = ResourceSaver::singleton().save_ex(&character).path(&path).done();
    if error != Error::OK {
        return Err(format!("it is baked, but \"{path}\" cannot be written: {error:?}. Save it elsewhere"));
    }
    if is_new {
        character.take_over_path(&path);
        if EditorInterface::singleton().get_edited_scene_root().is_some() {
            EditorInterface::singleton().mark_scene_as_unsaved();
        }
    }
    character.emit_changed();
    let summary = summary(&character).map_err(|problem| problem.to_string())?;
    Ok(format!("{summary}\nSaved as {path}."))
}
