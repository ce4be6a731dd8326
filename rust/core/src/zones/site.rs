//! A place as it lies on the ground.

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

use super::links::{Barrier, Links};
use super::{Activity, Place, Post, Shape, posts};
use crate::base::plan::Rect;
use crate::base::random::{Random, between, direction};
use crate::nav::Size;
use crate::nav::ground::{Change, Ground, Spot};

/// Points along each side of the lattice by which the ground under a place is surveyed.
const SAMPLES: u8 = 13;
/// Metres above or below a place within which a floor is its own, and what a metre outward adds.
const OWN_FLOOR: f32 = 2.0;
const HILLSIDE: f32 = 0.3;
/// Metres that the way in may move before those on their way get a new route.
const DRIFT: f32 = 1.0;
/// Metres further from the middle that the way in lies rather than where the tallest cannot stand.
const LOW_CEILING: f32 = 100.0;

/// Metres from its wall at which the way into a door lies, and the most that people go on from there to be indoors.
const DOORSTEP: f32 = 0.35;
const DOORWAY: f32 = 1.2;
/// No more get in than so many for each square metre, and so many round its edge.
const PACKED: [f32; 2] = [5.0, 4.0];

/// Where one of the grounds runs through a place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    /// The spot that routes lead to.
    pub anchor: Spot,
    /// Square metres.
    pub area: f32,
    heights: [f32; 2],
}

impl Floor {
    /// Tells the floors of one building apart.
    pub(super) fn storey(&self) -> i32 {
        (self.heights[0] / OWN_FLOOR).round() as i32
    }
}

pub(crate) struct Site {
    /// Its place among the sites.
    pub number: u32,
    /// Validated, and relative to the ground's origin.
    pub place: Place,
    to_local: Mat2,
    /// For each row of the role table.
    pub interests: Vec<f32>,
    /// For each ground.
    pub floors: Vec<Option<Floor>>,
    /// The most visitors that it takes, and that are likely.
    pub capacity: usize,
    pub most_expected: usize,
    pub posts: Vec<Post>,
    /// As of the clock's hour, and with the places that it is nested in.
    pub is_open: bool,
    pub allure: f32,
    /// The sites that it is nested in: the nearest, and the outermost or else itself.
    pub parent: Option<u32>,
    pub root: u32,
    pub children: Vec<u32>,
    pub links: Links,
    pub barrier: Option<Barrier>,
}

impl Site {
    /// `former` is what the same place was before a change.
    pub(super) fn new(number: u32, place: Place, grounds: &[Ground], former: Option<&Site>) -> Self {
        let to_local = place.basis.inverse();
        let mut site = Self {
            number,
            place,
            to_local,
            interests: Vec::new(),
            floors: Vec::new(),
            capacity: 0,
            most_expected: 0,
            posts: Vec::new(),
            is_open: true,
            allure: 1.0,
            parent: None,
            root: 0,
            children: Vec::new(),
            links: Links::default(),
            barrier: None,
        };
        let outline =
            |place: &Place| (place.position, place.basis, place.shape, place.activity == Activity::Inside);
        let is_unmoved = former.as_ref().is_some_and(|former| outline(&former.place) == outline(&site.place));
        for (index, ground) in grounds.iter().enumerate() {
            let known = former.as_ref().and_then(|former| former.floors.get(index).copied());
            let floor = known.filter(|_| is_unmoved).unwrap_or_else(|| site.survey(ground, known.flatten()));
            site.floors.push(floor);
        }
        let is_same = |former: &&Site| former.place == site.place && former.floors.len() == grounds.len();
        site.posts =
            former.filter(is_same).map_or_else(|| site.lay_out_posts(grounds), |former| former.posts.clone());
        site.count_room(grounds);
        site
    }

    /// The same site, for a `place` that lies otherwise.
    pub(super) fn relocated(&self, place: Place, grounds: &[Ground]) -> Self {
        let Self { is_open, allure, parent, root, .. } = *self;
        let (interests, children) = (self.interests.clone(), self.children.clone());
        Self {
            interests,
            is_open,
            allure,
            parent,
            root,
            children,
            links: self.links.clone(),
            ..Self::new(self.number, place, grounds, Some(self))
        }
    }

    /// Whether it lies where a ground has changed, has a spot on a tile that has gone, or a change elsewhere may have
    /// opened or shut the way to a seat.
    pub(super) fn is_touched(&self, grounds: &[Ground], changes: &[Change]) -> bool {
        let is_cut_off = |post: &Post| {
            let (ground, floor) = (&grounds[post.ground as usize], self.floors[post.ground as usize]);
            !ground.is_live(post.spot)
                || post.row.is_some_and(|it| !ground.is_live(it.gate))
                || floor.is_none_or(|it| !ground.walkable(Size::ORDINARY).leads(it.anchor, post.spot))
        };
        let lacks_seats = self.place.activity == Activity::Sit && self.posts.len() < self.place.seats.len();
        changes.iter().any(|change| change.touches(self.bounds()) || lacks_seats && !change.is_empty())
            || self
                .floors
                .iter()
                .zip(grounds)
                .any(|(floor, ground)| floor.is_some_and(|it| !ground.is_live(it.anchor)))
            || self.posts.iter().any(is_cut_off)
    }

