//! Joins a tile to those round it: its sides, its nodes and its rooms.

use glam::{Vec2, Vec3Swizzles};

use super::{Door, Edge, Ground, PlacedTile, Port, Side, Span};
use crate::base::lists::Lists;
use crate::base::plan::{Rect, clip_range, crosses};
use crate::nav::size::Clearance;

/// Metres within which two sides touch. Within one mesh, anything wider is a thin wall.
pub(crate) const CRACK: f32 = 0.02;
/// The greatest difference in height across a join, in metres.
pub(crate) const STEP: f32 = 0.5;
/// Cosine of the greatest angle between two sides that face each other.
const FACING: f32 = 0.97;

/// The slots of the tiles that may join one with these `bounds`, in a fixed order.
pub(super) fn tiles_around(ground: &Ground, bounds: Rect) -> Vec<u32> {
    const WIDEST_JOIN: f32 = 2.1;
    let mut slots: Vec<_> = ground.index.within(bounds.grown(WIDEST_JOIN)).collect();
    slots.sort_unstable_by_key(|&slot| {
        (ground.tiles[slot as usize].cell, ground.tiles[slot as usize].tile.stamp)
    });
    slots
}

pub(super) fn join(ground: &mut Ground, slot: u32) {
    let own = &ground.tiles[slot as usize];
    let (mut spans, mut edges) = (own.tile.spans.clone(), Vec::new());
    let others = tiles_around(ground, own.bounds).into_iter().map(|slot| &ground.tiles[slot as usize]);
    for other in others.filter(|other| other.cell != own.cell) {
        let theirs: Vec<_> = ports_near(other, own.bounds).collect();
        for port in ports_near(own, other.bounds) {
            for (theirs, span) in theirs.iter().filter_map(|it| Some((it, matched(ground, port, it)?))) {
                spans.push((port.list, span));
                edges.extend(
                    edges_across(ground, port, theirs, span).map(|(node, it)| (node - own.first, it)),
                );
            }
        }
    }
    let edges = Lists::new(own.nodes as usize, edges);
    let spans = set_sides(ground, slot, spans);
    let tile = &mut ground.tiles[slot as usize];
    (tile.spans, tile.seam_edges) = (spans, edges);
    let (doors, link_rate) = (doors(ground, slot), link_rate(ground, slot));
    let tile = &mut ground.tiles[slot as usize];
    (tile.doors, tile.link_rate) = (doors, link_rate);
}

fn ports_near(tile: &PlacedTile, area: Rect) -> impl Iterator<Item = &Port> {
    let is_near = move |port: &&Port| Rect::around(port.ends).grown(port.reach).meets(area);
    tile.tile.ports.iter().filter(is_near)
}

/// The part of the side of `port` that leads through `theirs`.
fn matched(ground: &Ground, port: &Port, theirs: &Port) -> Option<Span> {
    let reach = port.reach.min(theirs.reach);
    if !Rect::around(port.ends).grown(reach).meets(Rect::around(theirs.ends)) {
        return None;
    }
    let [here, there] = [port, theirs].map(|it| ground.triangle(it.span.beyond));
    let rise = port.ends.map(|end| there.plane_at(end) - here.plane_at(end));
    let (from, to) = within(faced_part(port.ends, theirs.ends, reach)?, rise, STEP);
    let [start, end] = [from, to].map(|share| port.span.from + share * (port.span.to - port.span.from));
    let clearance = port.span.clearance.and(theirs.span.clearance).and(here.clearance_into(there));
    ((to - from) * port.ends[0].distance(port.ends[1]) > CRACK / 2.0).then_some(Span {
        from: start,
        to: end,
        beyond: theirs.span.beyond,
        clearance,
    })
}

/// Each with the node on the side of `port`: between the ports' ends, and between all that see each other through
/// them.
fn edges_across(
    ground: &Ground,
    port: &Port,
    theirs: &Port,
    span: Span,
) -> impl Iterator<Item = (u32, Edge)> {
    let ([here, there], at) =
        ([port, theirs].map(|it| it.span.beyond), |node: u32| ground.node(node).spot.at);
    let others = move |triangle: u32, ends: [u32; 2]| {
        ground.nodes_of(triangle).iter().copied().filter(move |node| !ends.contains(node))
    };
    let (ports, rate) = ([*port, *theirs], ground.triangle(here).rate().max(ground.triangle(there).rate()));
    let pairs =
        others(here, port.nodes).flat_map(move |own| others(there, ports[1].nodes).map(move |it| [own, it]));
    let seen = pairs.filter(move |pair| ports.iter().all(|port| crosses(pair.map(at), port.ends)));
    [[port.nodes[0], theirs.nodes[1]], [port.nodes[1], theirs.nodes[0]]].into_iter().chain(seen).map(
        move |[own, node]| {
            let toll = [here, there].map(|it| ground.triangle(it).rules.toll(at(own) - at(node)));
            let cost = rate * ground.node(own).point.distance(ground.node(node).point) + toll[0].max(toll[1]);
            (own, Edge { node, cost, clearance: span.clearance })
        },
    )
}

