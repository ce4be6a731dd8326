//! Spreads places over a sample of the ground: far from each other and from those that are there, and
//! on the most open ground near by.

use glam::{Vec3, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::base::plan::Rect;

/// A metre of height counts for this many, so that each storey gets its own places.
const HEIGHT_WEIGHT: f32 = 6.0;
/// Rounds in which each site moves to the middle of the ground that is nearest to it (Lloyd).
const ROUNDS: usize = 6;
/// Metres left free between the edges of two places.
const GAP: f32 = 1.0;
/// Places keep this share of an even lattice's spacing apart, wherever there is a choice.
const APART: f32 = 0.6;
/// What straying from a site by the whole spacing costs, where the most open ground is worth 1.
const STRAYING: f32 = 1.2;

/// A point of reachable ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lot {
    pub position: Vec3,
    /// The radius, in metres, of a circle round it that is mostly free.
    pub room: f32,
    /// From 0, hemmed in, to 1, free on all sides.
    pub openness: f32,
}

/// A place that is there already, as the circle round it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub position: Vec3,
    pub radius: f32,
}

impl Claim {
    /// Metres from `point` to its edge.
    fn distance(&self, point: Vec3) -> f32 {
        weighted(self.position).distance(weighted(point)) - self.radius
    }
}

/// Up to `count` of `lots`, which cover `area` square metres. Each one's room is cut to what its
/// neighbours leave it, and is at least `least_room`.
pub(crate) fn spread(lots: &[Lot], area: f32, claims: &[Claim], count: usize, least_room: f32) -> Vec<Lot> {
    let spacing = (area / (count + claims.len()).max(1) as f32).sqrt();
    let nearest_claim =
        |lot: &Lot| claims.iter().map(|it| it.distance(lot.position)).fold(f32::MAX, f32::min);
    // For each lot, the metres to the edge of the nearest place.
    let mut free: Vec<_> = lots.iter().map(nearest_claim).collect();
    let sites = relax(lots, claims, furthest_first(lots, free.clone(), count));

    let widest = (APART * spacing - GAP).max(2.0 * least_room) / 2.0;
    let mut chosen = Vec::new();
    for site in sites {
        let worth = |at: usize| {
            let crowding = (1.0 - free[at] / (APART * spacing - widest).max(GAP)).max(0.0);
            let straying = weighted(lots[at].position).distance(site) / spacing;
            lots[at].openness - STRAYING * straying * straying - 4.0 * crowding
        };
        let fitting = (0..lots.len()).filter(|&at| free[at] >= least_room + GAP);
        let Some((_, best)) = fitting.map(|at| (worth(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        let lot =
            Lot { room: lots[best].room.min(widest).min(free[best] - GAP).max(least_room), ..lots[best] };
        claim(&mut free, lots, Claim { position: lot.position, radius: lot.room });
        chosen.push(lot);
    }
    chosen
}

/// Gives each of `lots` a kind, in the proportions of `weights`. Places of one kind lie far apart, and the
/// kinds with the largest `radii` get the most room.
pub(crate) fn assign(lots: &[Lot], weights: &[f32], radii: &[f32]) -> Vec<usize> {
    let mut counts = vec![0_u32; weights.len()];
    let mut turns = Vec::new();
    for _ in lots {
        // Sainte-Laguë's divisors, with ties to the first kind.
        let right = |kind: &usize| weights[*kind] / (2 * counts[*kind] + 1) as f32;
        let Some(kind) = (0..weights.len()).rev().max_by(|a, b| right(a).total_cmp(&right(b))) else { break };
        turns.push((counts[kind], kind));
        counts[kind] += 1;
    }
    turns.sort_by(|a, b| a.0.cmp(&b.0).then(radii[b.1].total_cmp(&radii[a.1])));

    let extent = Rect::around(lots.iter().map(|lot| lot.position.xz())).size().length().max(1.0);
    let mut from_kin = vec![vec![extent; lots.len()]; weights.len()];
    let mut kinds = vec![None; lots.len()];
    for (_, kind) in turns {
        let worth =
            |at: &usize| from_kin[kind][*at] / extent + 0.25 * (lots[*at].room / radii[kind]).min(1.0);
        let vacant = (0..lots.len()).filter(|&at| kinds[at].is_none());
        if let Some(best) = vacant.max_by(|a, b| worth(a).total_cmp(&worth(b))) {
            kinds[best] = Some(kind);
            claim(&mut from_kin[kind], lots, Claim { position: lots[best].position, radius: 0.0 });
        }
    }
    kinds.into_iter().flatten().collect()
}

fn claim(free: &mut [f32], lots: &[Lot], claim: Claim) {
    free.iter_mut().zip(lots).for_each(|(free, lot)| *free = free.min(claim.distance(lot.position)));
}

fn weighted(point: Vec3) -> Vec3 {
    point * Vec3::new(1.0, HEIGHT_WEIGHT, 1.0)
}

fn furthest_first(lots: &[Lot], mut free: Vec<f32>, count: usize) -> Vec<Vec3> {
    let next = |_| {
        let position = lots[(0..lots.len()).max_by(|&a, &b| free[a].total_cmp(&free[b]))?].position;
        claim(&mut free, lots, Claim { position, radius: 0.0 });
        Some(weighted(position))
    };
    (0..count).map_while(next).collect()
}

fn relax(lots: &[Lot], claims: &[Claim], mut sites: Vec<Vec3>) -> Vec<Vec3> {
    for _ in 0..ROUNDS {
        let all = sites.iter().copied().chain(claims.iter().map(|claim| weighted(claim.position)));
        let tree =
            RTree::bulk_load(all.zip(0..).map(|(at, n)| GeomWithData::new(at.to_array(), n)).collect());
        let mut sums = vec![glam::DVec4::ZERO; sites.len()];
        for at in lots.iter().map(|lot| weighted(lot.position)) {
            let owner: Option<usize> = tree.nearest_neighbor(at.to_array()).map(|nearest| nearest.data);
            if let Some(sum) = owner.and_then(|owner| sums.get_mut(owner)) {
                *sum += at.as_dvec3().extend(1.0);
            }
        }
        for (site, sum) in sites.iter_mut().zip(sums).filter(|(_, sum)| sum.w > 0.0) {
            *site = (sum.truncate() / sum.w).as_vec3();
        }
    }
    sites
}
