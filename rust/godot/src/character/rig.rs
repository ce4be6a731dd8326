//! A model's nodes and bones as one list of joints, which can be posed without touching the model.

use std::collections::{HashMap, VecDeque};

use gentio_figures::bake::ModelJoint;
use gentio_figures::{is_held, side_of};
use glam::{Affine3A, Vec3};
use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;

use super::omissions::Omissions;
use super::retarget::{Retarget, Retargeting};
use crate::convert;

/// Nodes of these classes show or move something, and a crowd does not.
const LEFT_OUT: [&str; 4] = ["VisualInstance3D", "SkeletonModifier3D", "RemoteTransform3D", "SoftBody3D"];
const TAKEN: [&str; 3] = ["MeshInstance3D", "RetargetModifier3D", "PhysicalBoneSimulator3D"];

struct Joint {
    name: String,
    parent: Option<usize>,
    is_bone: bool,
    rest: Transform3D,
    /// Where it is while no track moves it.
    idle: Local,
    /// By its name or its nearest forebear's, or else by being attached to a bone.
    is_prop: Option<bool>,
    /// With the joints of its source, of that one's skeleton and of its own.
    retarget: Option<([usize; 3], Retarget)>,
}

/// A joint, relative to its parent.
#[derive(Clone, Copy)]
pub struct Local {
    pub transform: Transform3D,
    pub is_visible: bool,
}

/// Each joint in the model's space.
pub struct Posed {
    pub joints: Vec<Affine3A>,
    pub is_shown: Vec<bool>,
}

#[derive(Default)]
pub struct Rig {
    /// Each comes after its parent.
    joints: Vec<Joint>,
    /// Every node of the model.
    pub nodes: Vec<Gd<Node>>,
    /// By node, and by bone of a skeleton.
    places: HashMap<(InstanceId, Option<i32>), usize>,
}

impl Rig {
    pub fn of(model: &Gd<Node3D>, omissions: &mut Omissions) -> Self {
        let mut rig = Self::default();
        let mut waiting = VecDeque::from([(model.clone().upcast::<Node>(), None, false)]);
        while let Some((node, mut joint, has_waited)) = waiting.pop_front() {
            let attachment = node.clone().try_cast::<BoneAttachment3D>().ok();
            // Its skeleton may come later.
            if !has_waited && attachment.as_ref().is_some_and(|it| it.get_use_external_skeleton()) {
                waiting.push_back((node, joint, true));
                continue;
            }
            if let Ok(spatial) = node.clone().try_cast::<Node3D>() {
                joint =
                    Some(rig.add_node(&spatial, joint, attachment.as_ref().and_then(|it| rig.bone_of(it))));
            }
            let is_one_of = |classes: &[&str]| classes.iter().any(|&it| node.is_class(it));
            let is_shown = joint.is_none_or(|it| rig.is_shown(it, &[]));
            if is_shown && is_one_of(&LEFT_OUT) && (!is_one_of(&TAKEN) || node.is_class("SoftBody3D")) {
                omissions.note(format_args!("what a {} does", node.get_class()), node.get_name());
            }
            if attachment.is_some_and(|it| it.get_override_pose()) {
                omissions.note("an attachment's override_pose", node.get_name());
            }
            let children: Vec<_> = node.get_children().iter_shared().collect();
            children.into_iter().rev().for_each(|child| waiting.push_front((child, joint, false)));
            rig.nodes.push(node);
        }
        rig
    }

    fn bone_of(&self, attachment: &Gd<BoneAttachment3D>) -> Option<usize> {
        let path =
            Some(attachment.get_external_skeleton()).filter(|_| attachment.get_use_external_skeleton());
        let node = match path {
            Some(path) => (!path.is_absolute()).then(|| attachment.get_node_or_null(&path))?,
            None => attachment.get_parent(),
        };
        let skeleton = node?.try_cast::<Skeleton3D>().ok()?;
        let named = Some(skeleton.find_bone(&attachment.get_bone_name())).filter(|&it| it >= 0);
        self.bone(&skeleton, named.unwrap_or(attachment.get_bone_idx()))
    }

    fn add_node(&mut self, node: &Gd<Node3D>, parent: Option<usize>, attached: Option<usize>) -> usize {
        let rest = match (attached, parent) {
            (Some(_), _) => Transform3D::IDENTITY,
            (None, Some(_)) => node.get_transform(),
            // Far from the origin, a model would lose precision.
            (None, None) => Transform3D::new(node.get_basis(), Vector3::ZERO),
        };
        let joint =
            self.add((node.instance_id(), None), attached.or(parent), rest, node.get_name().to_string());
        self.joints[joint].idle.is_visible = node.is_visible() || parent.is_none();
        if attached.is_some() {
            self.joints[joint].is_prop.get_or_insert(true);
        }
        if let Ok(skeleton) = node.clone().try_cast::<Skeleton3D>() {
            self.add_bones(&skeleton, joint);
        }
        joint
    }

