//! `NavigationLink3D` nodes, and links that were made on the navigation server.

use std::collections::{HashMap, HashSet};

use gentio_core::{Link, LinkKind, Usage, limits};
use godot::classes::{NavigationLink3D, NavigationServer3D};
use godot::prelude::*;

use super::area::Terms;
use super::{NavigationMap, NavigationNodes};
use crate::nodes::CrowdLink;
use crate::scene::ground::shift::Offset;
use crate::{convert, report};

/// One link as Godot has it, in the level's coordinates.
#[derive(Clone, Copy)]
pub struct Reading {
    pub ends: [Vector3; 2],
    is_two_way: bool,
    terms: Terms,
    /// That of a `CrowdLink`.
    kind: Option<LinkKind>,
}

impl Reading {
    pub fn of_node(link: &Gd<NavigationLink3D>, offset: Offset) -> Self {
        let transform = offset.place(link.get_global_transform());
        Self {
            ends: [link.get_start_position(), link.get_end_position()].map(|end| transform * end),
            is_two_way: link.is_bidirectional(),
            kind: link.clone().try_cast::<CrowdLink>().ok().map(|it| it.bind().kind()),
            terms: Terms {
                travel_cost: link.get_travel_cost(),
                enter_cost: link.get_enter_cost(),
                layers: link.get_navigation_layers(),
            },
        }
    }

    fn of_server(server: &NavigationServer3D, link: Rid, offset: Offset) -> Self {
        let ends = [server.link_get_start_position(link), server.link_get_end_position(link)];
        Self {
            ends: ends.map(|end| end - convert::to_godot(offset.metres())),
            is_two_way: server.link_is_bidirectional(link),
            kind: None,
            terms: Terms {
                travel_cost: server.link_get_travel_cost(link),
                enter_cost: server.link_get_enter_cost(link),
                layers: server.link_get_navigation_layers(link),
            },
        }
    }

    pub fn is_like(&self, other: &Self, offset: Offset) -> bool {
        (self.is_two_way, self.kind, self.terms.bits()) == (other.is_two_way, other.kind, other.terms.bits())
            && self.ends.into_iter().zip(other.ends).all(|(a, b)| offset.is_same_point(a, b))
    }

    fn to_link(self, warn: impl Fn(String)) -> Option<Link> {
        let ends = self.ends.map(convert::to_core);
        if !ends.into_iter().all(limits::is_in_range) {
            warn("it is left out, for an end that is not finite or too far away. Move its ends onto the ground".into());
            return None;
        }
        let Terms { travel_cost: cost, enter_cost, layers } = self.terms.checked(warn);
        let ([factor, entry], usage) =
            (self.kind.unwrap_or_default().costs(), self.kind.map_or(Usage::Free, |_| Usage::Conveyor));
        Some(Link {
            ends,
            is_two_way: self.is_two_way,
            cost: cost * factor,
            enter_cost: enter_cost + entry,
            layers,
            usage,
        })
    }
}

#[derive(Clone, Default)]
pub struct Links {
    all: Vec<(Rid, Reading, Option<Link>)>,
    /// Those on the map that are known to be the links of nodes.
    of_nodes: HashSet<Rid>,
    pub has_any_of_server: bool,
}

impl Links {
    /// Returns whether any has changed.
    pub fn read(&mut self, nodes: &NavigationNodes, map: &NavigationMap, offset: Offset) -> bool {
        let server = NavigationServer3D::singleton();
        let (mut former, mut is_same): (HashMap<_, _>, _) =
            (self.all.drain(..).map(|it| (it.0, it)).collect(), true);
        let made_on_server = self.made_on_server(map);
        let of_nodes = nodes.links.iter().map(|node| (node.get_rid(), Some(node)));
        for (rid, node) in of_nodes.chain(made_on_server.into_iter().map(|rid| (rid, None))) {
            let reading = match node {
                Some(node) if nodes.is_unchanged(node.instance_id()) => {
                    self.all.extend(former.remove(&rid));
                    continue;
                }
                Some(node) if !node.is_enabled() || node.get_navigation_map() != map.rid => continue,
                Some(node) => Reading::of_node(node, offset),
                None => Reading::of_server(&server, rid, offset),
            };
            let warn = |problem| match node {
                Some(node) => report::warning(node.upcast_ref(), problem),
                None => godot_warn!("The link {rid} of NavigationServer3D: {problem}."),
            };
            let kept = former.remove(&rid).filter(|was| was.1.is_like(&reading, offset));
            is_same &= kept.is_some();
            self.all.push(kept.unwrap_or_else(|| (rid, reading, reading.to_link(warn))));
        }
        !(is_same && former.is_empty())
    }

    pub fn all(&self) -> Vec<Link> {
        self.all.iter().filter_map(|it| it.2).collect()
    }

    /// The enabled ones. A node's link stays on the server for a moment after the node has gone.
    fn made_on_server(&mut self, map: &NavigationMap) -> Vec<Rid> {
        let server = NavigationServer3D::singleton();
        let on_map = if map.exists { server.map_get_links(map.rid) } else { Array::new() };
        let is_of_node = |link| {
            let owner = InstanceId::try_from_i64(server.link_get_owner_id(link).cast_signed());
            owner.is_some_and(|id| {
                Gd::<Object>::try_from_instance_id(id).ok().is_none_or(|it| it.is_class("NavigationLink3D"))
            })
        };
        let (of_nodes, mut others): (Vec<_>, Vec<_>) =
            on_map.iter_shared().partition(|link| self.of_nodes.contains(link) || is_of_node(*link));
        self.of_nodes = of_nodes.into_iter().collect();
        self.has_any_of_server = !others.is_empty();
        others.retain(|&link| server.link_get_enabled(link));
        others.sort_unstable();
        others
    }
}
