//! The spots that a place's activity gives its visitors: seats, places in a circle, in an audience or in a line.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::rows::{self, Row};
use super::{Activity, Site};
use crate::base::limits;
use crate::base::math::unit_at;
use crate::base::plan::lift;
use crate::base::random::{self, Purpose, Random};
use crate::nav::Size;
use crate::nav::ground::{Ground, Spot, Walkable};

/// Posts that are made for one place. Visitors beyond them stroll.
const MOST: usize = 4096;
/// Metres between the middles of circles, from a middle to those who stand round it, and the people in one.
const CIRCLE_PITCH: f32 = 2.5;
const CIRCLE_RADIUS: f32 = 0.62;
const CIRCLE_SIZES: [u8; 4] = [3, 4, 4, 5];
/// The least and the most metres between those at the front of an audience, the share by which its back is stretched, and
/// the metres from what they watch.
const AUDIENCE_PITCH: [f32; 2] = [0.52, 0.78];
const THINNING: f32 = 0.2;
const STAGE: f32 = 2.2;
/// Metres between those in a line, and the most of them in a line that is its own, in a gate's, and along a path.
const LINE_PITCH: f32 = 0.72;
const OWN_LINE: usize = 48;
const GATE_LINE: usize = 24;
const LONGEST_LINE: usize = 512;
/// Metres from a seat, or a point of a line, within which there must be ground.
const REACH: f32 = 2.0;
/// Metres above the floor from which something may be sat on.
const LOWEST_SEAT: f32 = 0.25;
/// Metres that a post keeps from walls and from the place's edge.
const CLEAR: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Post {
    /// The ground that `spot` is on.
    pub ground: u32,
    /// Where they stand, or from where they sit down.
    pub spot: Spot,
    pub seat: Option<Vec3>,
    pub facing: Vec2,
    /// The posts of one circle are consecutive: the first, and the one after the last.
    pub circle: [u16; 2],
    /// Metres that someone would walk further for a post that has none of this.
    pub drawback: f32,
    pub row: Option<Row>,
}

struct Layout<'a> {
    site: &'a Site,
    number: u32,
    ground: Walkable<'a>,
    anchor: Spot,
    random: Random,
}

/// The posts of `site`, on the ground numbered `number`.
pub(super) fn lay_out(site: &Site, number: u32, ground: &Ground, anchor: Spot) -> Vec<Post> {
    let [x, z] = anchor.at.round().to_array().map(|it| it as i64 as u64);
    let (random, ground) = (random::keyed(0, x, Purpose::Posts, z), ground.walkable(Size::ORDINARY));
    let mut layout = Layout { site, number, ground, anchor, random };
    match site.place.activity {
        Activity::Stroll | Activity::Exit | Activity::Inside => Vec::new(),
        Activity::Talk => layout.circles(),
        Activity::Sit => layout.seats(),
        Activity::Queue => layout.line(),
        Activity::Watch => layout.audience(),
    }
}

