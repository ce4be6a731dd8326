//! The nodes under a zone that its activity uses: seats, the line of a queue, and what is watched.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};

use gentio_core::limits;
use gentio_core::{Activity, Seat};
use glam::Vec3;
use godot::classes::Marker3D;
use godot::prelude::*;

use super::LcpZone;
use crate::convert;
use crate::nodes::{CrowdSeats, path_points};

/// Nodes of one zone that are looked at for each poll. A zone with more is polled less often.
const NODES_PER_POLL: usize = 64;
/// Enough to tell that there are too many.
const MOST_SEATS: usize = 2 * limits::SEATS;

#[derive(Default)]
pub struct Furniture {
    pub seats: Vec<Seat>,
    pub queue: Vec<Vec3>,
    pub focus: Option<Vec3>,
}

impl Furniture {
    /// `zone` is in the tree.
    pub fn of(zone: &Node, activity: Activity) -> Self {
        let nodes = nodes_under(zone, activity);
        let mut furniture = Self::among(&nodes, activity);
        let seats =
            blocks(&nodes).filter(|_| activity == Activity::Sit).flat_map(|block| block.bind().seats());
        furniture.seats.extend(seats.take(MOST_SEATS));
        furniture
    }

    /// Without the seats of blocks.
    fn among(nodes: &[Gd<Node>], activity: Activity) -> Self {
        let mut markers = nodes
            .iter()
            .filter_map(|node| node.clone().try_cast::<Marker3D>().ok())
            .map(|it| it.get_global_transform());
        let seat = |Transform3D { basis, origin }| Seat {
            position: convert::to_core(origin),
            facing: -convert::to_plan(basis.col_c()),
        };
        match activity {
            Activity::Sit => Self { seats: markers.map(seat).collect(), ..Self::default() },
            Activity::Watch => {
                Self { focus: markers.next().map(|it| convert::to_core(it.origin)), ..Self::default() }
            }
            _ => Self { queue: nodes.iter().find_map(path_points).unwrap_or_default(), ..Self::default() },
        }
    }
}

fn blocks(nodes: &[Gd<Node>]) -> impl Iterator<Item = Gd<CrowdSeats>> {
    nodes.iter().filter_map(|node| node.clone().try_cast().ok())
}

/// In tree order, without what belongs to a nested zone or a post. Only for an activity that uses any.
fn nodes_under(zone: &Node, activity: Activity) -> Vec<Gd<Node>> {
    let children = |node: &Node| node.get_children().iter_shared().collect::<Vec<_>>().into_iter().rev();
    let (mut found, mut pending) = (Vec::new(), Vec::new());
    if matches!(activity, Activity::Sit | Activity::Queue | Activity::Watch) {
        pending.extend(children(zone));
    }
    while let Some(node) = pending.pop() {
        if node.is_inside_tree() && node.clone().try_cast::<LcpZone>().is_err() && !node.is_class("CrowdPost")
        {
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
                let of_block = |node: Gd<CrowdSeats>| {
                    let (block, Transform3D { basis, origin }) =
                        (node.bind().block(), node.get_global_transform());
                    let counts =
                        Vec3::new(block.rows as f32, block.columns as f32, node.bind().seat_height());
                    basis
                        .rows
                        .into_iter()
                        .chain([origin])
                        .map(convert::to_core)
                        .chain([counts, block.spacing.extend(block.rise)])
                };
                let seats = seats
                    .into_iter()
                    .flat_map(|seat| [seat.position, seat.facing.extend(0.0)])
                    .chain(blocks(&nodes).flat_map(of_block));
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
