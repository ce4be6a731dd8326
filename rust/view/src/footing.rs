//! Stands one person's feet on stairs and slopes, and carries their body smoothly between them.

use glam::Vec3;

use crate::animator::Playback;
use crate::clip_table::ClipTable;
use crate::person::VisiblePerson;

/// Heights by which a foot is lowered and raised at most.
pub const LIFTS: [f32; 2] = [-0.05, 0.204];
/// Heights from the middle of a sole to its heel and its ball, and by which the floors under those differ at the edge of a step.
const SOLE: f32 = 0.04;
const STEP: f32 = 0.05;
/// Seconds in which a foot that rises, one that sinks and the body do most of their way to another height.
const LAGS: [f32; 3] = [0.04, 0.07, 0.12];
/// The share of the way from the lower foot to the higher at which the body is.
const CARRIED: f32 = 0.4;
/// Metres under which ground is level, and over which someone has been put elsewhere.
const LEVEL: f32 = 0.003;
const ELSEWHERE: f32 = 1.0;

/// Global heights.
#[derive(Clone, Copy)]
pub struct Footing {
    pub body: f32,
    /// Metres a second.
    pub climb: f32,
    feet: [f32; 2],
}

impl Footing {
    /// What follows the `former` after so many `seconds`. None on level ground, off the ground, and without feet.
    pub fn next(
        former: Option<Self>,
        seconds: f32,
        (person, table, playback): (&VisiblePerson, &ClipTable, &Playback),
        floor: impl Fn(Vec3) -> Option<f32>,
    ) -> Option<Self> {
        let (level, height) = (person.position.y, person.height);
        let under = |mark| {
            let sole = playback.point(table, mark);
            // A foot in the air is raised before it comes to the step.
            let lead = (sole.y / SOLE).clamp(0.0, 1.0) * 1.5 * SOLE * person.speed.min(1.5);
            let [heel, toe] = [-SOLE, SOLE + lead].map(|ahead| {
                let found = floor(person.position + person.turned(sole + Vec3::Z * ahead) * height)?;
                Some(if (found - level).abs() < 1.5 * LIFTS[1] * height { found } else { level })
            });
            let (heel, toe) = heel.zip(toe)?;
            Some(if (heel - toe).abs() > STEP * height { heel.max(toe) } else { heel.midpoint(toe) })
        };
        let [left, right] = table.skeleton.feet?.map(under);
        let (wanted, [rising, sinking, slow]) = ([left?, right?], LAGS.map(|lag| (seconds / lag).min(1.0)));
        let former = former.filter(|it| (it.body - level).abs() < ELSEWHERE);
        let before = former.unwrap_or(Self { body: level, climb: 0.0, feet: [level; 2] });
        let feet = [0, 1].map(|it| {
            before.feet[it]
                + (wanted[it] - before.feet[it]) * if wanted[it] > before.feet[it] { rising } else { sinking }
        });
        let (low, high) = (feet[0].min(feet[1]), feet[0].max(feet[1]));
        let body = before.body + (low + CARRIED * (high - low) - before.body) * slow;
        let body = body.max(high - LIFTS[1] * height).min(low - LIFTS[0] * height);
        let climb = if seconds > 0.0 { (body - before.body) / seconds } else { before.climb };
        [body, low, high].iter().any(|it| (it - level).abs() > LEVEL).then_some(Self { body, climb, feet })
    }

    /// In heights of someone so many metres tall.
    pub fn lifts(&self, height: f32) -> [f32; 2] {
        self.feet.map(|it| (it - self.body) / height)
    }
}