impl Layout<'_> {
    fn post(&self, spot: Spot, facing: Vec2) -> Post {
        let facing = facing.normalize_or(Vec2::NEG_Y);
        Post { ground: self.number, spot, seat: None, facing, circle: [0; 2], drawback: 0.0, row: None }
    }

    /// None if ground that the place does not lead to is clearly nearer, and is not the top of a bench or a table.
    fn near(&self, point: Vec3) -> Option<Spot> {
        let spot = self.ground.nearest_reached(self.anchor, point, REACH)?;
        let feet = self.ground.point(spot);
        let is_behind_wall = |it: Spot| {
            self.ground.point(it).y < feet.y + LOWEST_SEAT
                && self.ground.fits(it)
                && !self.ground.leads(self.anchor, it)
        };
        let nearer = (feet.distance(point) - CLEAR).max(0.0);
        self.ground.nearest_within(point, nearer, is_behind_wall).is_none().then_some(spot)
    }

    /// The place's own floor at `at`, if there is room to stand.
    fn inside(&self, at: Vec2) -> Option<Spot> {
        let is_own = |spot: &Spot| {
            self.ground.leads(self.anchor, *spot)
                && self.ground.leads(*spot, self.anchor)
                && self.site.is_level_with(self.number, self.ground.point(*spot).y)
                && self.ground.wall_distance(*spot) > CLEAR
        };
        (self.site.edge(at).0 < -CLEAR).then(|| self.ground.spots_at(at).find(is_own)).flatten()
    }

    /// Points of a shaken hexagonal lattice round `centre`, the nearest first.
    fn lattice(&mut self, centre: Vec2, pitch: f32, shake: f32) -> Vec<Vec2> {
        const MOST_ROWS: f32 = 72.0;
        let bounds = self.site.bounds();
        let centre = centre.clamp(bounds.min, bounds.max);
        let cell = Vec2::new(pitch, pitch * 0.75_f32.sqrt());
        let [low, high] = [bounds.min, bounds.max].map(|corner| {
            ((corner - centre) / cell).clamp(Vec2::splat(-MOST_ROWS), Vec2::splat(MOST_ROWS)).as_ivec2()
        });
        let mut points = Vec::new();
        for row in low.y..=high.y {
            for column in low.x - 1..=high.x {
                let exact = Vec2::new(column as f32 + (row & 1) as f32 / 2.0, row as f32) * cell;
                points.push(centre + exact + random::direction(&mut self.random) * shake);
            }
        }
        points.sort_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)));
        points
    }

    fn circles(&mut self) -> Vec<Post> {
        let mut posts = Vec::new();
        for (number, middle) in self.lattice(self.anchor.at, CIRCLE_PITCH, 0.2).into_iter().enumerate() {
            let size = CIRCLE_SIZES[number % CIRCLE_SIZES.len()];
            let first = random::direction(&mut self.random);
            let Some(centre) = self.inside(middle).filter(|_| posts.len() < MOST) else { continue };
            // The second to come stands across from the first.
            let seats = (0..size).step_by(2).chain((1..size).step_by(2));
            let outward = seats.map(|seat| first.rotate(unit_at(TAU * f32::from(seat) / f32::from(size))));
            let radius = CIRCLE_RADIUS * (0.6 + 0.1 * f32::from(size));
            let place = |outward: Vec2| {
                let spot = self.inside(middle + outward * radius)?;
                self.ground.trace(centre, spot.at).wall.is_none().then(|| self.post(spot, -outward))
            };
            let members: Vec<_> = outward.filter_map(place).collect();
            let circle = [posts.len(), posts.len() + members.len()].map(|index| index as u16);
            if members.len() >= 2 {
                let ranked = (0_u8..).zip(members);
                posts.extend(ranked.map(|(rank, post)| Post {
                    circle,
                    drawback: 2.0 * f32::from(rank),
                    ..post
                }));
            }
        }
        posts
    }

    fn seats(&self) -> Vec<Post> {
        const LEGS: f32 = 0.45;
        let posts = self.site.place.seats.iter().take(limits::SEATS).filter_map(|seat| {
            let facing = seat.facing.normalize_or(Vec2::NEG_Y);
            let spot = self.floor_before_seat(seat.position + lift(facing * LEGS, 0.0))?;
            Some(Post { seat: Some(seat.position), ..self.post(spot, facing) })
        });
        let mut posts: Vec<_> = posts.collect();
        rows::find(&mut posts, self.ground);
        posts
    }

    /// In a stand the top of a bench can be walked on from the tier behind, and is nearer to the `knees` than their floor.
    fn floor_before_seat(&self, knees: Vec3) -> Option<Spot> {
        const SHINS: f32 = 0.45;
        let (level, off) = (self.near(knees)?, |spot: Spot| spot.at.distance(knees.xz()));
        let below = (off(level) > 0.05).then(|| self.near(knees - Vec3::Y * SHINS)).flatten();
        Some(below.filter(|&it| off(it) < off(level)).unwrap_or(level))
    }

    /// As close as its capacity needs, and closest at the front.
    fn audience(&mut self) -> Vec<Post> {
        let focus = self.site.place.focus.unwrap_or(self.site.place.position).xz();
        let stage = STAGE.min(self.site.bounds().size().min_element() / 5.0);
        let bounds = self.site.bounds();
        let (front, depth) = (focus.clamp(bounds.min, bounds.max), bounds.size().max_element());
        let spread = |at: Vec2| front + (at - front) * (1.0 + THINNING * at.distance(front) / depth);
        let (wanted, mut pitch) = (MOST.min(self.site.place.capacity as usize), AUDIENCE_PITCH[1]);
        loop {
            let points = self.lattice(focus, pitch, 0.14 * pitch).into_iter().map(spread);
            let post = |spot: Spot| Post {
                drawback: 6.0 * spot.at.distance(focus),
                ..self.post(spot, focus - spot.at)
            };
            let spots = points.filter(|at| at.distance(focus) > stage).filter_map(|at| self.inside(at));
            let posts: Vec<_> = spots.map(post).take(MOST).collect();
            if posts.len() >= wanted || pitch <= AUDIENCE_PITCH[0] {
                return posts;
            }
            pitch = (0.97 * pitch * (posts.len() as f32 / wanted as f32).sqrt()).max(AUDIENCE_PITCH[0]);
        }
    }

    /// Each faces the one before, and the head on along the line.
    fn line(&mut self) -> Vec<Post> {
        let behind = self.behind();
        let spots = Some(self.along_path()).filter(|spots| !spots.is_empty());
        let spots = spots.unwrap_or_else(|| self.own_line(behind));
        let facing =
            |index: usize| spots.get(index.max(1)).map_or(-behind, |it| spots[index.max(1) - 1].at - it.at);
        (0..spots.len()).map(|index| self.post(spots[index], facing(index))).collect()
    }

    /// A gate's line leads away from what follows it, along one of its axes that has the room.
    fn behind(&self) -> Vec2 {
        const ROOM: f32 = 3.0;
        let [x, z] =
            [self.site.place.basis.x_axis, self.site.place.basis.y_axis].map(|it| it.normalize_or(Vec2::Y));
        let Some(onward) = self.site.place.onward else { return z };
        let run = |way: Vec2| self.ground.free_run(self.anchor, way, ROOM, f32::MAX);
        let merit = |way: Vec2| run(way) + run(-way) - way.dot(onward.normalize_or_zero());
        [x, -x, -z, z].into_iter().max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(z)
    }

    fn along_path(&self) -> Vec<Spot> {
        let (mut path, centre) = (self.site.place.queue.clone(), self.site.place.position);
        if path.first().zip(path.last()).is_some_and(|(a, b)| b.distance(centre) < a.distance(centre)) {
            path.reverse();
        }
        let (mut points, mut next) = (Vec::new(), 0.0);
        for leg in path.windows(2) {
            let length = leg[0].distance(leg[1]);
            while next <= length && points.len() < LONGEST_LINE {
                points.push(leg[0].move_towards(leg[1], next));
                next += LINE_PITCH;
            }
            next -= length;
        }
        let mut spots: Vec<_> = points.into_iter().filter_map(|point| self.near(point)).collect();
        spots.dedup_by(|next, last| next.at.distance(last.at) < LINE_PITCH / 2.0);
        spots
    }

    /// It starts at the middle, and bends where it meets a wall, itself or, unless it is a gate's, the edge.
    fn own_line(&mut self, mut direction: Vec2) -> Vec<Spot> {
        const BENDS: [f32; 7] = [0.0, 0.5, -0.5, 1.0, -1.0, 1.6, -1.6];
        let mut spots = vec![self.anchor];
        while spots.len() < if self.site.place.onward.is_some() { GATE_LINE } else { OWN_LINE } {
            let (last, sway) = (spots[spots.len() - 1], random::between(&mut self.random, -0.12, 0.12));
            let step = |bend: f32| {
                let way = direction.rotate(unit_at(bend));
                let at = last.at + way.rotate(unit_at(sway)) * LINE_PITCH;
                let beyond = || {
                    let spot = self.ground.trace(last, at).end;
                    let is_clear = self.ground.wall_distance(spot) > CLEAR / 2.0
                        && !self.ground.triangle(spot.triangle).rules.is_road;
                    (self.site.place.onward.is_some() && spot.at == at && is_clear).then_some(spot)
                };
                let spot = self.inside(at).or_else(beyond)?;
                let is_apart =
                    spots.iter().rev().skip(1).all(|it| it.at.distance(spot.at) > 1.3 * LINE_PITCH);
                (is_apart && self.ground.trace(last, spot.at).wall.is_none()).then_some((spot, way))
            };
            let Some((spot, way)) = BENDS.into_iter().find_map(step) else { break };
            spots.push(spot);
            direction = way;
        }
        spots
    }
}
