//! Reads the nodes of the group `gentio_carrier`: the deck of each once, and its place at every tick.

use std::collections::HashMap;
use std::sync::Arc;

use gentio_core::{Activity, BakeSettings, Carrier, Deck, DeckError, Patch, Rect, SceneChange, Seat, limits};
use glam::{Affine3A, Vec3, Vec3Swizzles};
use godot::classes::PhysicsBody3D;
use godot::prelude::*;

use super::GroundSettings;
use super::geometry::Geometry;
use super::geometry::solids::{self, Extent};
use super::navigation::{Area, NavigationMap};
use super::shift::Offset;
use super::survey::Survey;
use crate::nodes::{self, Furniture};
use crate::runner::Runner;
use crate::scene::Host;
use crate::tree::{self, Look};
use crate::{convert, report};

/// Metres and degrees, of a deck that is baked.
const STEP: f32 = 0.3;
const SLOPE: f32 = 45.0;

struct Known {
    name: String,
    /// How many nodes it had when they were last counted, and those that its deck was read from.
    nodes: usize,
    parts: Vec<InstanceId>,
    deck: Result<Arc<Deck>, DeckError>,
}

#[derive(Default)]
pub struct CarrierReader {
    /// As they were last listed, with any past the limit.
    nodes: Vec<Gd<Node3D>>,
    known: HashMap<u64, Known>,
    /// Those that went last.
    gone: HashMap<u64, Known>,
    has_names: bool,
    /// How many are past the limit.
    excess: usize,
}

impl CarrierReader {
    pub fn nodes(&self) -> &[Gd<Node3D>] {
        &self.nodes
    }

    /// Has the next reading name them anew.
    pub fn forget(&mut self) {
        self.has_names = false;
    }

    /// Says whether any has come, gone or changed its deck. A level that is out of the tree keeps those that it had.
    pub fn look(&mut self, host: &Host, runner: &mut Runner, look: Look) -> bool {
        if host.level.is_inside_tree() {
            self.nodes = nodes::carriers(&host.level);
        }
        if !host.level.is_inside_tree() || (self.nodes.is_empty() && self.known.is_empty()) {
            return false;
        }
        self.excess = self.nodes.len().saturating_sub(limits::CARRIERS);
        let (mut former, mut has_changed, mut carriers) =
            (std::mem::take(&mut self.known), false, Vec::new());
        for node in self.nodes.iter().take(limits::CARRIERS) {
            let (key, plain) = (convert::key(node), node.clone().upcast::<Node>());
            let count = || plain.find_children_ex("*").owned(false).done().len();
            let kept = former.remove(&key).and_then(|it| {
                let nodes = if look == Look::Glance { it.nodes } else { count() };
                (nodes == it.nodes || parts_of(&plain) == it.parts).then_some(Known { nodes, ..it })
            });
            has_changed |= kept.is_none();
            let mut known = kept.unwrap_or_else(|| Known {
                name: String::new(),
                nodes: count(),
                parts: parts_of(&plain),
                deck: deck_of(node),
            });
            if known.name.is_empty() || !self.has_names {
                known.name = tree::name_within(&host.level, &plain);
            }
            carriers.extend(known.deck.iter().map(|deck| Carrier {
                key,
                name: known.name.clone(),
                deck: deck.clone(),
                pose: pose_of(node),
            }));
            self.known.insert(key, known);
        }
        self.has_names = true;
        runner.submit(SceneChange::Carriers(carriers));
        if !former.is_empty() {
            (self.gone, has_changed) = (former, true);
        }
        has_changed
    }

    pub fn problems(&self) -> Vec<String> {
        let message = |(&key, known): (_, &Known)| {
            Some(report::message(&*convert::node_of::<Node>(key)?, known.deck.as_ref().err()?))
        };
        let excess = format!(
            "The group gentio_carrier has over {} nodes, and the last {} carry nobody. Use fewer.",
            limits::CARRIERS,
            self.excess
        );
        self.known.iter().filter_map(message).chain((self.excess > 0).then_some(excess)).collect()
    }

