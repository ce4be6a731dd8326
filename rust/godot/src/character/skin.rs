//! All of a model's meshes as one, tied to one list of bones. A rigid part is a mesh with a single bone.

use gentio_figures::bake::{MOST_BONES, MOST_PIECES, MOST_TRIANGLES, Model, SampledAnimation};
use gentio_figures::{Mesh, Piece};
use glam::{Affine3A, Mat3A, Vec3};
use godot::classes::mesh::ArrayType;
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;

use super::Textures;
use super::omissions::Omissions;
use super::rig::{Posed, Rig};
use super::surfaces::{self, Pass, column};
use crate::convert;

/// Metres from which a model is seen, for its visibility ranges.
const NEAR: f32 = 3.0;
/// The weight of a vertex's fifth and later bones from which their loss is told.
const NOTABLE: f32 = 0.1;

#[derive(Clone, Copy)]
struct Bind {
    joint: usize,
    /// The way from a mesh's space into the joint's.
    offset: Affine3A,
    /// The joint of the mesh's node, if an animation may hide that.
    switch: Option<usize>,
}

#[derive(Default)]
pub struct Skin {
    /// In the model's space, at rest.
    mesh: Mesh,
    pieces: Vec<Piece>,
    binds: Vec<Bind>,
}

impl Skin {
    /// Animations show and hide the `switched` joints. Hidden meshes are taken too, as far as there is room.
    pub fn of(
        rig: &Rig,
        switched: &[usize],
        textures: &mut Textures,
        omissions: &mut Omissions,
    ) -> Result<Self, String> {
        let (mut skin, rest) = (Self::default(), rig.rest());
        let parts = rig.nodes.iter().filter_map(|node| {
            let (part, joint) =
                (node.clone().try_cast::<MeshInstance3D>().ok()?, rig.node(node.instance_id())?);
            let [begin, end] = [part.get_visibility_range_begin(), part.get_visibility_range_end()];
            if begin > 0.0 || end > 0.0 {
                omissions
                    .note("visibility ranges; what shows from near is worn at any distance", part.get_name());
            }
            let is_shown = rig.is_shown(joint, switched) && begin <= NEAR && part.get_layer_mask() != 0;
            Some((!is_shown, part.get_mesh()?, part, joint))
        });
        let mut parts: Vec<_> = parts.collect();
        parts.sort_by_key(|it| it.0);
        for (is_hidden, mesh, part, joint) in parts {
            let switch = rig.lineage(joint).any(|it| switched.contains(&it)).then_some(joint);
            let rigid = Bind { joint, offset: Affine3A::IDENTITY, switch };
            let (skinned, counts) = (binds_of(&part, rigid, rig), [skin.pieces.len(), skin.binds.len()]);
            for mut pass in surfaces::passes(&mesh, Some(&part), textures, omissions) {
                pass.piece.nodes = rig.node_names(joint);
                pass.piece.is_shown = !is_hidden;
                let is_skinned = !skinned.is_empty()
                    && !column::<PackedFloat32Array>(&pass.arrays, ArrayType::WEIGHTS).is_empty();
                if skin.add(pass, if is_skinned { &skinned } else { std::slice::from_ref(&rigid) }, &rest)
                    > NOTABLE
                {
                    omissions.note("all but the four heaviest bones of a vertex", part.get_name());
                }
            }
            match skin.check() {
                Err(_) if is_hidden => {
                    skin.pieces.truncate(counts[0]);
                    skin.mesh.0.truncate(counts[0]);
                    skin.binds.truncate(counts[1]);
                    omissions.note("hidden meshes past the limits", part.get_name());
                }
                outcome => outcome?,
            }
        }
        if !skin.pieces.iter().any(|it| it.is_shown && it.finish.is_seen) {
            return Err("it shows no mesh. Pass the root of a scene that has a visible MeshInstance3D".into());
        }
        // Any joint may be asked for, or be given a prop.
        for (joint, rest) in rest.iter().enumerate().filter(|it| it.1.inverse().is_finite()) {
            if skin.binds.len() < MOST_BONES && skin.binds.iter().all(|it| it.joint != joint) {
                skin.binds.push(Bind { joint, offset: rest.inverse(), switch: None });
            }
        }
        Ok(skin)
    }

    fn check(&self) -> Result<(), String> {
        if self.mesh.triangles() > MOST_TRIANGLES {
            Err(format!(
                "it has more than {MOST_TRIANGLES} triangles. Hide some of its meshes, or use simpler ones"
            ))
        } else if self.pieces.len() > MOST_PIECES {
            Err(format!("it has more than {MOST_PIECES} surfaces. Join some of its meshes"))
        } else if self.binds.len() > MOST_BONES {
            Err(format!("it has more than {MOST_BONES} bones and moving parts. Use a simpler rig"))
        } else {
            Ok(())
        }
    }

