//! Doors and stations that let people in.

use glam::{Vec3, Vec3Swizzles};

use crate::limits;
use crate::mend::Mender;
use crate::people::{Role, Traits, unknown_role};
use crate::random::{self, Purpose, Random};
use crate::world::{Selection, World};

/// Metres that must be free round a newcomer, and the points that are tried.
const ROOM: f32 = 0.4;
const TRIES: usize = 6;
/// Metres outside every view that someone must be, so that neither they nor a step of theirs shows.
const UNSEEN: f32 = 1.5;
/// Metres beyond the radius within which there must be ground.
const OFF_GROUND: f32 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub position: Vec3,
    /// Metres within which people appear.
    pub radius: f32,
    /// People a second. Those for whom there is no room do not come.
    pub rate: f32,
    /// Role names or tags, each with its share. With none, the role table's shares apply.
    pub mix: Vec<(String, f32)>,
    pub is_only_out_of_sight: bool,
    /// It rests while the crowd has so many people.
    pub most_people: usize,
    /// The key of a place that they visit first, such as an exit.
    pub destination: Option<u64>,
}

impl Default for Source {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            radius: 1.0,
            rate: 1.0,
            mix: Vec::new(),
            is_only_out_of_sight: false,
            most_people: limits::PEOPLE,
            destination: None,
        }
    }
}

impl Source {
    /// What is wrong with it, what is used instead, and how to mend it.
    pub fn problems(&self, roles: &[Role]) -> Vec<String> {
        let mut mender = Mender::default();
        self.mended(&mut mender);
        mender.problems.extend(self.mix.iter().filter_map(|(name, _)| unknown_role(roles, name)));
        mender.problems
    }

    fn mended(&self, mender: &mut Mender) -> Self {
        let share = |(name, share): &(String, f32)| {
            (name.clone(), mender.number(&format!("the share of \"{name}\""), *share, 0.0..=1e9, 0.0))
        };
        let mix = self.mix.iter().map(share).collect();
        let rate = mender.number("rate", self.rate, limits::RATE, 0.0);
        Self {
            rate: if limits::is_in_range(self.position) { rate } else { 0.0 },
            radius: mender.number("radius", self.radius, 0.0..=limits::DISTANCE, 1.0),
            mix,
            ..*self
        }
    }
}

impl World {
    pub fn set_sources(&mut self, sources: &[Source]) {
        self.sources = sources.iter().map(|source| source.mended(&mut Mender::default())).collect();
    }

    /// Whether there is ground for the people of `source`. Only once started.
    pub fn has_ground_for(&self, source: &Source) -> bool {
        let point = source.position - self.networks.terrain.origin;
        let reach = source.radius + OFF_GROUND;
        point.is_finite()
            && self
                .networks
                .grounds
                .iter()
                .any(|ground| ground.nearest_within(point, reach, |_| true).is_some())
    }

    /// Time is cut into equal spells, and one person is due at some moment of each. So a source has no state.
    pub(crate) fn let_people_in(&mut self, seconds: f32) {
        let sources = std::mem::take(&mut self.sources);
        for (number, source) in (0..).zip(&sources).filter(|(_, source)| source.rate > 0.0) {
            let [from, to] =
                [self.now, self.now + f64::from(seconds)].map(|time| time * f64::from(source.rate));
            for spell in from as u64..=to as u64 {
                let mut random = random::keyed(self.seed, number, Purpose::Source, spell);
                let moment = spell as f64 + f64::from(random::between(&mut random, 0.0, 0.999));
                if (from..to).contains(&moment) && self.count() < source.most_people {
                    self.let_one_in(source, &mut random);
                }
            }
        }
        self.sources = sources;
    }

    fn let_one_in(&mut self, source: &Source, random: &mut Random) -> Option<()> {
        let mut left = random::between(random, 0.0, source.mix.iter().map(|it| it.1).sum());
        let word = source.mix.iter().filter(|it| it.1 > 0.0).find(|it| {
            left -= it.1;
            left <= 0.0
        });
        let roles = match word {
            Some((word, _)) => self.roles_matching(word).ok()?,
            None => source.mix.is_empty().then(|| self.roles.present_rows().to_vec())?,
        };
        let role = self.draw_role(&roles);
        let (number, origin) = (self.networks.of_role[role as usize].0, self.networks.terrain.origin);
        let ground = &self.networks.grounds[number as usize];
        let middle = ground.nearest_within(source.position - origin, source.radius + OFF_GROUND, |_| true)?;
        let spot = (0..TRIES).find_map(|_| {
            let offset = random::direction(random) * source.radius * random::between(random, 0.0, 1.0).sqrt();
            let spot = ground.trace(middle, (source.position - origin).xz() + offset).end;
            let feet = ground.point(spot);
            let is_seen = || self.eyes.iter().any(|eye| eye.outside(feet + Vec3::Y) < UNSEEN);
            let is_taken = || {
                self.within_radius(feet + origin, ROOM, &Selection::ALL).is_ok_and(|near| !near.is_empty())
            };
            (!(source.is_only_out_of_sight && is_seen() || is_taken())).then_some(spot)
        })?;
        self.make_room(1).ok()?;
        let row = self.add(role, Traits::default(), false);
        self.put_on(row, number, spot);
        self.visit(&[self.roster.rows[row].who.id], source.destination?).ok()
    }
}
