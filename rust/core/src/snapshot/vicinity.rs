//! What is round one person, as far as it shows in their feet and their head.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Snapshot;
use crate::agents::{Stance, Walker};
use crate::base::Id;
use crate::base::plan::lift;
use crate::nav::Size;

/// Metres within which someone listens to another.
const EARSHOT: f32 = 2.2;
/// The share of their height at which someone who stands has their face.
const FACE: f32 = 0.9;

#[derive(Clone, Copy)]
pub struct Vicinity<'a> {
    pub(super) snapshot: Snapshot<'a>,
    pub(super) row: usize,
}

impl<'a> Vicinity<'a> {
    /// The height of their floor at the global `point`. Whoever lies there counts as floor. None if they
    /// sit, lie, are carried or are on a link.
    pub fn floor(self, point: Vec3) -> Option<f32> {
        let at = (point - self.snapshot.scenery.origin()).xz();
        Some(self.bare_floor(point).filter(|_| self.walker().is_up())? + self.lying_at(at))
    }

    /// The same without those who lie there, and also if they lie themselves.
    pub fn bare_floor(self, point: Vec3) -> Option<f32> {
        let (walker, scenery) = (self.walker(), self.snapshot.scenery);
        if walker.is_aloft() || walker.is_on_link() || walker.rides() {
            return None;
        }
        let (ground, at) = (scenery.ground(walker.ground), (point - scenery.origin()).xz());
        let height = ground.point(ground.walkable(Size::POINT).trace(walker.spot, at).end).y;
        Some(scenery.networks().terrain().footing(lift(at, height)).y + scenery.origin().y)
    }

    /// Metres that a foot has to be raised at `at` for someone who lies there.
    fn lying_at(self, at: Vec2) -> f32 {
        let (Snapshot { crowd, stepper, .. }, me, mut depth) = (self.snapshot, self.walker(), 0.0_f32);
        if me.is_by_fallen && stepper.sorting().grid().has_cells() {
            stepper.sorting().grid().visit_round(lift(at, me.position.y), 1.2, usize::MAX, |slot, _, _| {
                let Some(other) = crowd.roster.walkers().get(slot).filter(|it| !it.is_up() && !it.is_gone)
                else {
                    return;
                };
                let size = crowd.roster.draw_records()[other.row as usize].size;
                depth = depth.max(if other.way_to_lying(at, size.y).length() < size.x / 2.0 {
                    0.8 * size.z
                } else {
                    0.0
                });
            });
        }
        depth
    }

    /// The face of the nearest who speaks before them or beside them. Nobody does before the first tick.
    pub fn speaker(self) -> Option<Vec3> {
        let (Snapshot { crowd, scenery, stepper }, me) = (self.snapshot, self.walker());
        let speaks = |id: Id, stance: Stance| {
            let cued = crowd.cues.get(id).and_then(|it| it.clip_at(crowd.time.now));
            cued.map_or(stance == Stance::Talk, |it| &*it.name == "talk")
        };
        let is_heard = |it: &&Walker| {
            let offset = it.position - me.position;
            it.row != me.row
                && !it.is_gone
                && it.is_standing()
                && it.is_up()
                && offset.length() < EARSHOT
                && offset.xz().dot(me.heading) > -0.2
                && speaks(crowd.roster[it.row as usize].who.id, crowd.roster[it.row as usize].mind.stance)
        };
        let grid = Some(stepper.sorting().grid()).filter(|it| it.has_cells())?;
        let slots = grid.runs(me.position.xz(), EARSHOT, 0).flatten();
        let heard = slots.filter_map(|slot| crowd.roster.walkers().get(slot)).filter(is_heard);
        let nearest = heard.min_by_key(|it| ((it.position.distance(me.position) * 4.0) as u32, it.row))?;
        let height = crowd.roster[nearest.row as usize].who.body.height;
        let face = if nearest.is_aloft() { FACE - 0.2 } else { FACE } * height;
        Some(nearest.position + scenery.origin() + Vec3::Y * face)
    }

    fn walker(self) -> &'a Walker {
        self.snapshot.crowd.roster.walker(self.row)
    }
}
