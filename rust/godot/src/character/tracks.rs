//! A model's animations, and the poses that they give its rig.

use gentio_figures::bake::SampledAnimation;
use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::{Animation, AnimationMixer, AnimationPlayer, Skeleton3D};
use godot::prelude::*;

use super::omissions::Omissions;
use super::rig::{Local, Posed, Rig};
use crate::convert;

/// Seconds that a clip lasts at least, even if its animation is a single pose.
const SHORTEST: f32 = 0.1;

pub struct Named {
    pub name: String,
    animation: Gd<Animation>,
    /// Where its tracks' paths start.
    root: Gd<Node>,
    mixer: Gd<AnimationMixer>,
}

impl Named {
    /// Whether the model has been left in one of its poses.
    pub fn has_played(&self) -> bool {
        self.mixer.get("assigned_animation").to_string() == self.name
    }
}

pub fn animations(rig: &Rig) -> Vec<Named> {
    let mut found = Vec::new();
    for mixer in rig.nodes.iter().filter_map(|node| node.clone().try_cast::<AnimationMixer>().ok()) {
        let Some(root) = mixer.get_node_or_null(&mixer.get_root_node()) else { continue };
        for name in mixer
            .get_animation_list()
            .as_slice()
            .iter()
            .map(GString::to_string)
            .filter(|name| name != "RESET")
        {
            found.extend(mixer.get_animation(&name).map(|animation| Named {
                name,
                animation,
                root: root.clone(),
                mixer: mixer.clone(),
            }));
        }
    }
    found
}

#[derive(Clone, Copy)]
enum Property {
    /// With a factor.
    Position(f32),
    Quaternion,
    /// With the radians in its unit.
    Euler(f32, EulerOrder),
    Scale,
    Transform,
    Visible,
}

struct Track {
    index: i32,
    joint: usize,
    property: Property,
    /// The one coordinate that it sets, if it does not set all.
    axis: Option<Vector3Axis>,
}

/// The tracks of one animation that move a joint.
pub struct Tracks {
    animation: Gd<Animation>,
    tracks: Vec<Track>,
    speed: f32,
}

impl Tracks {
    pub fn of(
        Named { name, animation, root, mixer }: &Named,
        rig: &Rig,
        omissions: &mut Omissions,
    ) -> Result<Self, String> {
        let is_live =
            |&index: &i32| animation.track_is_enabled(index) && animation.track_get_key_count(index) > 0;
        let live: Vec<_> = (0..animation.get_track_count()).filter(is_live).collect();
        let (mut tracks, mut finds_any) = (Vec::new(), live.is_empty());
        for index in live {
            let what = match (Track::of(animation, index, root, rig), animation.track_get_type(index)) {
                (Some(track), _) => {
                    // Godot hands that track's motion to the game, and leaves the bone where it is.
                    tracks.extend(
                        (animation.track_get_path(index) != mixer.get_root_motion_track()).then_some(track),
                    );
                    finds_any = true;
                    continue;
                }
                (_, TrackType::POSITION_3D | TrackType::ROTATION_3D | TrackType::SCALE_3D) => continue,
                (_, TrackType::BLEND_SHAPE) => "the motion of blend shapes, which stay as they are",
                _ => "tracks of properties, calls and sounds",
            };
            let path = animation.track_get_path(index).to_string();
            let node = path
                .split(':')
                .next()
                .filter(|it| !it.starts_with('/'))
                .and_then(|it| root.get_node_or_null(it));
            finds_any |= node.inspect(|_| omissions.note(what, name)).is_some();
        }
        if !finds_any {
            return Err(format!(
                "the animation \"{name}\" moves none of its bones or nodes. Check the AnimationPlayer's \
                 root_node, or name another animation in clips"
            ));
        }
        let speed = mixer.clone().try_cast::<AnimationPlayer>().map_or(1.0, |it| it.get_speed_scale().abs());
        Ok(Self { animation: animation.clone(), tracks, speed: if speed > 0.01 { speed } else { 1.0 } })
    }

    pub fn seconds(&self) -> f32 {
        self.length() / self.speed
    }