    fn add_bones(&mut self, skeleton: &Gd<Skeleton3D>, own: usize) {
        let retargeting = Retargeting::of(skeleton);
        let mut bones: Vec<_> =
            skeleton.get_parentless_bones().as_slice().iter().map(|&bone| (bone, own)).collect();
        while let Some((bone, parent)) = bones.pop() {
            let (rest, name) = (skeleton.get_bone_rest(bone), skeleton.get_bone_name(bone).to_string());
            let added = self.add((skeleton.instance_id(), Some(bone)), Some(parent), rest, name);
            if skeleton.is_bone_enabled(bone) && !skeleton.is_show_rest_only() {
                self.joints[added].idle.transform = skeleton.get_bone_pose(bone);
            }
            self.joints[added].retarget = retargeting.as_ref().and_then(|it| {
                let (source, retarget) = it.bone(skeleton, bone)?;
                Some(([self.bone(&it.source, source)?, self.node(it.source.instance_id())?, own], retarget))
            });
            bones.extend(skeleton.get_bone_children(bone).as_slice().iter().map(|&child| (child, added)));
        }
    }

    fn add(
        &mut self,
        place: (InstanceId, Option<i32>),
        parent: Option<usize>,
        rest: Transform3D,
        name: String,
    ) -> usize {
        self.places.insert(place, self.joints.len());
        let is_prop = is_held(&name).or_else(|| self.joints[parent?].is_prop);
        let (idle, is_bone) = (Local { transform: rest, is_visible: true }, place.1.is_some());
        self.joints.push(Joint { name, parent, is_bone, rest, idle, is_prop, retarget: None });
        self.joints.len() - 1
    }

    pub fn node(&self, node: InstanceId) -> Option<usize> {
        self.places.get(&(node, None)).copied()
    }

    pub fn bone(&self, skeleton: &Gd<Skeleton3D>, bone: i32) -> Option<usize> {
        self.places.get(&(skeleton.instance_id(), Some(bone))).copied()
    }

    /// It, and each above it.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&it| self.joints[it].parent)
    }

    /// Those of the nodes among them.
    pub fn node_names(&self, joint: usize) -> Vec<String> {
        self.lineage(joint)
            .map(|it| &self.joints[it])
            .filter(|it| !it.is_bone)
            .map(|it| it.name.clone())
            .collect()
    }

    /// Whether it is ever shown, where animations show and hide the `switched`.
    pub fn is_shown(&self, joint: usize, switched: &[usize]) -> bool {
        self.lineage(joint).all(|it| self.joints[it].idle.is_visible || switched.contains(&it))
    }

    /// Forgets the pose in which an animation has left it.
    pub fn reset(&mut self, joint: usize) {
        self.joints[joint].idle.transform = self.joints[joint].rest;
    }

    /// They have no bones yet. Those of a skeleton that only drives another lose their names to that one's.
    pub fn model_joints(&self) -> Vec<ModelJoint> {
        let joint = |it: &Joint| ModelJoint {
            name: it.name.clone(),
            parent: it.parent,
            bone: None,
            is_prop: it.is_prop == Some(true),
        };
        let mut joints: Vec<_> = self.joints.iter().map(joint).collect();
        self.joints.iter().flat_map(|it| &it.retarget).for_each(|it| joints[it.0[0]].name.clear());
        joints
    }

    /// Each joint while no track moves it.
    pub fn idle(&self) -> Vec<Local> {
        self.joints.iter().map(|joint| joint.idle).collect()
    }

    /// Each joint at rest, in the model's space.
    pub fn rest(&self) -> Vec<Affine3A> {
        let mut rest: Vec<Affine3A> = Vec::new();
        for joint in &self.joints {
            rest.push(joint.parent.map_or(Affine3A::IDENTITY, |it| rest[it]) * convert::affine(joint.rest));
        }
        rest
    }

    pub fn pose(&self, locals: &[Local]) -> Posed {
        let (mut joints, mut is_shown) = (Vec::<Affine3A>::new(), Vec::new());
        for (joint, local) in self.joints.iter().zip(locals) {
            let (parent, own) =
                (joint.parent.map_or(Affine3A::IDENTITY, |it| joints[it]), convert::affine(local.transform));
            joints.push(match &joint.retarget {
                None => parent * own,
                Some(([source, from, to], it)) if it.is_global => {
                    joints[*to] * it.global(joints[*from].inverse() * joints[*source])
                }
                Some(([source, ..], it)) => {
                    parent * it.local(convert::affine(locals[*source].transform), own)
                }
            });
            is_shown.push(local.is_visible && joint.parent.is_none_or(|it| is_shown[it]));
        }
        Posed { joints, is_shown }
    }

    /// The way that it faces by the names of its left and right, or else by glTF's rule.
    pub fn front(&self) -> Vec3 {
        let pose = self.rest();
        let centre_of = |side: f32| {
            let joints = self.joints.iter().zip(&pose).filter(|(joint, _)| side_of(&joint.name) == side);
            joints.clone().map(|(_, at)| Vec3::from(at.translation)).sum::<Vec3>() / joints.count() as f32
        };
        let by_rule = pose[0].transform_vector3(Vec3::Z).with_y(0.0).normalize_or(Vec3::Z);
        (centre_of(1.0) - centre_of(-1.0)).cross(Vec3::Y).normalize_or(by_rule)
    }
}
