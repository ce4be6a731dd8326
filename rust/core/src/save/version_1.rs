//! The body of a save of version 1, in postcard's format. This file is frozen, and uses nothing of the crate.
//!
//! Points are relative to `origin` unless they are said to be global. What only served that simulation to go on bit
//! for bit is read past, and has no more of a name than its shape needs.

use serde::Deserialize;

pub type Plan = [f32; 2];
pub type Point = [f32; 3];

pub fn read(body: &[u8]) -> Option<Save> {
    postcard::from_bytes(body).ok()
}

#[derive(Deserialize)]
pub struct Save {
    pub corners: Vec<u32>,
    pub origin: Point,
    pub seed: u64,
    pub now: f64,
    /// Seconds in the last tick, and a count of ticks that wraps round.
    pub last_tick: f32,
    pub ticks: u8,
    pub hour: Option<f64>,
    pub day_length: f32,
    _shown_hour: Option<f32>,
    pub roles: Vec<Role>,
    pub sites: Vec<Site>,
    pub people: Vec<Person>,
    pub walkers: Vec<Walker>,
    /// Of the targets of errands, by ground and triangle.
    pub heights: Vec<([u32; 2], f32)>,
    pub next_id: i64,
    pub added: u64,
    pub groups: Vec<Group>,
    _drilled_and_ended: [Vec<u32>; 2],
    pub last_group: i64,
    /// Each an id, a global position and a radius.
    pub alarms: Vec<(u32, Point, f32)>,
    pub last_alarm: u32,
    /// Each a node's path and its global position.
    pub followed: Vec<(String, Point)>,
    _holes: Vec<Hole>,
    _obstacles: (Vec<Obstacle>, f64),
    _schedule: (Vec<u32>, f32, u64, Cells, Clusters),
    _routes: Vec<(u32, Routes)>,
    _kept_routes: Vec<(u64, u32)>,
    pub engine: Vec<u8>,
}

#[derive(Deserialize)]
pub struct Role {
    pub name: String,
    pub tags: Vec<String>,
    pub color: [f32; 4],
    pub layers: u32,
}

#[derive(Deserialize)]
pub struct Site {
    pub name: String,
    pub position: Point,
    _anchors: Vec<Option<Spot>>,
    pub visitors: Vec<i64>,
    pub queue: Vec<i64>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Spot {
    pub at: Plan,
    pub triangle: u32,
}

#[derive(Deserialize)]
pub struct Person {
    pub id: i64,
    pub number: u64,
    pub role: u32,
    /// 0 is male and 1 female.
    pub sex: u32,
    pub age: f32,
    pub height: f32,
    pub weight: f32,
    pub preferred_speed: f32,
    pub personality: [f32; 4],
    pub is_resident: bool,
    pub is_pet: bool,
    pub task: Task,
    _route: (Option<u32>, bool),
    _progress: (Option<u32>, f32, bool, bool),
    /// An index into the groups, and a rank.
    pub membership: Option<(u32, u16)>,
    pub pace: f32,
    /// Global.
    pub looks_at: Option<Plan>,
    _stance: u32,
    pub is_at_kerb: bool,
    _done_with: Option<(u32, f64)>,
    _turns: u32,
}

#[derive(Clone, Copy, Deserialize)]
pub enum Task {
    Wander { _direction: Plan, _restless_at: f64 },
    Visit { site: u32, stage: Stage, until: f64, _post: Option<u16>, is_ordered: bool, is_escort: bool },
    Go(Errand),
    Hold { home: Plan, errand: Option<Errand> },
    Accompany { is_sent: bool, _apart_since: Option<f64>, _head: u16 },
    Flee { alarm: u32, _exit: Option<u32>, _is_jammed: bool, _refuge: Option<Spot>, _tells_at: f64 },
    Follow(u32),
    TakenOver,
    Retreat { _direction: Plan, _until: f64 },
}

#[derive(Clone, Copy, Deserialize)]
pub enum Stage {
    Approaching,
    Waiting(Plan),
    Entering,
    Staying(Plan),
}

#[derive(Clone, Copy, Deserialize)]
pub struct Errand {
    pub target: Spot,
    pub radius: f32,
    pub given_at: f64,
}

#[derive(Deserialize)]
pub struct Walker {
    /// An index into the people.
    pub row: u32,
    pub ground: u32,
    pub spot: Spot,
    /// At the end of their step, and at its start.
    pub position: Point,
    pub previous: Point,
    pub heading: Plan,
    _legs: [f32; 5],
    pub gait: Gait,
    pub aim: Plan,
    _intent: ([f32; 5], bool),
    _advice: ([f32; 5], bool, [f32; 4]),
    /// Metres walked on a link.
    pub covered: f32,
    _settled_at: Option<u32>,
    _is_new_and_touched: [bool; 2],
    pub is_gone: bool,
    /// Ticks that their step takes, and the tick at which it ends.
    pub span: u8,
    pub due: u8,
    _grade_and_kin: (u8, u16),
    pub steering: u32,
    _flags: [bool; 3],
}

#[derive(Clone, Copy, Deserialize)]
pub enum Gait {
    Stand,
    Walk,
    Halt,
    Cross { _exit: u32 },
    Seated { _height: f32 },
    Carried { _height: f32 },
}

#[derive(Deserialize)]
pub struct Group {
    pub id: i64,
    _members: Vec<u32>,
    _pace: f32,
    pub formation: Option<Formation>,
}

#[derive(Deserialize)]
pub struct Formation {
    pub shape: u32,
    _places: (Vec<Plan>, Vec<bool>),
    _frame: ([f32; 6], u32, [Spot; 2], [f32; 2]),
    pub is_formed: bool,
    _round: u32,
}

type Hole = (Vec<Plan>, f32);
type Obstacle = (Point, f32, Plan, Vec<Plan>, Plan, Hole, f64);
type Cells = (Plan, i32, Vec<u32>);
type Clusters = (u8, Option<Vec<(u32, f32)>>, Vec<u8>);
type Routes =
    (Vec<Destination>, [Vec<u32>; 2], Option<(u32, Search)>, Fields, Jams, (u32, i32, u32, f64, f64));
type Destination = (Spot, ([u64; 3], Option<u32>), f32, f64, [bool; 3], Option<Spot>);
type Search = (Vec<(u32, Mark)>, Vec<[u32; 2]>, [Spot; 2], Vec<u32>, SearchKind, Option<(u32, f32)>, bool);
type Mark = (f32, u32, Option<u32>, [bool; 2]);
type Fields = ([u64; 4], Vec<(u64, Vec<(u32, u32, f32, bool)>)>);
type Jams = (Vec<([u32; 2], f32, f64)>, Vec<(u32, f64)>);

#[derive(Deserialize)]
enum SearchKind {
    Shared { _reach: f32 },
    Single,
    Hurried,
    Sketch { _reach: f32 },
}
