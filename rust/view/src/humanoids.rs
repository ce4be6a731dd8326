//! The crowd as animated figures: finds those whom a camera sees, and fills the sectors whose turn it is.

use gentio_core::{Movement, Pose, Role, Search, Snapshot, Viewpoint};
use gentio_figures::Look;
use gentio_figures::built_in::Figure;
use glam::Vec3Swizzles;
use rustc_hash::FxHashMap;

use crate::instancer::Moment;
use crate::look_table::{LookTable, RoleLooks};
use crate::person::{TINY, Tint, VisiblePerson};
use crate::sectors::{Sector, SectorId, Sectors};
use crate::settings::{Lamp, Settings};
use crate::surroundings::{Level, PropSize, Sights};
use crate::tiers::TriangleBudget;
use crate::variation::look_seed_of;

/// Metres outside a view within which people still cast shadows: an adult's is as long under a sun 13° high.
const SHADOW_REACH: f32 = 8.0;
/// From so many pixels a metre a sector is filled at every tick. With each halving of that it is filled half as often,
/// from `SOONEST` to `LATEST` seconds apart, so that someone who turns is about half a pixel from where they are drawn.
const EVERY_TICK: f32 = 24.0;
const SOONEST: f64 = 1.0 / 15.0;
const LATEST: f64 = 4.0 / 15.0;
/// Metres beyond a sector within which it looks for those who have just left it.
const FRINGE: f32 = 3.0;
/// Metres that a camera moves before it counts as seeing something else.
const CAMERA_STEP: f32 = 2.0;

/// What is asked of a filling.
#[derive(Clone, Copy)]
pub struct Request {
    /// How far through the last tick people are taken.
    pub blend: f32,
    /// Whether every sector is filled, and not only those whose turn it is.
    pub is_whole: bool,
    /// See [`Search`].
    pub has_margins: bool,
}

#[derive(Default)]
pub struct Humanoids {
    pub sectors: Sectors,
    /// Those that a mesh may be lit by only a few of.
    pub lamps: Vec<Lamp>,
    pub sights: Sights,
    /// By the key of the mesh. Any other is not drawn.
    pub props: FxHashMap<u64, PropSize>,
    looks: LookTable,
    budget: TriangleBudget,
    lacking: Vec<Figure>,
}

impl Humanoids {
    /// Returns the number by which roles and batches name it. `figure` is the built-in one that it is.
    pub fn add_look(&mut self, look: &Look, figure: Option<Figure>) -> usize {
        self.lacking.retain(|&it| Some(it) != figure);
        self.looks.add(look, figure)
    }

    /// Frees the number of a look that no role has any longer.
    pub fn remove_look(&mut self, number: usize) {
        self.looks.remove(number);
        self.sectors = Sectors::default();
    }

    /// `looks` has one for each of `roles`, which are the world's rows. Call it before [`Self::fill`] whenever
    /// either may have changed.
    pub fn set_roles(&mut self, roles: &[Role], looks: Vec<RoleLooks>) {
        self.looks.set_roles(roles, looks).into_iter().for_each(|figure| note(&mut self.lacking, figure));
    }

    /// The figures that have to be added. Until then their people are left out.
    pub fn lacking(&self) -> &[Figure] {
        &self.lacking
    }

    /// Whether the same people at the same time would give the same instances again.
    pub fn is_settled(&self) -> bool {
        !self.budget.is_easing
    }