/// Returns the lists of `spans`. A side that is all open needs none.
fn set_sides(ground: &mut Ground, slot: u32, spans: Vec<(u32, Span)>) -> Lists<Span> {
    let sides = &ground.tiles[slot as usize].tile.partial_sides;
    let (found, mut tidied) = (Lists::new(sides.len(), spans), Vec::new());
    for (list, &(triangle, side)) in (0..).zip(sides) {
        let triangle = &mut ground.triangles[triangle as usize];
        let spans = tidy(found[list].to_vec(), triangle.side(side));
        triangle.sides[side] = Side::of(&spans, list);
        tidied.extend(spans.into_iter().map(|span| (list, span)));
    }
    Lists::new(sides.len(), tidied)
}

/// One for each other room and clearance.
fn doors(ground: &Ground, slot: u32) -> Lists<Door> {
    let tile = &ground.tiles[slot as usize];
    let room = |node: u32| {
        let triangle = ground.triangle(ground.node(node).spot.triangle);
        [triangle.tile, triangle.room]
    };
    let mut all = Vec::new();
    for node in tile.node_ids() {
        let walks = ground.edges(node).map(|edge| (edge.node, edge.clearance, false));
        let link =
            ground.link_into(node).map(|(from, _)| (from, Clearance::OPEN, ground.link_into(from).is_none()));
        for (from, clearance, is_one_way) in walks.chain(link).filter(|it| room(it.0) != room(node)) {
            let at = ground.node(from).spot.at;
            all.push((
                room(node)[1],
                Door { from: room(from), nodes: [from, node], at, clearance, is_one_way },
            ));
        }
    }
    let kind = |(room, door): &(u32, Door)| {
        (*room, ground.tiles[door.from[0] as usize].first, door.from[1], door.clearance, door.is_one_way)
    };
    all.sort_by_key(kind);
    let middlemost = |doors: &[(u32, Door)]| {
        let at = doors.iter().map(|it| it.1.at).sum::<Vec2>() / doors.len() as f32;
        let miss = |it: &&(u32, Door)| ground.node(it.1.nodes[1]).spot.at.distance_squared(at).to_bits();
        doors.iter().min_by_key(miss).map(|&(room, door)| (room, Door { at, ..door }))
    };
    Lists::new(
        tile.tile.rooms.len(),
        all.chunk_by(|a, b| kind(a) == kind(b)).filter_map(middlemost).collect(),
    )
}

fn link_rate(ground: &Ground, slot: u32) -> f32 {
    /// Metres by which a link has to beat the ground, for searches to look out for it.
    const WORTHWHILE: f32 = 0.5;
    let rate = |end: &super::LinkEnd| {
        let (from, cost) = ground.link_into(end.node)?;
        Some((cost + WORTHWHILE) / ground.node(from).point.xz().distance(ground.node(end.node).point.xz()))
    };
    ground.tiles[slot as usize].tile.link_ends.iter().filter_map(rate).fold(f32::MAX, f32::min)
}

/// The part of `range` where a quantity, given at 0 and at 1, is no further than `limit` from zero.
pub(crate) fn within(range: (f32, f32), [at_0, at_1]: [f32; 2], limit: f32) -> (f32, f32) {
    clip_range(clip_range(range, limit - at_0, limit - at_1), limit + at_0, limit + at_1)
}

/// The part of the side `a`–`b` that the side `c`–`d` faces from within `gap`.
pub(crate) fn faced_part([a, b]: [Vec2; 2], [c, d]: [Vec2; 2], gap: f32) -> Option<(f32, f32)> {
    let back = (d - c).normalize();
    let share = |point: Vec2| (point - a).dot(b - a) / a.distance_squared(b);
    let range = (share(d).max(0.0), share(c).min(1.0));
    let distances = [a, b].map(|end| back.perp_dot(end - c));
    // A side of the same thin strip is parallel too, but lies behind this one.
    let in_front = clip_range(range, CRACK - distances[0], CRACK - distances[1]);
    (back.dot((b - a).normalize()) < -FACING).then(|| within(in_front, distances, gap))
}

/// Orders the spans of a side, trims their overlaps, and closes walls and drops openings that are only cracks.
pub(crate) fn tidy(mut spans: Vec<Span>, [a, b]: [Vec2; 2]) -> Vec<Span> {
    let crack = CRACK / a.distance(b);
    spans.sort_by(|a, b| a.from.total_cmp(&b.from));
    let mut tidied: Vec<Span> = Vec::new();
    let mut reached = 0.0;
    for mut span in spans {
        if span.to - span.from.max(reached) < (crack / 2.0).min(0.25) {
            continue;
        }
        if span.from < reached + crack {
            span.from = reached;
        }
        if span.to > 1.0 - crack {
            span.to = 1.0;
        }
        reached = span.to;
        match tidied.last_mut() {
            Some(last)
                if (last.beyond, last.to, last.clearance) == (span.beyond, span.from, span.clearance) =>
            {
                last.to = span.to
            }
            _ => tidied.push(span),
        }
    }
    tidied
}
