//! The players as bodies that jostle people and run them down.

use gentio_core::{Player, SceneChange};
use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{CharacterBody3D, CollisionObject3D, PhysicsBody3D, RigidBody3D};
use godot::prelude::*;

use crate::runner::Runner;
use crate::{convert, scene};

/// One with no shape is a person who stands on it.
const PERSON: Aabb = Aabb::new(Vector3::new(-0.25, 0.0, -0.25), Vector3::new(0.5, 1.8, 0.5));
/// One with no mass has so many kilograms for each cubic metre of its box, as a car has, and no less than a person.
const DENSITY: f32 = 130.0;
const LIGHTEST: f32 = 75.0;
/// The most seconds of its way that count, and the metres a second above which a move is a jump.
const LONGEST: f64 = 0.25;
const JUMP: f32 = 70.0;

#[derive(Default)]
pub struct Players {
    /// As they were last read, and the crowd's time then.
    all: Vec<Player>,
    read_at: f64,
    /// Where they were then, in a save that has just been loaded.
    restored: Option<Vec<Vec3>>,
}

impl Players {
    /// Tells the simulation of those in the world of `manager`. See [`Player::hit_speed`], which here is 0 for never.
    pub fn read(&mut self, manager: &Node3D, hit_speed: f32, runner: &mut Runner) {
        let (nodes, now) = (scene::player_nodes(manager), runner.snapshot().time());
        if let Some(positions) = self.restored.take() {
            self.all = nodes
                .iter()
                .zip(positions)
                .map(|(node, position)| Player { position, ..self.player(node, hit_speed, 0.0) })
                .collect();
        }
        if nodes.is_empty() && self.all.is_empty() {
            return;
        }
        let seconds = (now - std::mem::replace(&mut self.read_at, now)).max(0.0);
        self.all = nodes.iter().map(|node| self.player(node, hit_speed, seconds)).collect();
        runner.submit(SceneChange::Players(self.all.clone()));
    }

    /// For a save: where they were last read, in tree order, and when.
    pub fn saved(&self) -> (Vec<Vec3>, f64) {
        (
            self.restored.clone().unwrap_or_else(|| self.all.iter().map(|it| it.position).collect()),
            self.read_at,
        )
    }

    /// Has their next moves count from there, as they do for the peer that made the save.
    pub fn restore(&mut self, (positions, read_at): (Vec<Vec3>, f64)) {
        (self.restored, self.read_at) = (Some(positions), read_at);
    }

    pub fn shift(&mut self, by: Vec3) {
        self.all.iter_mut().for_each(|it| it.position += by);
    }

    /// Those that would knock down someone of so many kilograms.
    pub fn overrunning(&self, weight: f32) -> impl Iterator<Item = u64> {
        self.all.iter().filter(move |it| it.throws(weight).is_some()).map(|it| it.key)
    }

    fn player(&self, node: &Gd<Node3D>, hit_speed: f32, seconds: f64) -> Player {
        let (key, Transform3D { basis, origin }) = (convert::key(node), node.get_global_transform());
        let axis = convert::to_plan(basis.col_a()).normalize_or(Vec2::X);
        let frame = Basis::from_cols(
            Vector3::new(axis.x, 0.0, axis.y),
            Vector3::UP,
            Vector3::new(-axis.y, 0.0, axis.x),
        );
        let bounds =
            Transform3D::new(frame.transposed() * basis, Vector3::ZERO) * bounds_of(node).unwrap_or(PERSON);
        let bottom = bounds.center() - Vector3::UP * bounds.size.y / 2.0;
        let (position, size) = (convert::to_core(origin + frame * bottom), convert::to_core(bounds.size));
        let former = self.all.iter().find(|it| it.key == key);
        let moved =
            || {
                former
                    .map(|it| {
                        if seconds > 0.0 {
                            (position - it.position).xz() / seconds as f32
                        } else {
                            it.velocity
                        }
                    })
                    .filter(|it| it.length() < JUMP)
                    .unwrap_or_default()
            };
        let rigid = node.clone().try_cast::<RigidBody3D>().ok().filter(|it| !it.is_freeze_enabled());
        let character = node
            .clone()
            .try_cast::<CharacterBody3D>()
            .ok()
            .map(|it| it.get_real_velocity())
            .filter(|it| !it.is_zero_approx());
        let own = rigid.as_ref().map(|it| it.get_linear_velocity()).or(character);
        Player {
            key,
            position,
            axis,
            size,
            velocity: own.map_or_else(moved, convert::to_plan).clamp_length_max(Player::FASTEST),
            seconds: if former.is_some() { seconds.min(LONGEST) as f32 } else { 0.0 },
            mass: rigid.map_or((DENSITY * size.element_product()).max(LIGHTEST), |it| it.get_mass()),
            hit_speed: if hit_speed > 0.0 && node.is_class("PhysicsBody3D") {
                hit_speed
            } else {
                f32::INFINITY
            },
        }
    }
}

/// Of its shapes, in its own space.
fn bounds_of(node: &Gd<Node3D>) -> Option<Aabb> {
    let body = node.clone().try_cast::<CollisionObject3D>().ok()?;
    let owners = body.clone().get_shape_owners();
    let owners =
        owners.as_slice().iter().map(|&it| it as u32).filter(|&it| !body.is_shape_owner_disabled(it));
    let shapes = owners
        .flat_map(|owner| (0..body.shape_owner_get_shape_count(owner)).map(move |index| (owner, index)));
    let bounds = |(owner, index)| {
        Some(
            body.shape_owner_get_transform(owner)
                * body.shape_owner_get_shape(owner, index)?.get_debug_mesh()?.get_aabb(),
        )
    };
    shapes.filter_map(bounds).reduce(Aabb::merge)
}

/// Takes so many newton seconds from the player with this key, and never turns it round.
pub fn slow(key: u64, impulse: f32, players: &Players) {
    let slowed =
        |velocity: Vector3, mass: f32| velocity.move_toward(Vector3::UP * velocity.y, impulse / mass);
    let Some(body) = scene::player_of(key).and_then(|it| it.try_cast::<PhysicsBody3D>().ok()) else { return };
    match body.try_cast::<RigidBody3D>() {
        Ok(mut body) => {
            let velocity = slowed(body.get_linear_velocity(), body.get_mass());
            body.set_linear_velocity(velocity);
        }
        Err(body) => {
            if let (Ok(mut body), Some(player)) =
                (body.try_cast::<CharacterBody3D>(), players.all.iter().find(|it| it.key == key))
            {
                let velocity = slowed(body.get_velocity(), player.mass);
                body.set_velocity(velocity);
            }
        }
    }
}
