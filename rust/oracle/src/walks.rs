//! Draws walks whose ends have room to spare.

use glam::{Vec3, Vec3Swizzles};

use crate::body::Body;
use crate::clearance::Clearance;
use crate::oracle::{Oracle, Verdict, Walk};
use crate::random::Random;

/// The share of walks whose goal is drawn from where no sure way leads.
const CUT_OFF_SHARE: f32 = 0.24;
/// The share of ends that are drawn near a sight, and the metres from it.
const SIGHT_SHARE: f32 = 0.6;
const SIGHT_REACH: f32 = 2.0;
/// Metres between the ends at the least.
const SHORTEST: f32 = 5.0;
/// Nodes, of 0.01 m² each, over which a body can move at the least from an end. A bake may drop smaller islands.
const LEAST_ISLAND: usize = 200;
/// Draws of an end, and of a whole walk, before giving up.
const END_TRIES: usize = 300;
const WALK_TRIES: usize = 12;
/// Keeps the walks' randomness apart from that of the level with the same seed.
const SALT: u64 = 0x77a1_c5ee_d000_0000;

impl Oracle<'_> {
    /// Up to `count` walks, each for a body of its own, with their shortest routes. About a fifth have no way.
    pub fn draw_walks(&self, seed: u64, count: usize, sights: &[Vec3]) -> Vec<Walk> {
        let mut random = Random::new(seed ^ SALT);
        let draw = |_| {
            let is_cut_off = random.chance(CUT_OFF_SHARE);
            let mut draw = || (0..WALK_TRIES).find_map(|_| self.draw_walk(&mut random, sights, is_cut_off));
            draw().and_then(|walk| if walk.verdict == Verdict::Unsure { draw() } else { Some(walk) })
        };
        (0..count).filter_map(draw).collect()
    }

    fn draw_walk(&self, random: &mut Random, sights: &[Vec3], is_cut_off: bool) -> Option<Walk> {
        let body = Body::draw(random);
        let sure = Clearance::sure(&self.lattice, self.terrain, body);
        let is_spacious =
            |node: usize| sure.flood(node, &mut vec![0; self.lattice.nodes.len()], 1) >= LEAST_ISLAND;
        let from = self.draw_end(random, sights, |it| sure.is_roomy(it)).filter(|&it| is_spacious(it))?;
        let reach = self.sure_reach(&sure, from);
        let is_goal =
            |it: usize| sure.is_roomy(it) && (reach[it] == 0) == is_cut_off && self.are_far_apart(from, it);
        let to = self.draw_end(random, sights, is_goal).filter(|&it| is_spacious(it))?;
        Some(self.walk(&sure, &reach, body, [from, to]))
    }

    /// Up to `count` walks for one body, on a level of any size but with no links. Most start on its largest
    /// island. None has a route, and those with no sure way are [`Verdict::Unsure`].
    pub fn draw_walks_of(&self, body: Body, seed: u64, count: usize) -> Vec<Walk> {
        let (mut random, nodes) = (Random::new(seed ^ SALT), &self.lattice.nodes);
        let sure = Clearance::sure(&self.lattice, self.terrain, body);
        let (mut islands, mut sizes) = (vec![0; nodes.len()], vec![0]);
        for node in 0..nodes.len() {
            if islands[node] == 0 && sure.is_open(node) {
                sizes.push(sure.flood(node, &mut islands, sizes.len() as u32));
            }
        }
        let (size, largest) = (|node: usize| sizes[islands[node] as usize], sizes.iter().copied().max());
        let is_end = |node: usize| sure.is_roomy(node) && size(node) >= LEAST_ISLAND;
        let draw = |_| {
            let [starts_anywhere, ends_anywhere] = [(); 2].map(|()| random.chance(CUT_OFF_SHARE));
            let is_start = |it: usize| is_end(it) && (starts_anywhere || Some(size(it)) == largest);
            let from = self.draw_end(&mut random, &[], is_start)?;
            let is_joined = |it: usize| islands[it] == islands[from];
            let is_goal =
                |it: usize| is_end(it) && (ends_anywhere || is_joined(it)) && self.are_far_apart(from, it);
            let to = self.draw_end(&mut random, &[], is_goal)?;
            let verdict = if is_joined(to) { Verdict::Way } else { Verdict::Unsure };
            Some(Walk { body, from: nodes[from].point(), to: nodes[to].point(), verdict, route: None })
        };
        (0..count * WALK_TRIES).filter_map(draw).take(count).collect()
    }

    fn are_far_apart(&self, a: usize, b: usize) -> bool {
        self.lattice.nodes[a].point().distance(self.lattice.nodes[b].point()) >= SHORTEST
    }

    fn draw_end(
        &self,
        random: &mut Random,
        sights: &[Vec3],
        is_fit: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let at_sights = if !sights.is_empty() && random.chance(SIGHT_SHARE) { END_TRIES / 2 } else { 0 };
        let draw = |attempt: usize| {
            if attempt >= at_sights {
                return Some(random.below(self.lattice.nodes.len()));
            }
            let offset = glam::Vec2::new(random.about(SIGHT_REACH), random.about(SIGHT_REACH));
            self.lattice.node_at(sights[random.below(sights.len())] + offset.extend(0.0).xzy())
        };
        (0..END_TRIES).filter_map(draw).find(|&it| is_fit(it))
    }
}