    /// Surveys `grounds` again. Its ways in stay where they were, as far as they can.
    pub(super) fn lie_on(&mut self, grounds: &[Ground]) {
        let floor = |(ground, former): (&Ground, &Option<Floor>)| {
            let moved = |it: Floor| {
                let anchor = ground.nearest_within(ground.point(it.anchor), DRIFT, |_| true)?;
                Some(if ground.is_live(it.anchor) { it } else { Floor { anchor, ..it } })
            };
            self.survey(ground, former.and_then(moved))
        };
        self.floors = grounds.iter().zip(&self.floors).map(floor).collect();
        self.posts = self.lay_out_posts(grounds);
        self.count_room(grounds);
    }

    fn count_room(&mut self, grounds: &[Ground]) {
        self.barrier = self.find_barrier(grounds);
        let area = self.floors.iter().flatten().map(|floor| floor.area).fold(0.0, f32::max);
        let capacity = match self.place.capacity {
            0 => (area.round() as usize).max(1),
            given => usize::try_from(given).unwrap_or(usize::MAX),
        };
        self.capacity = match (self.place.activity, self.place.capacity) {
            (Activity::Exit, _) | (Activity::Inside, 0) => usize::MAX,
            (Activity::Sit, 0) => self.posts.len(),
            (Activity::Queue, 0) if !self.place.queue.is_empty() || self.place.onward.is_some() => {
                self.posts.len()
            }
            (Activity::Sit | Activity::Queue, _) => capacity.min(self.posts.len()),
            (Activity::Inside, _) => capacity,
            (_, 0) if !self.posts.is_empty() => capacity.min(self.posts.len()),
            _ => capacity.min((PACKED[0] * area + PACKED[1]) as usize),
        };
        self.most_expected = ((4.0 * area) as usize).min(4096).max(self.posts.len());
    }

    /// They lie on the ground that has most of the place.
    fn lay_out_posts(&self, grounds: &[Ground]) -> Vec<Post> {
        let floors = (0..).zip(&self.floors).filter_map(|(number, floor)| Some((number, (*floor)?)));
        let widest = floors.max_by(|a, b| a.1.area.total_cmp(&b.1.area));
        let lay_out = |(number, floor): (u32, Floor)| {
            posts::lay_out(self, number, &grounds[number as usize], floor.anchor)
        };
        widest.map(lay_out).unwrap_or_default()
    }

    /// Puts the ways in where they once were, as far as those are still inside.
    pub fn move_anchors(&mut self, anchors: &[Option<Spot>], grounds: &[Ground]) {
        for (ground, anchor) in anchors.iter().enumerate().take(self.floors.len()) {
            let anchor = anchor.filter(|it| self.edge(it.at).0 < 0.0);
            if let Some((floor, anchor)) =
                self.floors[ground].as_mut().zip(anchor).filter(|(floor, it)| floor.anchor != *it)
            {
                floor.anchor = anchor;
                self.posts = self.lay_out_posts(grounds);
                self.count_room(grounds);
            }
        }
    }

    pub fn is_door(&self) -> bool {
        self.place.activity == Activity::Inside
    }

    /// Where someone who goes in at `anchor` is indoors: towards its middle, through any wall.
    pub fn threshold(&self, anchor: Vec2) -> Vec2 {
        anchor.move_towards(self.centre(), DOORWAY)
    }

    /// Whether its activity can be done at all.
    pub fn is_usable(&self) -> bool {
        self.place.activity != Activity::Sit || !self.posts.is_empty()
    }

    pub fn centre(&self) -> Vec2 {
        self.place.position.xz()
    }

    pub fn bounds(&self) -> Rect {
        let half = self.half_size();
        Rect::around(
            Rect { min: -half, max: half }.corners().map(|corner| self.centre() + self.place.basis * corner),
        )
    }

    /// About how many metres `at` lies outside the edge, negative within, and the way out.
    pub fn edge(&self, at: Vec2) -> (f32, Vec2) {
        let local = self.to_local * (at - self.centre());
        let beyond = |outward: Vec2, limit: f32| {
            let gradient = self.to_local.transpose() * outward;
            ((local.dot(outward) - limit) / gradient.length(), gradient.normalize())
        };
        match self.place.shape {
            Shape::Circle { radius } => beyond(local.normalize_or(Vec2::X), radius),
            Shape::Box { size } => {
                let along_x = beyond(Vec2::X * local.x.signum(), size.x / 2.0);
                let along_z = beyond(Vec2::Y * local.y.signum(), size.y / 2.0);
                if along_x.0 > along_z.0 { along_x } else { along_z }
            }
        }
    }

    /// Whether feet at `height` are on the same storey as this place is for `ground`.
    pub fn is_level_with(&self, ground: u32, height: f32) -> bool {
        let [low, high] =
            self.floors[ground as usize].map_or([self.place.position.y; 2], |floor| floor.heights);
        (low - 0.75 * OWN_FLOOR..=high + 0.75 * OWN_FLOOR).contains(&height)
    }

