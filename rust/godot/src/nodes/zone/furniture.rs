//! The nodes under a zone that its activity uses: seats, the line of a queue, and what is watched.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};

use gentio_core::{Activity, Seat};
use glam::Vec3;
use godot::classes::{Marker3D, Path3D};
use godot::prelude::*;

use super::LcpZone;
use crate::convert;

/// Nodes of one zone that are looked at for each poll. A zone with more is polled less often.
const NODES_PER_POLL: usize = 64;

#[derive(Default)]
pub struct Furniture {
    pub seats: Vec<Seat>,
    pub queue: Vec<Vec3>,
    pub focus: Option<Vec3>,
}

impl Furniture {
    /// `zone` is in the tree.
    pub fn of(zone: &Node, activity: Activity) -> Self {
        Self::among(&nodes_under(zone, activity), activity)
    }

    fn among(nodes: &[Gd<Node>], activity: Activity) -> Self {
        let mut markers = nodes
            .iter()
            .filter_map(|node| node.clone().try_cast::<Marker3D>().ok())
            .map(|it| it.get_global_transform());
        let seat = |Transform3D { basis, origin }| Seat {
            position: convert::to_core(origin),
            facing: -convert::to_plan(basis.col_c()),
        };
        let line = |node: &Gd<Node>| {
            let path = node.clone().try_cast::<Path3D>().ok()?;
            let (transform, points) = (
                path.get_global_transform(),
                path.get_curve().filter(|curve| curve.get_point_count() > 1)?.tessellate(),
            );
            Some(points.as_slice().iter().map(|&point| convert::to_core(transform * point)).collect())
        };
        match activity {
            Activity::Sit => Self { seats: markers.map(seat).collect(), ..Self::default() },
            Activity::Watch => {
                Self { focus: markers.next().map(|it| convert::to_core(it.origin)), ..Self::default() }
            }
            _ => Self { queue: nodes.iter().find_map(line).unwrap_or_default(), ..Self::default() },
        }
    }
}

/// In tree order, without what belongs to a nested zone. Only for an activity that uses any.
fn nodes_under(zone: &Node, activity: Activity) -> Vec<Gd<Node>> {
    let children = |node: &Node| node.get_children().iter_shared().collect::<Vec<_>>().into_iter().rev();
    let (mut found, mut pending) = (Vec::new(), Vec::new());
    if matches!(activity, Activity::Sit | Activity::Queue | Activity::Watch) {
        pending.extend(children(zone));
    }
    while let Some(node) = pending.pop() {
        if node.is_inside_tree() && node.clone().try_cast::<LcpZone>().is_err() {
            pending.extend(children(&node));
            found.push(node);
        }
    }
    found
}

/// The last fingerprint of a zone's furniture, and the polls for which it still stands.
#[derive(Default)]
pub struct FurnitureFingerprint(Cell<(u64, usize)>);

impl FurnitureFingerprint {
    pub fn poll(&self, zone: &Node, activity: Activity) -> u64 {
        self.0.set(match self.0.get() {
            (known, polls @ 1..) => (known, polls - 1),
            _ => {
                let (nodes, mut hasher) = (nodes_under(zone, activity), DefaultHasher::new());
                let Furniture { seats, queue, focus } = Furniture::among(&nodes, activity);
                let seats = seats.into_iter().flat_map(|seat| [seat.position, seat.facing.extend(0.0)]);
                seats
                    .chain(queue)
                    .chain(focus)
                    .for_each(|point| point.to_array().map(f32::to_bits).hash(&mut hasher));
                (hasher.finish(), nodes.len() / NODES_PER_POLL)
            }
        });
        self.0.get().0
    }
}
