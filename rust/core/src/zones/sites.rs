//! All the places of a crowd, and the indexes by which minds find them.

use std::collections::BTreeSet;
use std::collections::HashMap;
use std::ops::{ControlFlow, Index, IndexMut};

use glam::{Vec2, Vec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::links;
use super::site::{self, Floor, Site};
use super::{Activity, Diagram, Place};
use crate::agents::{Role, Routine};
use crate::base::plan::Rect;
use crate::base::validate::Validator;
use crate::nav::ground::{Change, Ground};

type Tree = RTree<GeomWithData<Rectangle<[f32; 2]>, u32>>;

/// What the places mean to one role.
#[derive(Default)]
pub(crate) struct Appeal {
    pub attractive: Vec<u32>,
    pub shuns_any: bool,
}

#[derive(Default)]
pub(crate) struct Sites {
    all: Vec<Site>,
    by_key: HashMap<u64, u32>,
    tree: Tree,
    exit_tree: Tree,
    /// By the need that they satisfy. No home is among them.
    reliefs: HashMap<String, Tree>,
    /// For each row of the role table.
    appeals: Vec<Appeal>,
    origin: Vec3,
    /// Of the grounds, as the diagram knows them.
    bounds: Rect,
    has_new_storeys: bool,
    pub exits: Vec<u32>,
    pub is_any_shunned: bool,
    pub has_gates: bool,
    pub diagram: Diagram,
}

impl Sites {
    /// Lays `places` on `grounds`, whose origin is at `origin`. A place keeps the visitors that
    /// it had in `former`.
    pub fn new(places: &[Place], roles: &[Role], grounds: &[Ground], origin: Vec3, former: Self) -> Self {
        let mut places: Vec<_> =
            places.iter().filter_map(|place| place.validated(&mut Validator::default())).collect();
        let positions: HashMap<_, _> = places.iter().map(|it| (it.key, it.position.xz())).collect();
        for place in places.iter_mut().filter(|it| it.activity == Activity::Queue) {
            let ways = place
                .next
                .iter()
                .filter_map(|key| Some((positions.get(key)? - place.position.xz()).normalize_or_zero()));
            place.onward = ways.reduce(|sum, way| sum + way);
        }
        let bounds = grounds.iter().fold(Rect::EMPTY, |rect, ground| rect.union(ground.summary().bounds));
        let diagram =
            Diagram::new(&places, bounds.moved(origin.xz()), |at| site::floor_heights(grounds, at - origin));
        let mut former: HashMap<_, _> = former.all.into_iter().map(|site| (site.place.key, site)).collect();
        let mut sites = Self { origin, bounds, diagram, ..Self::default() };
        sites.appeals.resize_with(roles.len(), Appeal::default);
        for (index, place) in (0..).zip(places) {
            let former = former.remove(&place.key);
            let mut site = Site::new(index, place.moved(-origin), grounds, former.as_ref());
            site.interests = roles.iter().map(|role| site.place.interest_of(role)).collect();
            for (appeal, &interest) in sites.appeals.iter_mut().zip(&site.interests) {
                appeal.attractive.extend((interest > 0.0).then_some(index));
                appeal.shuns_any |= interest < 0.0;
                sites.is_any_shunned |= interest < 0.0;
            }
            sites.by_key.insert(site.place.key, index);
            sites.exits.extend((site.place.activity == Activity::Exit).then_some(index));
            sites.all.push(site);
        }
        sites.nest();
        sites.link();
        sites.plant_trees();
        sites
    }

    /// The order in which the trees give sites must follow from where they are, and not from how they came there.
    fn plant_trees(&mut self) {
        let entry = |site: &Site| {
            let Rect { min, max } = site.bounds();
            GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), site.number)
        };
        self.tree = RTree::bulk_load(self.all.iter().map(entry).collect());
        let mut reliefs = HashMap::<_, Vec<_>>::new();
        for site in self.all.iter().filter(|it| !it.place.is_tagged(Routine::HOME)) {
            site.place.satisfies.iter().for_each(|it| reliefs.entry(&it.0).or_default().push(entry(site)));
        }
        self.reliefs = reliefs.into_iter().map(|(need, all)| (need.clone(), RTree::bulk_load(all))).collect();
        self.exit_tree = RTree::bulk_load(self.exits.iter().map(|&exit| entry(&self[exit])).collect());
    }

    /// Lays one place anew that has only moved, turned or changed its shape, and says whether all who visit it can go
    /// on as they were. None if it differs in more than that.
    pub fn relocate(&mut self, place: &Place, grounds: &[Ground]) -> Option<bool> {
        let (index, origin) = (self.find(place.key)?, self.origin);
        let place = place.validated(&mut Validator::default())?;
        let (local, former) = (place.clone().moved(-origin), &self.all[index as usize]);
        let Place { position, basis, shape, focus, seats, queue, .. } = former.place.clone();
        // A gate turns to what it leads to.
        if former.links.is_in_sequence
            || former.place != (Place { position, basis, shape, focus, seats, queue, ..local.clone() })
        {
            return None;
        }
        let holds = |site: &Site| {
            let anchors: Vec<_> = site.floors.iter().map(|floor| floor.map(|it| it.anchor)).collect();
            (anchors, site.posts.len(), site.capacity, site.most_expected)
        };
        let (site, held) = (former.relocated(local, grounds), holds(former));
        let is_undisturbed = site.posts.is_empty() && holds(&site) == held;
        self[index] = site;
        self.diagram.replace(index, &place, |at| site::floor_heights(grounds, at - origin));
        self.plant_trees();
        Some(is_undisturbed)
    }

    /// A parent comes before its children, as in a scene's tree.
    fn nest(&mut self) {
        for index in 0..self.all.len() as u32 {
            let parent = self[index].place.parent.and_then(|key| self.find(key)).filter(|&it| it < index);
            (self[index].parent, self[index].root) =
                (parent, parent.map_or(index, |parent| self[parent].root));
            if let Some(parent) = parent {
                self[parent].children.push(index);
            }
        }
    }

    fn link(&mut self) {
        for index in 0..self.all.len() {
            let next: BTreeSet<_> =
                self.all[index].place.next.iter().filter_map(|&key| self.find(key)).collect();
            self.all[index].links.next = next.into_iter().collect();
        }
        links::complete(&mut self.all);
        self.has_gates = self.all.iter().any(Site::is_gate);
    }

    /// With no hour, every place is open at its plain interests.
    pub fn set_hour(&mut self, hour: Option<f32>) {
        for index in 0..self.all.len() as u32 {
            let is_within_open = self[index].parent.is_none_or(|parent| self[parent].is_open);
            let site = &mut self[index];
            site.is_open = is_within_open && hour.is_none_or(|hour| site.place.hours.is_open(hour));
            site.allure = hour.map_or(1.0, |hour| site.place.hours.factor(hour));
        }
    }

    /// Before they are laid out on other grounds.
    pub fn forget_floors(&mut self) {
        self.all.iter_mut().for_each(|site| site.floors.clear());
    }

    /// Lays those that `changes` touch on `grounds` again, and says whether there were any.
    pub fn resurvey(&mut self, grounds: &[Ground], changes: &[Change]) -> bool {
        let mut is_any_touched = false;
        for site in self.all.iter_mut().filter(|site| site.is_touched(grounds, changes)) {
            let storey = |site: &Site| site.floors.iter().flatten().map(Floor::storey).min();
            let former = storey(site);
            site.lie_on(grounds);
            self.has_new_storeys |= storey(site) != former;
            is_any_touched = true;
        }
        is_any_touched
    }

    /// Whether the diagram, or the number of floors that a site has, is out of date.
    pub fn needs_new_layout(&self, grounds: &[Ground], bounds: Rect) -> bool {
        self.has_new_storeys
            || bounds != self.bounds
            || self.all.iter().any(|it| it.floors.len() != grounds.len())
    }

    pub fn all(&self) -> &[Site] {
        &self.all
    }

    pub fn find(&self, key: u64) -> Option<u32> {
        self.by_key.get(&key).copied()
    }

    pub fn appeal(&self, role: u32) -> &Appeal {
        &self.appeals[role as usize]
    }

    /// The sites whose Voronoi cell holds `point`, which is relative to the ground's origin.
    pub fn owners(&self, point: Vec3) -> &[u32] {
        self.diagram.places_at(point + self.origin)
    }

    /// The nearest to `at` first.
    pub fn exits_from(&self, at: Vec2) -> impl Iterator<Item = u32> {
        self.exit_tree.nearest_neighbor_iter(at.into()).map(|entry| entry.data)
    }

    /// Those that satisfy `need`, the nearest to `at` first.
    pub fn satisfying(&self, need: &str, at: Vec2) -> impl Iterator<Item = u32> {
        self.reliefs
            .get(need)
            .into_iter()
            .flat_map(move |it| it.nearest_neighbor_iter(at.into()))
            .map(|entry| entry.data)
    }

    /// Calls `visit` with up to `most` sites whose bounds meet `area`.
    pub fn within(&self, area: Rect, mut most: usize, mut visit: impl FnMut(u32)) {
        let envelope = AABB::from_corners(area.min.into(), area.max.into());
        let _ = self.tree.locate_in_envelope_intersecting_int(envelope, |entry| {
            visit(entry.data);
            most -= 1;
            if most == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }
}

impl Index<u32> for Sites {
    type Output = Site;

    fn index(&self, site: u32) -> &Site {
        &self.all[site as usize]
    }
}

impl IndexMut<u32> for Sites {
    fn index_mut(&mut self, site: u32) -> &mut Site {
        &mut self.all[site as usize]
    }
}
