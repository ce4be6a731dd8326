//! The six places of Rebollar Castelán's thesis, ready to use.

use super::{Activity, Hours, Place, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    School,
    Bar,
    Greengrocer,
    Park,
    Shop,
    BusStop,
}

impl Preset {
    pub const ALL: [Self; 6] =
        [Self::School, Self::Bar, Self::Greengrocer, Self::Park, Self::Shop, Self::BusStop];

    pub fn name(self) -> &'static str {
        ["School", "Bar", "Greengrocer", "Park", "Shop", "BusStop"][self as usize]
    }

    /// It lies at the origin, and its interests name the default roles' tags.
    pub fn place(self) -> Place {
        use Activity::{Queue, Stroll, Talk};
        // The factors stand three hours apart, from midnight.
        #[rustfmt::skip]
        let (radius, activity, stay, interests, open, factors) = match self {
            Self::School =>      (7.0, Stroll, [60.0, 150.0], [1.0, 0.0, 0.05, 0.0], [8.0, 17.0], [0.0, 0.0, 1.0, 1.0, 0.9, 0.3, 0.1, 0.0]),
            Self::Bar =>         (5.0, Talk,   [40.0, 100.0], [0.0, 1.0, 0.8, 0.0],  [12.0, 3.0], [1.0, 0.5, 0.1, 0.1, 0.15, 0.2, 0.6, 1.0]),
            Self::Greengrocer => (4.0, Queue,  [4.0, 9.0],    [0.0, 0.0, 0.8, 1.0],  [7.0, 20.0], [0.0, 0.0, 0.6, 1.0, 0.9, 0.5, 0.7, 0.2]),
            Self::Park =>        (9.0, Stroll, [30.0, 90.0],  [0.9, 0.3, 0.3, 0.9],  [0.0, 0.0],  [0.05, 0.0, 0.1, 0.4, 0.7, 1.0, 1.0, 0.3]),
            Self::Shop =>        (4.0, Stroll, [20.0, 60.0],  [0.1, 0.8, 0.5, 0.4],  [9.0, 21.0], [0.0, 0.0, 0.2, 0.5, 0.9, 0.8, 1.0, 0.6]),
            Self::BusStop =>     (3.0, Queue,  [3.0, 8.0],    [0.1, 0.6, 0.5, 0.4],  [0.0, 0.0],  [0.2, 0.1, 0.7, 1.0, 0.5, 0.6, 1.0, 0.4]),
        };
        const OF_AGE: f32 = 18.0;
        let usual = Place::default();
        let bands = ["child", "young", "adult", "elderly"].into_iter().zip(interests);
        Place {
            shape: Shape::Circle { radius },
            interests: bands.filter(|band| band.1 != 0.0).map(|(tag, value)| (tag.into(), value)).collect(),
            age: [if self == Self::Bar { OF_AGE } else { 0.0 }, usual.age[1]],
            hours: Hours { open, factors: factors.into() },
            activity,
            stay,
            ..usual
        }
    }
}
