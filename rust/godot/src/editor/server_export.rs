//! Keeps what shapes the ground in an export for a dedicated server.
//!
//! Godot would leave only a box of each mesh, and nothing of its materials. This leaves the bare triangles, and the materials
//! without their textures.

use godot::classes::editor_export_preset::{ExportFilter, FileExportMode};
use godot::classes::mesh::{ArrayFormat, ArrayType};
use godot::classes::{ArrayMesh, EditorExportPlatform, EditorExportPlugin, IEditorExportPlugin};
use godot::obj::{EngineBitfield, IndexEnum};
use godot::prelude::*;

/// The export's option.
const OPTION: &str = "gentio/keep_ground_shapes";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct GentioServerExport {
    /// Whether the file that is being exported is to be stripped.
    is_stripped: bool,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for GentioServerExport {
    /// Plugins have their turns by name, and this one comes before Godot's own `DedicatedServer`.
    fn get_name(&self) -> GString {
        "CrowdGround".into()
    }

    fn get_export_options(&self, _: Option<Gd<EditorExportPlatform>>) -> Array<AnyDictionary> {
        let (mut option, mut entry) = (VarDictionary::new(), VarDictionary::new());
        option.set("name", OPTION);
        option.set("type", VariantType::BOOL.ord());
        entry.set("option", &option);
        entry.set("default_value", true);
        [entry.upcast_any_dictionary()].into_iter().collect()
    }

    fn begin_customize_resources(&self, _: Option<Gd<EditorExportPlatform>>, _: PackedStringArray) -> bool {
        self.is_wanted()
    }

    fn begin_customize_scenes(&self, _: Option<Gd<EditorExportPlatform>>, _: PackedStringArray) -> bool {
        self.is_wanted()
    }

    /// Godot keeps what was exported with the same number.
    fn get_customization_configuration_hash(&self) -> u64 {
        1
    }

    fn customize_scene(&mut self, _: Gd<Node>, path: GString) -> Option<Gd<Node>> {
        self.is_stripped = self.strips(path);
        None
    }

    /// One with no `path` lies in the last file, or is named by it.
    fn customize_resource(&mut self, resource: Gd<Resource>, path: GString) -> Option<Gd<Resource>> {
        let is_file = !path.is_empty();
        if is_file {
            self.is_stripped = self.strips(path);
        }
        let own_path = resource.get_path();
        let is_elsewhere = !is_file && !own_path.is_empty() && !own_path.contains("::");
        match resource.try_cast::<ArrayMesh>() {
            _ if !self.is_stripped => None,
            Ok(mesh) if is_elsewhere => Some(mesh.upcast()),
            Ok(mesh) => bare(&mesh).map(Gd::upcast),
            Err(other) => (other.is_class("PrimitiveMesh") || other.is_class("Material")).then_some(other),
        }
    }
}

impl GentioServerExport {
    fn is_wanted(&self) -> bool {
        let base = self.base();
        base.get_export_preset().is_some_and(|it| it.get_export_filter() == ExportFilter::EXPORT_CUSTOMIZED)
            && base.get_option(OPTION).booleanize()
    }

    /// A file has the mode of the nearest folder that has one.
    fn strips(&self, path: GString) -> bool {
        let Some(preset) = self.base().get_export_preset() else { return false };
        let above = |it: &GString| Some(it.get_base_dir()).filter(|folder| folder != it);
        let paths = std::iter::successors(Some(path), above)
            .flat_map(|it| [it.clone(), GString::from(&format!("{it}/"))]);
        let mut modes = paths.map(|it| preset.get_file_export_mode(&it));
        modes.find(|&it| it != FileExportMode::NOT_CUSTOMIZED) == Some(FileExportMode::STRIP)
    }
}

/// None for a mesh with bones, which is no part of a level.
fn bare(mesh: &Gd<ArrayMesh>) -> Option<Gd<ArrayMesh>> {
    let mut bare = ArrayMesh::new_gd();
    bare.set_name(&mesh.get_name());
    for surface in 0..mesh.get_surface_count() {
        if mesh.surface_get_format(surface).is_set(ArrayFormat::BONES) {
            return None;
        }
        let (whole, mut arrays) = (mesh.surface_get_arrays(surface), VarArray::new());
        arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
        for kind in [ArrayType::VERTEX, ArrayType::INDEX].map(ArrayType::to_index) {
            arrays.set(kind, &whole.get(kind)?);
        }
        bare.add_surface_from_arrays(mesh.surface_get_primitive_type(surface), &arrays);
        bare.surface_set_name(surface, &mesh.surface_get_name(surface));
        bare.surface_set_material(surface, mesh.surface_get_material(surface).as_ref());
    }
    Some(bare)
}
