//! A model's nodes and bones as one list of joints, which can be posed without touching the model.

use std::collections::HashMap;

use gentio_figures::bake::{is_held, side_of};
use glam::{Affine3A, Vec3};
use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;

use crate::convert;

struct Joint {
    parent: Option<usize>,
    rest: Transform3D,
    /// 1 on the left and -1 on the right, by its name.
    side: f32,
    /// By its name or its nearest forebear's, or else by being attached to a bone.
    is_prop: Option<bool>,
}

#[derive(Default)]
pub struct Rig {
    /// Each comes after its parent.
    joints: Vec<Joint>,
    /// Every node of the model, and whether it is shown.
    pub nodes: Vec<(Gd<Node>, bool)>,
    /// By node, and by bone of a skeleton.
    places: HashMap<(InstanceId, Option<i32>), usize>,
}

impl Rig {
    pub fn of(model: &Gd<Node3D>) -> Self {
        let mut rig = Self::default();
        let mut waiting = vec![(model.clone().upcast::<Node>(), None, true)];
        while let Some((node, mut joint, mut is_shown)) = waiting.pop() {
            if let Ok(spatial) = node.clone().try_cast::<Node3D>() {
                is_shown &= spatial.is_visible() || spatial == *model;
                joint = Some(rig.add_node(&spatial, joint));
            }
            waiting.extend(node.get_children().iter_shared().map(|child| (child, joint, is_shown)));
            rig.nodes.push((node, is_shown));
        }
        rig
    }

    fn add_node(&mut self, node: &Gd<Node3D>, parent: Option<usize>) -> usize {
        let attached = node.clone().try_cast::<BoneAttachment3D>().ok().and_then(|attachment| {
            let skeleton = node.get_parent()?.try_cast::<Skeleton3D>().ok()?;
            self.bone(&skeleton, skeleton.find_bone(&attachment.get_bone_name()))
        });
        let rest = match (attached, parent) {
            (Some(_), _) => Transform3D::IDENTITY,
            (None, Some(_)) => node.get_transform(),
            // Far from the origin, a model would lose precision.
            (None, None) => Transform3D::new(node.get_basis(), Vector3::ZERO),
        };
        let joint =
            self.add((node.instance_id(), None), attached.or(parent), rest, &node.get_name().to_string());
        if attached.is_some() {
            self.joints[joint].is_prop.get_or_insert(true);
        }
        if let Ok(skeleton) = node.clone().try_cast::<Skeleton3D>() {
            let mut bones: Vec<_> =
                skeleton.get_parentless_bones().as_slice().iter().map(|&bone| (bone, joint)).collect();
            while let Some((bone, parent)) = bones.pop() {
                let (rest, name) = (skeleton.get_bone_rest(bone), skeleton.get_bone_name(bone).to_string());
                let added = self.add((node.instance_id(), Some(bone)), Some(parent), rest, &name);
                bones.extend(skeleton.get_bone_children(bone).as_slice().iter().map(|&child| (child, added)));
            }
        }
        joint
    }

    fn add(
        &mut self,
        place: (InstanceId, Option<i32>),
        parent: Option<usize>,
        rest: Transform3D,
        name: &str,
    ) -> usize {
        self.places.insert(place, self.joints.len());
        let is_prop = is_held(name).or_else(|| self.joints[parent?].is_prop);
        self.joints.push(Joint { parent, rest, side: side_of(name), is_prop });
        self.joints.len() - 1
    }

    pub fn node(&self, node: InstanceId) -> Option<usize> {
        self.places.get(&(node, None)).copied()
    }

    pub fn bone(&self, skeleton: &Gd<Skeleton3D>, bone: i32) -> Option<usize> {
        self.places.get(&(skeleton.instance_id(), Some(bone))).copied()
    }

    pub fn is_prop(&self, joint: usize) -> bool {
        self.joints[joint].is_prop == Some(true)
    }

    /// Each joint at rest, relative to its parent.
    pub fn rests(&self) -> Vec<Transform3D> {
        self.joints.iter().map(|joint| joint.rest).collect()
    }

    /// Each joint in the model's space, given each relative to its parent.
    pub fn pose(&self, locals: &[Transform3D]) -> Vec<Affine3A> {
        let mut pose: Vec<Affine3A> = Vec::with_capacity(locals.len());
        for (joint, local) in self.joints.iter().zip(locals) {
            pose.push(
                joint.parent.map_or(Affine3A::IDENTITY, |parent| pose[parent]) * convert::affine(*local),
            );
        }
        pose
    }

    /// The way that it faces by the names of its left and right, or else by glTF's rule.
    pub fn front(&self) -> Vec3 {
        let pose = self.pose(&self.rests());
        let centre_of = |side: f32| {
            let joints = self.joints.iter().zip(&pose).filter(|(joint, _)| joint.side == side);
            joints.clone().map(|(_, at)| Vec3::from(at.translation)).sum::<Vec3>() / joints.count() as f32
        };
        let by_rule = pose[0].transform_vector3(Vec3::Z).with_y(0.0).normalize_or(Vec3::Z);
        (centre_of(1.0) - centre_of(-1.0)).cross(Vec3::Y).normalize_or(by_rule)
    }
}
