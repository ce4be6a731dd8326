//! The figures that need no asset: eight people and a dog, sculpted and animated by code.

mod actions;
mod body;
mod dog;
mod extras;
mod gait;
mod gestures;
mod hands;
mod head;
mod idles;
mod limb;
mod outfits;
mod rig;
mod sculptor;
mod spec;
mod tube;

pub use self::outfits::main_colors;
use gentio_core::RUN_SPEED;

use self::sculptor::Sculptor;
use self::spec::BodySpec;
use crate::clip::Clip;
use crate::finish::Finish;
use crate::impostor::Impostor;
use crate::look::{Look, MESH_TIERS};
use crate::mesh::Mesh;
use crate::skeleton::Skeleton;

/// How far each tier may stray from the true shape, in heights.
const TOLERANCES: [f32; MESH_TIERS] = [0.0009, 0.003, 0.009];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Figure {
    Boy,
    Girl,
    YoungMan,
    YoungWoman,
    Man,
    Woman,
    OldMan,
    OldWoman,
    Dog,
}

impl Figure {
    pub const ALL: [Self; 9] = [
        Self::Boy,
        Self::Girl,
        Self::YoungMan,
        Self::YoungWoman,
        Self::Man,
        Self::Woman,
        Self::OldMan,
        Self::OldWoman,
        Self::Dog,
    ];

    /// The person who suits an age in years, by the bands of the default roles.
    pub fn person(age: f32, is_female: bool) -> Self {
        let band = [14.5, 32.5, 64.5].into_iter().filter(|&limit| age > limit).count();
        Self::ALL[2 * band + usize::from(is_female)]
    }

    /// How a body of these metres and kilograms differs from the figure as it is sculpted.
    pub fn physique(self, height: f32, weight: f32) -> Physique {
        /// The body mass index, in kg/m², that a build of 1 adds.
        const STOUT: f32 = 15.0;
        let (usual_height, usual_index) = match self {
            Self::Dog => return Physique::default(),
            Self::Boy | Self::Girl => (1.2, 17.0),
            Self::YoungMan | Self::Man | Self::OldMan => (1.74, 25.0),
            Self::YoungWoman | Self::Woman | Self::OldWoman => (1.62, 24.0),
        };
        // Heads differ less than bodies do.
        Physique {
            build: (weight / (height * height) - usual_index) / STOUT,
            head: (usual_height / height).sqrt(),
        }
    }

    /// For [`gentio_core::Role::run_speed`].
    pub fn run_speed(self) -> f32 {
        if self == Self::Dog { dog::RUN_SPEED } else { RUN_SPEED }
    }

    pub fn clips(self) -> Vec<Clip> {
        if self == Self::Dog { dog::clips() } else { gestures::clips(&BodySpec::of(self)) }
    }

    pub fn skeleton(self) -> Skeleton {
        if self == Self::Dog { dog::skeleton() } else { rig::skeleton(&BodySpec::of(self)) }
    }

    /// It takes about a tenth of a second.
    pub fn look(self) -> Look {
        self.look_with(1.0)
    }

    /// The same with coarser impostor pictures, which take about half the memory.
    pub fn small_look(self) -> Look {
        self.look_with(0.7)
    }

    fn look_with(self, sharpness: f32) -> Look {
        let spec = BodySpec::of(self);
        let meshes = TOLERANCES.map(|tolerance| {
            let mut sculptor = Sculptor::new(tolerance);
            if self == Self::Dog {
                dog::sculpt(&mut sculptor);
            } else {
                body::sculpt(&mut sculptor, &spec);
                head::sculpt(&mut sculptor, &spec);
                extras::sculpt(&mut sculptor, &spec);
            }
            Mesh(vec![sculptor.surface])
        });
        let (clips, finishes, palette) = (self.clips(), vec![Finish::PLAIN], outfits::palette(self));
        Look {
            impostor: Impostor::draw(&meshes[MESH_TIERS - 1], &finishes, &[], &clips, &palette, sharpness),
            meshes,
            finishes,
            clips,
            skeleton: self.skeleton(),
            palette,
            head: Some(spec.head_centre()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Physique {
    /// From -0.5, which is thin, to 1, which is stout.
    pub build: f32,
    /// A factor on the size of the head.
    pub head: f32,
}

impl Default for Physique {
    fn default() -> Self {
        Self { build: 0.0, head: 1.0 }
    }
}
