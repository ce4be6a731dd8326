//! Short forms of the commands and reads that experiments use most.

use gentio_core::{
    Adjustment, Blow, Command, Crossing, Detail, Formation, GroupChange, GroupId, Id, Level, Obstacle, Order,
    PeopleChange, Person, Place, Pose, Refusal, Role, SceneChange, Setting, Source, Traits, Viewpoint, World,
};
use glam::Vec3;

/// Each line is a method, and the command that it gives. Those after `->` may be refused.
macro_rules! calls {
    ($($name:ident($($argument:ident: $kind:ty),*) = $command:expr;)*
     -> $($fallible:ident($($given:ident: $given_kind:ty),*) = $refusable:expr;)*) => {
        pub trait Calls {
            $(fn $name(&mut self, $($argument: $kind),*);)*
            $(fn $fallible(&mut self, $($given: $given_kind),*) -> Result<Vec<i64>, Refusal>;)*
        }

        impl Calls for World {
            $(fn $name(&mut self, $($argument: $kind),*) {
                self.apply($command).expect("it is never refused");
            })*
            $(fn $fallible(&mut self, $($given: $given_kind),*) -> Result<Vec<i64>, Refusal> {
                self.apply($refusable)
            })*
        }
    };
}

calls! {
    set_seed(seed: u64) = Setting::Seed(seed);
    set_threads(count: usize) = Setting::Threads(count);
    set_plain_vectors(is_plain: bool) = Setting::PlainVectors(is_plain);
    set_detail(detail: Detail) = Setting::Detail(detail);
    set_level(level: Level) = SceneChange::Level(level);
    catch_up_ground() = SceneChange::WaitForGround;
    set_roles(roles: Vec<Role>) = SceneChange::Roles(roles);
    set_crossings(crossings: Vec<Crossing>) = SceneChange::Crossings(crossings);
    set_sources(sources: &[Source]) = SceneChange::Sources(sources.into());
    set_obstacles(obstacles: &[Obstacle]) = SceneChange::Obstacles(obstacles.into());
    set_viewpoints(viewpoints: &[Viewpoint]) = SceneChange::Viewpoints(viewpoints.into());
    despawn(ids: &[Id]) = PeopleChange::Despawn(ids.into());
    hold(ids: &[Id]) = Command::Order(ids.into(), Order::Hold);
    release(ids: &[Id]) = Command::Order(ids.into(), Order::Release);
    disband_group(group: GroupId) = GroupChange::Disband(group);
    kill(ids: &[Id]) = Blow::Kill(ids.into());
    revive(ids: &[Id]) = Blow::Revive(ids.into());
    clear_alarm(alarm: i64) = Command::ClearAlarm(alarm);
    ->
    set_places(places: Vec<Place>) = SceneChange::Places(places);
    set_population(count: usize) = PeopleChange::Population { count, spared: Vec::new() };
    spawn(role: &str, positions: &[Vec3], traits: Traits) =
        PeopleChange::Spawn { role: role.into(), positions: positions.into(), traits };
    teleport(id: Id, position: Vec3) = PeopleChange::Teleport { id, position };
    send(ids: &[Id], target: Vec3, radius: f32) = Command::Order(ids.into(), Order::Send { target, radius });
    send_each(ids: &[Id], targets: &[Vec3]) = Command::Order(ids.into(), Order::SendEach(targets.into()));
    visit(ids: &[Id], key: u64) = Command::Order(ids.into(), Order::Visit(key));
    follow(ids: &[Id], key: u64, position: Vec3) = Command::Order(ids.into(), Order::Follow { key, position });
    set_pace(ids: &[Id], factor: f32) = Command::Adjust(ids.into(), Adjustment::Pace(factor));
    push(ids: &[Id], impulse: Vec3) = Command::Adjust(ids.into(), Adjustment::Push(impulse));
    form_group(ids: &[Id], formation: Formation) = GroupChange::Form(ids.into(), formation);
    raise_alarm(position: Vec3, radius: f32) = Command::RaiseAlarm { position, radius, spread: f32::INFINITY };
    hunt(ids: &[Id], prey: &str, reach: f32) = Command::Order(ids.into(), Order::Hunt { prey: prey.into(), reach });
    chase(ids: &[Id], key: u64, position: Vec3, reach: f32) =
        Command::Order(ids.into(), Order::Chase { key, position, reach });
    knock_down(ids: &[Id], impulse: Vec3, seconds: f32) = Blow::KnockDown { ids: ids.into(), impulse, seconds };
    explode(position: Vec3, radius: f32, impulse: f32) = Blow::Explode { position, radius, impulse };
}

pub trait Reads {
    fn count(&self) -> usize;
    fn ids(&self) -> Vec<Id>;
    fn person(&self, id: Id) -> Option<Person<'_>>;
    fn position(&self, id: Id) -> Option<Vec3>;
    fn poses(&self, blend: f32) -> impl Iterator<Item = Pose>;
    fn visitors(&self, key: u64) -> Vec<Id>;
}

impl Reads for World {
    fn count(&self) -> usize {
        self.snapshot().people().count()
    }

    fn ids(&self) -> Vec<Id> {
        self.snapshot().people().ids()
    }

    fn person(&self, id: Id) -> Option<Person<'_>> {
        self.snapshot().people().get(id)
    }

    fn position(&self, id: Id) -> Option<Vec3> {
        self.snapshot().people().position(id)
    }

    fn poses(&self, blend: f32) -> impl Iterator<Item = Pose> {
        self.snapshot().poses().all(blend)
    }

    fn visitors(&self, key: u64) -> Vec<Id> {
        self.snapshot().places().visitors(key)
    }
}