    fn length(&self) -> f32 {
        let passes = if self.animation.get_loop_mode() == LoopMode::PINGPONG { 2.0 } else { 1.0 };
        (passes * self.animation.get_length()).max(SHORTEST)
    }

    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.tracks.iter().map(|it| it.joint)
    }

    /// The joints that it shows or hides.
    pub fn switched(&self) -> impl Iterator<Item = usize> {
        self.tracks.iter().filter(|it| matches!(it.property, Property::Visible)).map(|it| it.joint)
    }

    /// At even steps from the start to the end.
    pub fn frames(&self, rig: &Rig) -> impl Iterator<Item = Posed> {
        let (whole, length, steps) =
            (self.length(), self.animation.get_length(), SampledAnimation::steps(self.seconds()));
        (0..=steps).map(move |step| {
            let time = whole * step as f32 / steps as f32;
            let time = time.min(2.0 * length - time).max(0.0);
            let mut locals = rig.idle();
            self.tracks
                .iter()
                .for_each(|track| track.apply(&self.animation, time.into(), &mut locals[track.joint]));
            rig.pose(&locals)
        })
    }
}

impl Track {
    fn of(animation: &Gd<Animation>, index: i32, root: &Gd<Node>, rig: &Rig) -> Option<Self> {
        let path = animation.track_get_path(index).to_string();
        let mut parts = path.split(':');
        let node = root
            .get_node_or_null(parts.next().filter(|path| !path.starts_with('/'))?)?
            .try_cast::<Node3D>()
            .ok()?;
        let (part, axis) = (parts.next(), parts.next());
        let skeleton = node.clone().try_cast::<Skeleton3D>().ok().filter(|_| part.is_some());
        let order = node.get_rotation_order();
        let kind = animation.track_get_type(index);
        let property = match (kind, part) {
            (TrackType::POSITION_3D, _) => {
                Property::Position(skeleton.as_ref().map_or(1.0, |bones| bones.get_motion_scale()))
            }
            (TrackType::ROTATION_3D, _) => Property::Quaternion,
            (TrackType::SCALE_3D, _) => Property::Scale,
            (TrackType::VALUE | TrackType::BEZIER, Some(name)) => match name {
                "position" => Property::Position(1.0),
                "quaternion" => Property::Quaternion,
                "rotation" => Property::Euler(1.0, order),
                "rotation_degrees" => Property::Euler(1f32.to_radians(), order),
                "scale" => Property::Scale,
                "transform" => Property::Transform,
                "visible" => Property::Visible,
                _ => return None,
            },
            _ => return None,
        };
        let joint = match skeleton.filter(|_| !matches!(kind, TrackType::VALUE | TrackType::BEZIER)) {
            Some(skeleton) => {
                let bone =
                    Some(skeleton.find_bone(part?)).filter(|&it| it >= 0 && skeleton.is_bone_enabled(it));
                rig.bone(&skeleton, bone?)?
            }
            None => rig.node(node.instance_id())?,
        };
        let axes = [("x", Vector3Axis::X), ("y", Vector3Axis::Y), ("z", Vector3Axis::Z)];
        let axis = axes.into_iter().find(|(name, _)| axis == Some(name)).map(|(_, axis)| axis);
        Some(Self { index, joint, property, axis })
    }

    fn apply(
        &self,
        animation: &Gd<Animation>,
        time: f64,
        Local { transform: local, is_visible }: &mut Local,
    ) {
        let value = match animation.track_get_type(self.index) {
            TrackType::POSITION_3D => animation.position_track_interpolate(self.index, time).to_variant(),
            TrackType::ROTATION_3D => animation.rotation_track_interpolate(self.index, time).to_variant(),
            TrackType::SCALE_3D => animation.scale_track_interpolate(self.index, time).to_variant(),
            TrackType::BEZIER => animation.bezier_track_interpolate(self.index, time).to_variant(),
            _ => animation.value_track_interpolate(self.index, time),
        };
        let vector = |mut old: Vector3, factor: f32| match self.axis.zip(convert::number(&value)) {
            Some((axis, number)) => {
                old[axis] = number * factor;
                old
            }
            None => value.try_to::<Vector3>().map_or(old, |new| new * factor),
        };
        let scale = local.basis.get_scale();
        let turn = match scale.x * scale.y * scale.z {
            0.0 => Basis::IDENTITY,
            _ => local.basis * Basis::from_scale(scale.recip()),
        };
        match self.property {
            Property::Position(factor) => local.origin = vector(local.origin, factor),
            Property::Visible => *is_visible = value.booleanize(),
            Property::Scale => local.basis = turn * Basis::from_scale(vector(scale, 1.0)),
            Property::Transform => *local = value.try_to().unwrap_or(*local),
            Property::Euler(unit, order) => {
                let angles = vector(turn.get_euler_with(order), unit);
                local.basis = Basis::from_euler(order, angles) * Basis::from_scale(scale);
            }
            Property::Quaternion => {
                if let Some(new) = value.try_to::<Quaternion>().ok().filter(|new| new.length().is_normal()) {
                    local.basis = Basis::from_quaternion(new.normalized()) * Basis::from_scale(scale);
                }
            }
        }
    }
}