    /// Whether what has been filled with margins still serves for these cameras.
    pub fn serves<'a>(&self, cameras: impl Iterator<Item = &'a Viewpoint> + Clone) -> bool {
        self.sectors.0.values().all(|sector| serves(sector, cameras.clone()))
    }

    pub fn fill(&mut self, snapshot: Snapshot, request: Request, settings: &Settings) {
        let (time, poses) = (snapshot.time_at(request.blend), snapshot.poses());
        self.sectors.join(&self.lamps);
        let is_due = |(number, (&id, sector)): (usize, (&SectorId, &Sector))| {
            // Neighbours have their turns at different ticks.
            let turn = |time: f64, period: f64| (time / period + (number % 8) as f64 / 8.0 + 1e-3).floor();
            let has_turn =
                period(snapshot, sector).is_none_or(|it| turn(time, it) != turn(sector.instancer.time(), it));
            (request.is_whole || has_turn || !serves(sector, poses.cameras())).then_some(id)
        };
        let due: Vec<_> = self.sectors.0.iter().enumerate().filter_map(is_due).collect();
        let gathered: Vec<_> =
            due.iter().map(|&id| self.gather(id, &due, snapshot, request, settings)).collect();
        let mut filled = Vec::new();
        for (&id, people) in due.iter().zip(gathered) {
            self.sectors.share_out(id, people, &self.lamps, &mut filled);
        }
        let (looks, sectors) = (&self.looks.infos, &mut self.sectors.0);
        for (id, people) in &filled {
            let near = people.iter().filter(|it| looks[it.look].costs.is_near(it)).copied().collect();
            sectors.entry(*id).and_modify(|sector| sector.near = near);
        }
        let near = sectors.values().flat_map(|sector| &sector.near);
        let squeeze = self.budget.fit(near, |look| &looks[look].costs, settings.triangles);
        for (id, people) in filled {
            let Some(sector) = sectors.get_mut(&id) else { continue };
            let lasts = period(snapshot, sector).map_or(snapshot.last_tick(), |it| it as f32);
            let level = Level { snapshot, sights: &self.sights, props: &self.props };
            sector.instancer.fill(&people, looks, Moment { time, lasts, squeeze }, &level);
            sector.cameras = request.has_margins.then(|| poses.cameras().copied().collect());
        }
    }

    /// Those in the sector `id`, and those who have left it for one that is not `due` and does not have them yet.
    fn gather(
        &mut self,
        id: SectorId,
        due: &[SectorId],
        snapshot: Snapshot,
        request: Request,
        settings: &Settings,
    ) -> Vec<VisiblePerson> {
        let (time, sectors, mut people) = (snapshot.time_at(request.blend), &self.sectors.0, Vec::new());
        let sector = &sectors[&id];
        let has_just_left = |pose: &Pose| {
            let next =
                sectors.iter().find(|it| it.1.holds(pose.position.xz())).filter(|it| !due.contains(it.0));
            // It is better that two draw someone for a moment than that neither does.
            let seconds = next.map(|it| 1.2 * (time - it.1.instancer.time()) as f32);
            seconds.is_some_and(|seconds| sector.holds((pose.position - pose.velocity * seconds).xz()))
        };
        let reach = if settings.casts_shadows { SHADOW_REACH } else { 0.0 };
        let search = Search { area: sector.area.grown(FRINGE), reach, has_margins: request.has_margins };
        snapshot.poses().visit_seen(request.blend, search, |pose| {
            let [is_in_view, is_in_reserve] =
                [pose.is_in_view, pose.is_in_reserve].map(|it| it && settings.shows_bodies);
            let casts_shadow = settings.casts_shadows && pose.distance <= settings.shadow_distance;
            let is_own = sector.holds(pose.position.xz()) || has_just_left(&pose);
            if !is_own
                || pose.distance > settings.draw_distance
                || !(is_in_view || is_in_reserve || casts_shadow)
            {
                return;
            }
            let lacks =
                |figure: Option<Figure>| figure.into_iter().for_each(|it| note(&mut self.lacking, it));
            let cue = snapshot.poses().cue(pose.id);
            let Ok((look, figure)) = self.looks.choose(&pose, look_seed_of(pose.id, cue)).map_err(lacks)
            else {
                return;
            };
            let table = &self.looks.infos[look].table;
            let props = cue.into_iter().flat_map(|it| &it.props).filter_map(|it| self.props.get(&it.mesh));
            let mut person = VisiblePerson {
                tint: Tint::of(&pose, cue, settings.tints),
                prop_triangles: props.map(|it| it.triangles).sum(),
                is_in_view,
                is_in_reserve,
                casts_shadow,
                ..VisiblePerson::of(&pose, cue, look, table)
            };
            // Nothing of a portrait shows in someone tiny who is on the move.
            if person.size() >= TINY || pose.movement == Movement::Stand {
                person.portray(&snapshot.poses().portrait(&pose), table, figure, time);
            }
            people.push(person);
        });
        people
    }
}

fn note(lacking: &mut Vec<Figure>, figure: Figure) {
    lacking.extend((!lacking.contains(&figure)).then_some(figure));
}

/// Seconds from one filling of `sector` to the next. None if it has one at every tick.
fn period(snapshot: Snapshot, sector: &Sector) -> Option<f64> {
    let halvings = (EVERY_TICK / snapshot.poses().most_pixels(sector.area)).log2().floor();
    (halvings >= 0.0).then(|| (SOONEST * f64::from(halvings).exp2()).min(LATEST))
}

fn serves<'a>(sector: &Sector, cameras: impl Iterator<Item = &'a Viewpoint> + Clone) -> bool {
    sector.cameras.as_ref().is_some_and(|former| {
        let metres = if sector.near.is_empty() { 4.0 * CAMERA_STEP } else { CAMERA_STEP };
        former.len() == cameras.clone().count()
            && cameras.zip(former).all(|(now, then)| now.is_like(then, metres))
    })
}
