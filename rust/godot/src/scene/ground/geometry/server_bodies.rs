//! Static bodies that were made on the physics server, as terrain addons make theirs. The server lists none, so
//! they are found by asking what a box round the whole world touches.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use gentio_core::{Rect, limits};
use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{
    BoxShape3D, Engine, PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
    ProjectSettings,
};
use godot::prelude::*;

use super::Piece;
use super::shapes::Shapes;
use crate::scene::ground::survey::Survey;
use crate::tree;

/// Of one query. Godot Physics looks at no more than 2,048 shapes, and does not say when there were more.
const MOST_HITS: usize = 1024;
/// Metres across a box that is not divided, however much is in it.
const SMALLEST_BOX: f32 = 4.0;
/// A one-sided face is touched only by a box whose middle is in front of it. So there are two boxes, with their middles
/// this far from the origin either way. It leans along no wall that is likely.
const LEAN: Vec3 = Vec3::new(0.31 * limits::DISTANCE, 0.5 * limits::DISTANCE, 0.17 * limits::DISTANCE);
/// Metres from the middle of such a box to its sides.
const REACH: f32 = 1.5 * limits::DISTANCE;

/// Whether the physics space cannot be asked just now: on a thread of its own, it can only in a physics frame.
pub fn needs_physics_frame() -> bool {
    ProjectSettings::singleton().get_setting_with_override("physics/3d/run_on_separate_thread").booleanize()
        && !Engine::singleton().is_in_physics_frame()
}

/// Adds those that belong to one of `owners`, or to no node at all.
pub fn add_all(pieces: &mut Vec<Piece>, root: &Gd<Node>, survey: &Survey, owners: &[Gd<Node>]) {
    let world = tree::world_of(root).filter(|_| !needs_physics_frame());
    let Some(space) = world.and_then(|world| world.get_direct_space_state()) else { return };
    let mut search = Search { space, found: BTreeMap::new(), skipped: Array::new(), survey };
    let around = |middle: Vec3| Rect::around([middle.xz()]).grown(REACH);
    search.look_in_parts(around(LEAN), LEAN.y);
    search.look_in(around(-LEAN), -LEAN.y);

    let (server, mut shapes) = (PhysicsServer3D::singleton(), Shapes::default());
    let owners: HashSet<_> = owners.iter().map(Gd::instance_id).collect();
    for (body, touched) in search.found {
        let owner = InstanceId::try_from_i64(server.body_get_object_instance_id(body).cast_signed());
        let node = owner.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
        if node
            .as_ref()
            .is_some_and(|node| !owners.contains(&node.instance_id()) || is_read_as_node(node, body))
            || server.body_get_mode(body) != BodyMode::STATIC
            || server.body_get_collision_layer(body) & survey.collision_mask == 0
        {
            continue;
        }
        let Ok(global) = server.body_get_state(body, BodyState::TRANSFORM).try_to::<Transform3D>() else {
            continue;
        };
        for index in touched.unwrap_or_else(|| (0..server.body_get_shape_count(body)).collect()) {
            let (shape, local) =
                (server.body_get_shape(body, index), server.body_get_shape_transform(body, index));
            let node = node.as_ref().map(Gd::instance_id);
            pieces.extend(shapes.of_server(shape).map(|it| it.placed(node, global * local)));
        }
    }
}

fn is_read_as_node(node: &Gd<Node>, body: Rid) -> bool {
    node.clone().try_cast::<godot::classes::CollisionObject3D>().is_ok_and(|it| it.get_rid() == body)
        || node.is_class("GridMap")
        || node.is_class("CSGShape3D")
}

struct Search<'a> {
    space: Gd<PhysicsDirectSpaceState3D>,
    /// Each body with those of its shapes that are enabled, if that is known.
    found: BTreeMap<Rid, Option<BTreeSet<i32>>>,
    skipped: Array<Rid>,
    survey: &'a Survey,
}

impl Search<'_> {
    /// Looks in a box over `area` whose middle is at `height`. Returns false if there is too much in it.
    fn look_in(&mut self, area: Rect, height: f32) -> bool {
        loop {
            let hits = self.hits_in(area, height);
            let (mut seen, mut repeated) = (HashSet::new(), BTreeSet::new());
            for &(body, shape) in &hits {
                self.found.entry(body).or_insert_with(|| Some(BTreeSet::new())).iter_mut().for_each(
                    |shapes| {
                        shapes.insert(shape);
                    },
                );
                repeated.extend((!seen.insert((body, shape))).then_some(body));
            }
            if hits.len() < MOST_HITS || repeated.is_empty() {
                return hits.len() < MOST_HITS;
            }
            // Jolt answers once for each triangle, and has no limit of its own.
            if self.skipped.is_empty() {
                self.skipped.extend(self.survey.bodies.iter().map(|body| body.get_rid()));
            }
            for body in repeated {
                self.found.insert(body, None);
                self.skipped.push(body);
            }
        }
    }

    /// The same, in as many parts as it takes.
    fn look_in_parts(&mut self, area: Rect, height: f32) {
        let size = area.size();
        if !self.look_in(area, height) && size.max_element() > SMALLEST_BOX {
            let half = size * if size.x >= size.y { Vec2::X } else { Vec2::Y } / 2.0;
            self.look_in_parts(Rect { max: area.max - half, ..area }, height);
            self.look_in_parts(Rect { min: area.min + half, ..area }, height);
        }
    }

    fn hits_in(&mut self, area: Rect, height: f32) -> Vec<(Rid, i32)> {
        let (mut shape, mut query) = (BoxShape3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd());
        shape.set_size(Vector3::new(area.size().x, 2.0 * REACH, area.size().y));
        // A server that has its own thread takes the size only when it is asked something.
        PhysicsServer3D::singleton().shape_get_data(shape.get_rid());
        query.set_shape(&shape);
        query.set_transform(Transform3D::new(
            Basis::IDENTITY,
            Vector3::new(area.centre().x, height, area.centre().y),
        ));
        query.set_exclude(&self.skipped);
        let hits = self.space.intersect_shape_ex(&query).max_results(MOST_HITS as i32).done();
        let read =
            |hit: VarDictionary| Some((hit.get("rid")?.try_to().ok()?, hit.get("shape")?.try_to().ok()?));
        hits.iter_shared().filter_map(read).collect()
    }
}
