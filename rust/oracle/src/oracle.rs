//! Says whether a body has a way.

use glam::Vec3;

use crate::body::Body;
use crate::clearance::Clearance;
use crate::lattice::Lattice;
use crate::level::Link;
use crate::search::{self, Route};
use crate::terrain::Terrain;

/// Metres within which a walk is to end at its goal.
pub const GOAL_RADIUS: f32 = 0.3;
/// Metres beyond that radius within which the crowd takes ground that it can reach for a goal that it cannot.
pub const OUT_OF_REACH: f32 = 1.0;
/// Metres on top of both, for the bake and the lattice.
const REACH_TOLERANCE: f32 = 0.2;
/// Metres from a link's end within which a body that does not fit there may still get on or off.
const LINK_REACH: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The walk must arrive.
    Way,
    /// It must fail.
    NoWay,
    /// It must end, in either.
    Unsure,
}

#[derive(Clone, Debug)]
pub struct Walk {
    pub body: Body,
    pub from: Vec3,
    pub to: Vec3,
    pub verdict: Verdict,
    /// The shortest of the sure ways, if it was looked for.
    pub route: Option<Route>,
}

pub struct Oracle<'a> {
    pub(crate) terrain: &'a dyn Terrain,
    pub(crate) lattice: Lattice,
    /// The nodes from and to which the links lead.
    jumps: Vec<[usize; 2]>,
}

impl<'a> Oracle<'a> {
    pub fn new(terrain: &'a dyn Terrain, links: &[Link]) -> Self {
        let (lattice, mut jumps) = (Lattice::new(terrain), Vec::new());
        for link in links {
            if let [Some(from), Some(to)] = link.ends.map(|it| lattice.node_at(it)) {
                jumps.push([from, to]);
                jumps.extend(link.is_two_way.then_some([to, from]));
            }
        }
        Self { terrain, lattice, jumps }
    }

    /// None if the body cannot surely stand at both ends.
    pub fn judge(&self, body: Body, from: Vec3, to: Vec3) -> Option<Walk> {
        let sure = Clearance::sure(&self.lattice, self.terrain, body);
        let [from, to] = [from, to].map(|it| self.lattice.node_at(it).filter(|&node| sure.is_open(node)));
        Some(self.walk(&sure, &self.sure_reach(&sure, from?), body, [from?, to?]))
    }

    /// `reach` is the sure reach of the first end.
    pub(crate) fn walk(&self, sure: &Clearance, reach: &[u32], body: Body, ends: [usize; 2]) -> Walk {
        let [from, to] = ends.map(|it| self.lattice.nodes[it].point());
        let search = || search::shortest(sure, &self.sure_jumps(sure), ends[0], ends[1]);
        let (verdict, route) = match reach[ends[1]] {
            0 if self.may_get_near(body, ends[0], to) => (Verdict::Unsure, None),
            0 => (Verdict::NoWay, None),
            _ => (Verdict::Way, search()),
        };
        Walk { body, from, to, verdict, route }
    }

    fn sure_jumps(&self, sure: &Clearance) -> Vec<[usize; 2]> {
        self.jumps.iter().copied().filter(|ends| ends.iter().all(|&it| sure.is_open(it))).collect()
    }

    /// For each node, zero unless the body surely gets there.
    pub(crate) fn sure_reach(&self, sure: &Clearance, from: usize) -> Vec<u32> {
        let jumps: Vec<_> = self.sure_jumps(sure).into_iter().map(|ends| ends.map(|it| vec![it])).collect();
        reach(sure, &jumps, from)
    }

    fn may_get_near(&self, body: Body, from: usize, goal: Vec3) -> bool {
        let possible = Clearance::possible(&self.lattice, self.terrain, body);
        let near = |end: usize| self.lattice.around(self.lattice.nodes[end].point(), LINK_REACH).collect();
        let jumps: Vec<_> = self.jumps.iter().map(|ends| ends.map(near)).collect();
        let reach = reach(&possible, &jumps, from);
        self.lattice.around(goal, GOAL_RADIUS + OUT_OF_REACH + REACH_TOLERANCE).any(|it| reach[it] != 0)
    }
}

/// Marks what can be reached. A jump leads from any node of its first list to all of its second.
fn reach(clearance: &Clearance, jumps: &[[Vec<usize>; 2]], from: usize) -> Vec<u32> {
    let mut marks = vec![0; clearance.lattice.nodes.len()];
    let mut count = clearance.flood(from, &mut marks, 1);
    while std::mem::take(&mut count) > 0 {
        for [entries, exits] in jumps {
            if entries.iter().any(|&it| marks[it] != 0) {
                count += exits.iter().map(|&it| clearance.flood(it, &mut marks, 1)).sum::<usize>();
            }
        }
    }
    marks
}