    /// A point inside, clear of the edge.
    pub fn anywhere(&self, random: &mut Random) -> Vec2 {
        const CLEAR: f32 = 0.5;
        let half = self.half_size();
        let scale = Vec2::new(self.place.basis.x_axis.length(), self.place.basis.y_axis.length());
        let unit = match self.place.shape {
            Shape::Circle { .. } => direction(random) * between(random, 0.0, 1.0).sqrt(),
            Shape::Box { .. } => Vec2::new(between(random, -1.0, 1.0), between(random, -1.0, 1.0)),
        };
        self.centre() + self.place.basis * (unit * (half - CLEAR / scale).max(half / 2.0))
    }

    fn half_size(&self) -> Vec2 {
        match self.place.shape {
            Shape::Circle { radius } => Vec2::splat(radius),
            Shape::Box { size } => size / 2.0,
        }
    }

    /// The place's part of the largest piece that it touches: the street, and not the sealed
    /// inside of the house that it was put on.
    fn survey(&self, ground: &Ground, former: Option<Floor>) -> Option<Floor> {
        let (samples, pieces) = (self.sample(ground), ground.pieces(Size::ORDINARY));
        let rise = |spot: Spot| (ground.point(spot).y - self.place.position.y).abs();
        let least_rise = samples.iter().map(|&spot| rise(spot)).reduce(f32::min)?;
        let is_own =
            |spot: &Spot| rise(*spot) < least_rise + OWN_FLOOR + HILLSIDE * spot.at.distance(self.centre());
        let is_nearest = |spot: &&Spot| rise(**spot) < least_rise + OWN_FLOOR;
        let rank = |room: &u32| (pieces.of_room(*room).holds_body, pieces.of_room(*room).area.to_bits());
        let piece = pieces
            .number(samples.iter().filter(is_nearest).map(|&spot| ground.room_at(spot)).max_by_key(rank)?);
        let own: Vec<_> = samples
            .into_iter()
            .filter(|spot| is_own(spot) && pieces.number(ground.room_at(*spot)) == piece)
            .collect();

        let clear = if self.is_door() { DOORSTEP } else { f32::MAX };
        let badness = |spot: &Spot| {
            let stooping =
                if ground.triangle(spot.triangle).headroom.admits(Size::ADULT) { 0.0 } else { LOW_CEILING };
            ground.point(*spot).distance(self.place.position)
                - 2.0 * ground.walkable(Size::ADULT).wall_distance(*spot).min(clear)
                + stooping
        };
        let best = *own.iter().min_by(|a, b| badness(a).total_cmp(&badness(b)))?;
        let holds = |anchor: &Spot| {
            ground.point(*anchor).distance(ground.point(best)) < DRIFT
                && self.edge(anchor.at).0 < 0.0
                && pieces.number(ground.room_at(*anchor)) == piece
        };
        let heights = || own.iter().map(|&spot| ground.point(spot).y);
        let whole = 4.0 * self.half_size().element_product() * self.place.basis.determinant().abs();
        Some(Floor {
            anchor: former.map(|floor| floor.anchor).filter(holds).unwrap_or(best),
            area: whole * own.len() as f32 / f32::from(SAMPLES * SAMPLES),
            heights: [heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max)],
        })
    }

    /// For each point of a lattice over the place, the floor that is nearest in height.
    fn sample(&self, ground: &Ground) -> Vec<Spot> {
        let step = |index: u8| f32::from(2 * index + 1) / f32::from(SAMPLES) - 1.0;
        let lattice = (0..SAMPLES).flat_map(|x| (0..SAMPLES).map(move |z| Vec2::new(step(x), step(z))));
        let points = lattice.map(|unit| self.centre() + self.place.basis * (unit * self.half_size()));
        let rise = |spot: &Spot| (ground.point(*spot).y - self.place.position.y).abs();
        // The floor under a stage is none to gather on.
        let badness = |it: &Spot| {
            rise(it)
                + if ground.triangle(it.triangle).headroom.admits(Size::ORDINARY) { 0.0 } else { OWN_FLOOR }
        };
        let floors =
            points.filter_map(|at| ground.spots_at(at).min_by(|a, b| badness(a).total_cmp(&badness(b))));
        let mut samples: Vec<_> = floors.filter(|spot| self.edge(spot.at).0 < 0.0).collect();
        if samples.is_empty() {
            // A path may run between the lattice's points.
            let nearest = ground.nearest(self.place.position);
            samples.extend((ground.is_live(nearest) && self.edge(nearest.at).0 < 0.0).then_some(nearest));
        }
        samples
    }
}

/// The heights of every floor above and below `point`.
pub(super) fn floor_heights(grounds: &[Ground], point: Vec3) -> Vec<f32> {
    let floors = grounds.iter().flat_map(|ground| {
        let is_floor = |spot: &Spot| ground.triangle(spot.triangle).headroom.admits(Size::ORDINARY);
        ground.spots_at(point.xz()).filter(is_floor).map(|spot| ground.point(spot).y)
    });
    floors.collect()
}