    /// Each bone, given each joint. What is hidden shrinks to a point.
    pub fn bones(&self, posed: &Posed) -> Vec<Affine3A> {
        let bone = |bind: &Bind| match bind.switch.filter(|&it| !posed.is_shown[it]) {
            Some(hidden) => Affine3A { matrix3: Mat3A::ZERO, ..posed.joints[hidden] },
            None => posed.joints[bind.joint] * bind.offset,
        };
        self.binds.iter().map(bone).collect()
    }

    pub fn into_model(self, rig: &Rig, animations: Vec<SampledAnimation>) -> Model {
        let mut joints = rig.model_joints();
        for (bone, bind) in self.binds.iter().enumerate().rev().filter(|it| it.1.offset.inverse().is_finite())
        {
            joints[bind.joint].bone = Some((bone as u16, bind.offset.inverse()));
        }
        let joint_of = self.binds.iter().map(|it| it.joint).collect();
        Model { mesh: self.mesh, pieces: self.pieces, joints, joint_of, animations, front: rig.front() }
    }

    /// Meshes that share a skeleton share its bones.
    fn bone(&mut self, bind: Bind) -> u16 {
        let slack = 1e-4 * bind.offset.to_cols_array().into_iter().map(f32::abs).fold(0.0, f32::max);
        let is_it = |it: &Bind| {
            (it.joint, it.switch) == (bind.joint, bind.switch) && it.offset.abs_diff_eq(bind.offset, slack)
        };
        self.binds.iter().position(is_it).unwrap_or_else(|| {
            self.binds.push(bind);
            self.binds.len() - 1
        }) as u16
    }

    /// Returns the most weight that a vertex has lost.
    fn add(&mut self, Pass { mut surface, piece, arrays }: Pass, binds: &[Bind], rest: &[Affine3A]) -> f32 {
        let to_model = rest[binds[0].joint] * binds[0].offset;
        let (from_model, mut lost) = (to_model.inverse(), 0.0_f32);
        if !from_model.is_finite() || surface.indices.is_empty() {
            return lost;
        }
        let ties = column::<PackedInt32Array>(&arrays, ArrayType::BONES);
        let weights = column::<PackedFloat32Array>(&arrays, ArrayType::WEIGHTS);
        let (each, mut bones) =
            (weights.len().min(ties.len()) / surface.vertices.len(), vec![None; binds.len()]);
        for (at, vertex) in surface.vertices.iter_mut().enumerate() {
            let own = (at * each..(at + 1) * each).map(|tie| (ties[tie] as usize, weights[tie]));
            let mut own: Vec<_> = own.filter(|&(bind, weight)| bind < binds.len() && weight > 0.0).collect();
            own.sort_by(|a, b| b.1.total_cmp(&a.1));
            lost = lost.max(own.drain(own.len().min(4)..).map(|tie| tie.1).sum());
            own.extend(own.is_empty().then_some((0, 1.0)));
            let total: f32 = own.iter().map(|tie| tie.1).sum();
            vertex.position = to_model.transform_point3(vertex.position);
            vertex.normal = (from_model.matrix3.transpose() * vertex.normal).normalize_or(Vec3::Y);
            for (slot, (bind, weight)) in own.into_iter().enumerate() {
                let in_model = Bind { offset: binds[bind].offset * from_model, ..binds[bind] };
                vertex.bones[slot] = *bones[bind].get_or_insert_with(|| self.bone(in_model));
                vertex.weights[slot] = weight / total;
            }
        }
        if to_model.matrix3.determinant() < 0.0 {
            surface.indices.reverse();
        }
        self.mesh.0.push(surface);
        self.pieces.push(piece);
        lost
    }
}

/// What the bone numbers of `part` stand for. Empty if it has no skeleton.
fn binds_of(part: &Gd<MeshInstance3D>, rigid: Bind, rig: &Rig) -> Vec<Bind> {
    let path = part.get_skeleton_path();
    let node =
        if path.is_empty() || path.is_absolute() { part.get_parent() } else { part.get_node_or_null(&path) };
    let Some(skeleton) = node.and_then(|node| node.try_cast::<Skeleton3D>().ok()) else { return Vec::new() };
    let bind = |bone: i32, offset: Affine3A| {
        rig.bone(&skeleton, bone).map_or(rigid, |joint| Bind { joint, offset, ..rigid })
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
