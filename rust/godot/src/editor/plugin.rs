//! Adds the tools to the editor. Godot loads it with the library, so there is no plugin to enable.

use godot::classes::{EditorPlugin, GDExtensionManager, GDScript, IEditorPlugin};
use godot::prelude::*;

use super::bake_panel::GentioCharacterInspector;
use super::characters::GentioCharacters;
use super::gizmo::GentioGizmo;
use super::levels::GentioLevels;
use super::server_export::GentioServerExport;
use super::tables::GentioTables;

const MANIFEST: &str = "/gentio.gdextension";
/// Beside the manifest.
const PANELS: &str = "editor/tools.gd";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct GentioEditorPlugin {
    gizmo: Option<Gd<GentioGizmo>>,
    inspector: Option<Gd<GentioCharacterInspector>>,
    export: Option<Gd<GentioServerExport>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for GentioEditorPlugin {
    fn enter_tree(&mut self) {
        let gizmo = GentioGizmo::create(self.base().get_undo_redo());
        self.base_mut().add_node_3d_gizmo_plugin(&gizmo);
        self.gizmo = Some(gizmo);
        let inspector = self.inspector.insert(GentioCharacterInspector::new_gd()).clone();
        self.base_mut().add_inspector_plugin(&inspector);
        let export = self.export.insert(GentioServerExport::new_gd()).clone();
        self.base_mut().add_export_plugin(&export);
    }

    fn ready(&mut self) {
        let levels = GentioLevels::create(self.base().get_undo_redo());
        self.base_mut().add_child(&levels);
        match panels(&levels) {
            Some(panels) => self.base_mut().add_child(&panels),
            None => godot_error!(
                "Gentío: {PANELS} is missing or damaged, so the editor's panels are left out. Copy the whole of \
                 addons/gentio into the project again, and reload the project."
            ),
        }
    }

    fn exit_tree(&mut self) {
        if let Some(gizmo) = self.gizmo.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmo);
        }
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
        if let Some(inspector) = self.inspector.take() {
            self.base_mut().remove_inspector_plugin(&inspector);
        }
    }
}

fn panels(levels: &Gd<GentioLevels>) -> Option<Gd<Node>> {
    let loaded = GDExtensionManager::singleton().get_loaded_extensions();
    let folder = loaded.as_slice().iter().find(|path| path.ends_with(MANIFEST))?.get_base_dir();
    let mut script =
        try_load::<GDScript>(&folder.path_join(PANELS)).ok().filter(|it| it.can_instantiate())?;
    script
        .instantiate(vslice![levels.clone(), GentioTables::new_gd(), GentioCharacters::new_gd()])
        .try_to()
        .ok()
}
