//! Shows a dozen people of a `CrowdCharacter` walking, in its inspector.

use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::classes::environment::AmbientSource;
use godot::classes::viewport::Msaa;
use godot::classes::{
    Camera3D, DirectionalLight3D, Environment, ISubViewportContainer, SubViewport, SubViewportContainer,
};
use godot::prelude::*;

use crate::character::{CrowdCharacter, Making};
use crate::render::Parade;

#[derive(GodotClass)]
#[class(tool, init, internal, base = SubViewportContainer)]
pub struct GentioCharacterPreview {
    subject: Option<(Gd<CrowdCharacter>, Gd<SubViewport>)>,
    /// That of the character, as it is shown or being made.
    revision: Option<u64>,
    making: Option<Making>,
    parade: Option<Parade>,
    base: Base<SubViewportContainer>,
}

#[godot_api]
impl ISubViewportContainer for GentioCharacterPreview {
    fn process(&mut self, seconds: f64) {
        let Some((character, mut viewport)) = self.subject.clone() else { return };
        let revision = Some(character.bind().revision());
        if self.making.is_none() && std::mem::replace(&mut self.revision, revision) != revision {
            self.making = Some(character.bind().make_look());
        }
        if let Some(mut making) = self.making.take_if(|it| it.is_done()) {
            let made = making.finish().ok().map(|(look, _)| Parade::new(&look, &making.textures));
            std::mem::replace(&mut self.parade, made).into_iter().for_each(Parade::free);
        }
        let height =
            self.parade.as_ref().map_or(0.0, |_| self.base().get_size().x * Parade::SIZE.y / Parade::SIZE.x);
        self.base_mut().set_custom_minimum_size(Vector2::new(0.0, height.round()));
        if self.base().is_visible_in_tree() {
            self.parade
                .iter_mut()
                .flat_map(|it| it.advance(seconds))
                .for_each(|node| viewport.add_child(&node));
        }
    }
}

impl GentioCharacterPreview {
    pub fn create(character: Gd<CrowdCharacter>) -> Gd<Self> {
        let (mut camera, mut sun, mut light) =
            (Camera3D::new_alloc(), DirectionalLight3D::new_alloc(), Environment::new_gd());
        light.set_ambient_source(AmbientSource::COLOR);
        light.set_ambient_light_color(Color::from_rgb(0.62, 0.62, 0.66));
        camera.set_environment(&light);
        camera.set_projection(ProjectionType::ORTHOGONAL);
        camera.set_keep_aspect_mode(KeepAspect::WIDTH);
        camera.set_size(Parade::SIZE.x);
        camera.set_position(Vector3::BACK * 10.0);
        sun.set_rotation(Vector3::new(-0.6, -0.3, 0.0));
        let (mut viewport, mut preview) = (SubViewport::new_alloc(), Self::new_alloc());
        viewport.set_use_own_world_3d(true);
        viewport.set_transparent_background(true);
        viewport.set_msaa_3d(Msaa::MSAA_4X);
        viewport.add_child(&camera);
        viewport.add_child(&sun);
        preview.set_stretch(true);
        preview.add_child(&viewport);
        preview.bind_mut().subject = Some((character, viewport));
        preview
    }
}
