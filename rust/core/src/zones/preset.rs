//! Places that are ready to use. The first six are those of Rebollar Castelán's thesis.

use super::{Activity, Hours, Place, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    School,
    Bar,
    Greengrocer,
    Park,
    Shop,
    BusStop,
    Bench,
    Stall,
    Stage,
    Gate,
    Exit,
    Home,
    Office,
}

impl Preset {
    pub const ALL: [Self; 13] = [
        Self::School,
        Self::Bar,
        Self::Greengrocer,
        Self::Park,
        Self::Shop,
        Self::BusStop,
        Self::Bench,
        Self::Stall,
        Self::Stage,
        Self::Gate,
        Self::Exit,
        Self::Home,
        Self::Office,
    ];

    pub fn name(self) -> &'static str {
        [
            "School",
            "Bar",
            "Greengrocer",
            "Park",
            "Shop",
            "BusStop",
            "Bench",
            "Stall",
            "Stage",
            "Gate",
            "Exit",
            "Home",
            "Office",
        ][self as usize]
    }

    pub fn tag(self) -> String {
        if self == Self::BusStop { "bus_stop".into() } else { self.name().to_lowercase() }
    }

    /// Its place where others are doors, as a shop then is too.
    pub fn in_city(self) -> Place {
        let Place { activity, shape, .. } = if self == Self::Shop { Self::Home } else { self }.place();
        Place { activity, shape, ..self.place() }
    }

    /// That which it satisfies.
    fn need(self) -> Option<&'static str> {
        match self {
            Self::Greengrocer | Self::Stall => Some("hunger"),
            Self::Bar => Some("thirst"),
            Self::Shop => Some("shopping"),
            Self::Park | Self::Stage => Some("fun"),
            Self::Bench | Self::Home => Some("rest"),
            _ => None,
        }
    }

    /// Whether the generator lays it out unasked.
    pub fn is_of_any_town(self) -> bool {
        self as usize <= Self::BusStop as usize
    }

    /// It lies at the origin, and its interests name the default roles' tags.
    pub fn place(self) -> Place {
        use Activity::{Exit, Inside, Queue, Sit, Stroll, Talk, Watch};
        // The factors stand three hours apart, from midnight.
        #[rustfmt::skip]
        let (radius, activity, stay, interests, open, factors) = match self {
            Self::School =>      (7.0, Stroll, [60.0, 150.0], [1.0, 0.0, 0.05, 0.0], [8.0, 17.0], [0.0, 0.0, 1.0, 1.0, 0.9, 0.3, 0.1, 0.0]),
            Self::Bar =>         (5.0, Talk,   [40.0, 100.0], [0.0, 1.0, 0.8, 0.0],  [12.0, 3.0], [1.0, 0.5, 0.1, 0.1, 0.15, 0.2, 0.6, 1.0]),
            Self::Greengrocer => (4.0, Queue,  [4.0, 9.0],    [0.0, 0.0, 0.8, 1.0],  [7.0, 20.0], [0.0, 0.0, 0.6, 1.0, 0.9, 0.5, 0.7, 0.2]),
            Self::Park =>        (9.0, Stroll, [30.0, 90.0],  [0.9, 0.3, 0.3, 0.9],  [0.0, 0.0],  [0.05, 0.0, 0.1, 0.4, 0.7, 1.0, 1.0, 0.3]),
            Self::Shop =>        (4.0, Stroll, [20.0, 60.0],  [0.1, 0.8, 0.5, 0.4],  [9.0, 21.0], [0.0, 0.0, 0.2, 0.5, 0.9, 0.8, 1.0, 0.6]),
            Self::BusStop =>     (3.0, Queue,  [3.0, 8.0],    [0.1, 0.6, 0.5, 0.4],  [0.0, 0.0],  [0.2, 0.1, 0.7, 1.0, 0.5, 0.6, 1.0, 0.4]),
            Self::Bench =>       (1.5, Sit,    [30.0, 120.0], [0.1, 0.3, 0.4, 0.9],  [0.0, 0.0],  [0.1, 0.0, 0.3, 0.8, 1.0, 1.0, 1.0, 0.4]),
            Self::Stall =>       (2.0, Watch,  [10.0, 35.0],  [0.3, 0.5, 0.8, 0.8],  [0.0, 0.0],  [0.1, 0.1, 0.6, 1.0, 1.0, 0.8, 0.6, 0.2]),
            Self::Stage =>       (6.0, Watch,  [60.0, 180.0], [0.7, 0.9, 0.6, 0.4],  [0.0, 0.0],  [0.5, 0.1, 0.1, 0.4, 0.7, 0.8, 1.0, 1.0]),
            Self::Gate =>        (1.0, Queue,  [1.0, 2.0],    [0.0; 4],              [0.0, 0.0],  [1.0; 8]),
            Self::Exit =>        (2.0, Exit,   [0.0, 0.0],    [0.0; 4],              [0.0, 0.0],  [1.0; 8]),
            Self::Home =>        (1.2, Inside, [60.0, 180.0], [0.0; 4],              [0.0, 0.0],  [1.0; 8]),
            Self::Office =>      (1.2, Inside, [60.0, 180.0], [0.0; 4],              [0.0, 0.0],  [1.0; 8]),
        };
        const OF_AGE: f32 = 18.0;
        let usual = Place::default();
        let bands = ["child", "young", "adult", "elderly"].into_iter().zip(interests);
        Place {
            shape: Shape::Circle { radius },
            interests: bands.filter(|band| band.1 != 0.0).map(|(tag, value)| (tag.into(), value)).collect(),
            age: [if self == Self::Bar { OF_AGE } else { 0.0 }, usual.age[1]],
            hours: Hours { open, factors: factors.into() },
            clips: if self == Self::Stall {
                ["browse", "browse", "talk", "point"].map(Into::into).into()
            } else {
                Vec::new()
            },
            tags: vec![self.tag()],
            satisfies: self.need().map(|it| (it.into(), 1.0)).into_iter().collect(),
            activity,
            stay,
            ..usual
        }
    }
}