    /// The problem of one that has gone with `count` people aboard.
    pub fn loss(&self, key: u64, count: u32) -> String {
        let name = self.gone.get(&key).map_or("", |it| &it.name);
        format!(
            "the carrier \"{name}\" left the level with {count} aboard, who are put on the ground near by or at its last stop. Let them off first, or despawn them"
        )
    }
}

fn pose_of(node: &Node3D) -> Affine3A {
    let (_, rotation, translation) =
        convert::affine(node.get_global_transform()).to_scale_rotation_translation();
    Affine3A { matrix3: glam::Mat3A::from_quat(rotation.normalize()), translation: translation.into() }
}

/// The nodes that may hold its floor, in the order in which they are tried.
fn holders(carrier: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::once(carrier.clone())
        .chain(tree::children::<PhysicsBody3D>(carrier).into_iter().map(Gd::upcast))
}

/// The nodes that may shape its deck or give it seats. A sound, a light or a character that comes aboard is none.
fn parts_of(carrier: &Gd<Node>) -> Vec<InstanceId> {
    const SHAPING: [&str; 7] = [
        "GeometryInstance3D",
        "CollisionShape3D",
        "CollisionPolygon3D",
        "GridMap",
        "NavigationRegion3D",
        "Marker3D",
        "CrowdSeats",
    ];
    let holders = holders(carrier).filter(|it| it == carrier || !it.is_class("CharacterBody3D"));
    let solid = holders.flat_map(|it| Survey::of(&it, GroundSettings::default().collision_mask).solid);
    solid
        .filter(|node| SHAPING.iter().any(|&class| node.is_class(class)))
        .map(|it| it.instance_id())
        .collect()
}

/// A body under it counts as a door, unless there is no floor without it.
fn deck_of(carrier: &Gd<Node3D>) -> Result<Arc<Deck>, DeckError> {
    let (root, inverse) = (carrier.clone().upcast::<Node>(), pose_of(carrier).inverse());
    let own = |Seat { position, facing }| Seat {
        position: inverse.transform_point3(position),
        facing: inverse.transform_vector3(Vec3::new(facing.x, 0.0, facing.y)).xz(),
    };
    let seats: Vec<_> = Furniture::of(&root, Activity::Sit).seats.into_iter().map(own).collect();
    let mut decks = holders(&root).map(|it| read(&it, inverse, seats.clone()));
    decks
        .find(|it| it.as_ref().err() != Some(&DeckError::Empty))
        .unwrap_or(Err(DeckError::Empty))
        .map(Arc::new)
}

/// Of the regions under `root` or, with none, of its meshes and colliders. `inverse` leads into the carrier's frame.
fn read(root: &Gd<Node>, inverse: Affine3A, seats: Vec<Seat>) -> Result<Deck, DeckError> {
    let settings = GroundSettings::default();
    let survey = Survey::of(root, settings.collision_mask);
    let extent = Extent { area: settings.area(), endless: Rect::EMPTY };
    let mut solids = solids::read(Geometry::of_nodes(&survey).pieces.iter(), extent, Vec3::ZERO)
        .map_err(|_| DeckError::TooLarge)?
        .meshes;
    let regions = survey.navigation.regions.iter().filter(|it| it.is_enabled());
    let patches = regions
        .filter_map(|it| Area::of_region(it, &NavigationMap::default(), Offset::default()))
        .map(|it| it.read(drop));
    let mut patch =
        patches.reduce(|all, more| Patch { triangles: [all.triangles, more.triangles].concat(), ..all });
    let faces = solids
        .iter_mut()
        .flat_map(|it| &mut it.faces)
        .chain(patch.iter_mut().flat_map(|it| &mut it.triangles));
    faces.flatten().for_each(|corner| *corner = inverse.transform_point3(*corner));
    match patch {
        Some(patch) => Deck::new(patch, &solids, seats),
        None => Deck::baked(solids, BakeSettings { step_height: STEP, slope: SLOPE, bounds: None }, seats),
    }
}
