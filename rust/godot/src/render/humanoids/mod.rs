//! The crowd as animated figures: a few `MultiMesh` nodes for each look, and no skeleton.

mod assets;
mod casting;
mod costume;
mod materials;

use gentio_core::World;
use gentio_figures::stage::{SPECK, SPECK_WALKS, Sighting, Stage};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;

use self::casting::Casting;
pub use self::casting::pick_of;
use self::materials::Materials;
use super::{Orphans, Style};

/// Metres outside a view within which people still cast shadows: an adult's is as long under a sun 13° high.
const SHADOW_REACH: f32 = 8.0;

#[derive(Default)]
pub struct Humanoids {
    pub stage: Stage,
    casting: Casting,
    materials: Materials,
    people: Vec<Sighting>,
    /// What has gone wrong and is not yet reported, for the manager to name itself in.
    pub problem: Option<&'static str>,
    is_override_unfit: bool,
}

impl Humanoids {
    pub fn clear(&mut self) {
        self.casting.costumes().for_each(|(_, costume)| costume.clear());
    }

    /// With `is_shown`, nothing of the world or the style has changed since the last call.
    pub fn draw(&mut self, world: &World, blend: f32, style: &Style, is_shown: bool, orphans: &mut Orphans) {
        if !world.eyes_include_a_camera() {
            return self.clear();
        }
        let is_unfit = !self.materials.impose(style.manner.material.as_ref());
        if !std::mem::replace(&mut self.is_override_unfit, is_unfit) && is_unfit {
            self.problem = Some(materials::UNFIT_SHADER);
        }
        if is_shown && self.stage.is_settled() {
            return;
        }
        self.casting.read(world.role_rows(), &mut self.stage, &mut self.materials);
        self.gather(world, blend, style);
        self.stage.show(&self.people, world.time_at(blend), style.triangles);
        for (look, costume) in self.casting.costumes() {
            costume.show(&self.stage.troupes[look], &style.manner, orphans);
        }
    }

    fn gather(&mut self, world: &World, blend: f32, style: &Style) {
        let has_shadows = style.manner.shadow != ShadowCastingSetting::OFF;
        self.people.clear();
        world.visit_seen(blend, if has_shadows { SHADOW_REACH } else { 0.0 }, |pose| {
            let is_in_view = pose.is_in_view && style.shows_bodies();
            let casts_shadow = has_shadows && pose.distance <= style.shadow_distance;
            if pose.distance > style.draw_distance || !(is_in_view || casts_shadow) {
                return;
            }
            let (look, figure) = self.casting.choose(&pose, &mut self.stage, &mut self.materials);
            let is_walking_speck = pose.pixels * pose.size.y < SPECK && pose.speed > SPECK_WALKS;
            let (physique, demeanour) = match is_walking_speck {
                true => Default::default(),
                false => {
                    let (body, demeanour) = world.portrait(&pose);
                    (figure.map(|it| it.physique(body.height, body.weight)).unwrap_or_default(), demeanour)
                }
            };
            self.people.push(Sighting {
                id: pose.id,
                look,
                position: pose.position,
                heading: pose.heading,
                height: pose.size.y,
                speed: pose.speed,
                physique,
                tint: if style.tints { casting::tint_of(pose.role as usize) } else { 0 },
                demeanour,
                pixels: pose.pixels,
                is_in_view,
                casts_shadow,
            });
        });
    }
}
