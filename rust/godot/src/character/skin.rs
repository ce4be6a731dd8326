//! All of a model's meshes as one, tied to one list of bones. A rigid part is a mesh with a single bone.

use gentio_figures::bake::{MOST_BONES, MOST_FINISHES, MOST_TRIANGLES, Model, SampledAnimation};
use gentio_figures::{Finish, Mesh, Surface, Vertex};
use glam::{Affine3A, Vec2, Vec3};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, MeshInstance3D, Skeleton3D};
use godot::meta::FromGodot;
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::Textures;
use super::finish::SourceMaterial;
use super::rig::Rig;
use crate::convert;

/// A joint, and the way from a mesh's space into the joint's.
type Bind = (usize, Affine3A);

#[derive(Default)]
pub struct Skin {
    /// In the model's space, at rest.
    mesh: Mesh,
    finishes: Vec<Finish>,
    binds: Vec<Bind>,
}

impl Skin {
    pub fn of(rig: &Rig, textures: &mut Textures) -> Result<Self, String> {
        let (mut skin, rest) = (Self::default(), rig.pose(&rig.rests()));
        let shown = rig.nodes.iter().filter(|(_, is_shown)| *is_shown);
        for part in shown.filter_map(|(node, _)| node.clone().try_cast::<MeshInstance3D>().ok()) {
            let (Some(mesh), Some(joint)) = (part.get_mesh(), rig.node(part.instance_id())) else { continue };
            let (rigid, skinned) = ([(joint, Affine3A::IDENTITY)], binds_of(&part, joint, rig));
            for surface in 0..mesh.get_surface_count() {
                let of_arrays = mesh.clone().try_cast::<ArrayMesh>().ok();
                if of_arrays
                    .is_some_and(|mesh| mesh.surface_get_primitive_type(surface) != PrimitiveType::TRIANGLES)
                {
                    continue;
                }
                let arrays = mesh.surface_get_arrays(surface);
                let is_skinned = !skinned.is_empty()
                    && !column::<PackedFloat32Array>(&arrays, ArrayType::WEIGHTS).is_empty();
                let source = SourceMaterial::of(part.get_active_material(surface), textures);
                skin.add(&arrays, if is_skinned { &skinned } else { &rigid }, &rest, &source);
                skin.check()?;
            }
        }
        match skin.mesh.triangles() {
            0 => Err("it shows no mesh. Pass the root of a scene that has a visible MeshInstance3D".into()),
            _ => Ok(skin),
        }
    }

    fn check(&self) -> Result<(), String> {
        if self.mesh.triangles() > MOST_TRIANGLES {
            Err(format!(
                "it has more than {MOST_TRIANGLES} triangles. Hide some of its meshes, or use simpler ones"
            ))
        } else if self.finishes.len() > MOST_FINISHES {
            Err(format!("it has more than {MOST_FINISHES} textured materials. Let its meshes share some"))
        } else if self.binds.len() > MOST_BONES {
            Err(format!("it has more than {MOST_BONES} bones and moving parts. Use a simpler rig"))
        } else {
            Ok(())
        }
    }

    /// Each bone, given each joint.
    pub fn bones(&self, joints: &[Affine3A]) -> Vec<Affine3A> {
        self.binds.iter().map(|&(joint, offset)| joints[joint] * offset).collect()
    }

    pub fn into_model(self, rig: &Rig, animations: Vec<SampledAnimation>) -> Model {
        let is_prop = self.binds.iter().map(|&(joint, _)| rig.is_prop(joint)).collect();
        Model { mesh: self.mesh, finishes: self.finishes, animations, front: rig.front(), is_prop }
    }

    /// Meshes that share a skeleton share its bones.
    fn bone(&mut self, bind: Bind) -> u16 {
        let slack = 1e-4 * bind.1.to_cols_array().into_iter().map(f32::abs).fold(0.0, f32::max);
        let known =
            self.binds.iter().position(|known| known.0 == bind.0 && known.1.abs_diff_eq(bind.1, slack));
        known.unwrap_or_else(|| {
            self.binds.push(bind);
            self.binds.len() - 1
        }) as u16
    }

    fn add(&mut self, arrays: &VarArray, binds: &[Bind], rest: &[Affine3A], source: &SourceMaterial) {
        let to_model = rest[binds[0].0] * binds[0].1;
        let (from_model, positions) =
            (to_model.inverse(), column::<PackedVector3Array>(arrays, ArrayType::VERTEX));
        if !from_model.is_finite() || positions.is_empty() {
            return;
        }
        let (normals, uvs) = (
            column::<PackedVector3Array>(arrays, ArrayType::NORMAL),
            column::<PackedVector2Array>(arrays, ArrayType::TEX_UV),
        );
        let (ties, weights) = (
            column::<PackedInt32Array>(arrays, ArrayType::BONES),
            column::<PackedFloat32Array>(arrays, ArrayType::WEIGHTS),
        );
        let colors = column::<PackedColorArray>(arrays, ArrayType::COLOR);
        let (each, for_normals) =
            (weights.len().min(ties.len()) / positions.len(), from_model.matrix3.transpose());

        let mut bones = vec![None; binds.len()];
        let mut vertex = |at: usize| {
            let own = (at * each..(at + 1) * each).map(|tie| (ties[tie] as usize, weights[tie]));
            let mut own: Vec<_> = own.filter(|&(bind, weight)| bind < binds.len() && weight > 0.0).collect();
            own.sort_by(|a, b| b.1.total_cmp(&a.1));
            own.truncate(4);
            own.extend(own.is_empty().then_some((0, 1.0)));
            let total: f32 = own.iter().map(|tie| tie.1).sum();
            let mut vertex = Vertex {
                position: to_model.transform_point3(convert::to_core(positions[at])),
                normal: (for_normals * normals.get(at).map_or(Vec3::Y, convert::to_core))
                    .normalize_or(Vec3::Y),
                uv: source.uv(uvs.get(at).map_or(Vec2::ZERO, |uv| Vec2::new(uv.x, uv.y))),
                color: source.color(colors.get(at)),
                ..Vertex::default()
            };
            for (slot, (bind, weight)) in own.into_iter().enumerate() {
                vertex.bones[slot] = *bones[bind]
                    .get_or_insert_with(|| self.bone((binds[bind].0, binds[bind].1 * from_model)));
                vertex.weights[slot] = weight / total;
            }
            vertex
        };
        let vertices: Vec<_> = (0..positions.len()).map(&mut vertex).collect();

        let listed = column::<PackedInt32Array>(arrays, ArrayType::INDEX);
        let indices = if listed.is_empty() { (0..vertices.len() as i32).collect() } else { listed.to_vec() };
        let surface = self.surface_for(&source.finish);
        let first = surface.vertices.len() as u32;
        for mut triangle in indices.as_chunks::<3>().0.iter().copied() {
            if to_model.matrix3.determinant() < 0.0 {
                triangle.reverse();
            }
            if triangle
                .iter()
                .all(|&end| vertices.get(end as usize).is_some_and(|end| end.position.is_finite()))
            {
                surface.indices.extend(triangle.map(|end| first + end as u32));
            }
        }
        surface.vertices.extend(vertices);
    }

    fn surface_for(&mut self, finish: &Finish) -> &mut Surface {
        let at = self.finishes.iter().position(|known| known == finish).unwrap_or_else(|| {
            self.finishes.push(finish.clone());
            self.mesh.0.push(Surface::default());
            self.finishes.len() - 1
        });
        &mut self.mesh.0[at]
    }
}

/// One of a surface's arrays; empty if it has none.
pub fn column<T: FromGodot + Default>(arrays: &VarArray, kind: ArrayType) -> T {
    arrays.get(kind.to_index()).and_then(|array| array.try_to().ok()).unwrap_or_default()
}

/// What the bone numbers of `part` stand for. Empty if it has no skeleton.
fn binds_of(part: &Gd<MeshInstance3D>, own_joint: usize, rig: &Rig) -> Vec<Bind> {
    let path = part.get_skeleton_path();
    let node =
        if path.is_empty() || path.is_absolute() { part.get_parent() } else { part.get_node_or_null(&path) };
    let Some(skeleton) = node.and_then(|node| node.try_cast::<Skeleton3D>().ok()) else { return Vec::new() };
    let bind = |bone: i32, pose: Affine3A| {
        rig.bone(&skeleton, bone).map_or((own_joint, Affine3A::IDENTITY), |joint| (joint, pose))
    };
    let Some(skin) = part.get_skin() else {
        let at_rest = |bone| bind(bone, convert::affine(skeleton.get_bone_global_rest(bone)).inverse());
        return (0..skeleton.get_bone_count()).map(at_rest).collect();
    };
    let listed = |at: i32| {
        let name = skin.get_bind_name(at).to_string();
        let bone = if name.is_empty() { skin.get_bind_bone(at) } else { skeleton.find_bone(&name) };
        bind(bone, convert::affine(skin.get_bind_pose(at)))
    };
    (0..skin.get_bind_count()).map(listed).collect()
}
