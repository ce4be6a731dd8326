//! Draws the crowd: `gentio_view` fills the buffers, and this gives them meshes, materials and nodes.

mod agent_looks;
mod cube_mesh;
mod cubes;
mod filling;
mod humanoids;
mod layer;
mod lightmaps;
mod style;

use gentio_core::{Role, Snapshot, Viewpoint};
pub use gentio_view::Colouring;
use gentio_view::{Lamp, Request};
use godot::classes::Node3D;

pub use self::agent_looks::{Shown, by_length_of};
use self::cubes::CubeRenderer;
pub use self::filling::Filling;
use self::filling::SharedBuffers;
use self::humanoids::HumanoidRenderer;
pub use self::humanoids::{Parade, Viewing};
pub use self::layer::{LayerSettings, NewNodes};
pub use self::lightmaps::prime_lightmap_shaders;
pub use self::style::Style;
use crate::proxies::CuedObjects;

/// Metres that a camera moves in a frame that are a cut.
const CUT: f32 = 10.0;

/// Why the crowd is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    /// The buffers hold it just as it is now.
    Exact,
    /// It stands still, and only what a camera's move calls for is filled.
    Paused,
    /// The buffers are filled once a tick, and the shader does the rest.
    Playing,
}

/// What the buffers were last filled for.
struct Filled {
    style: Style,
    blend: f32,
    cameras: Vec<Viewpoint>,
}

#[derive(Default)]
pub struct Drawing {
    buffers: SharedBuffers,
    cubes: Option<CubeRenderer>,
    humanoids: HumanoidRenderer,
    filled: Option<Filled>,
    /// Whether the crowd has changed since, and whether that has to show in this very frame.
    has_changed: bool,
    is_urgent: bool,
    uploaded: u64,
}

impl Drawing {
    pub fn note_change(&mut self) {
        self.has_changed = true;
    }

    pub fn note_urgent_change(&mut self) {
        (self.has_changed, self.is_urgent) = (true, true);
    }

    /// Has the next filling be of everyone, and done at once.
    pub fn invalidate(&mut self) {
        self.filled = None;
    }

    pub fn clear(&mut self) {
        self.invalidate();
        let buffers = &mut *self.buffers.lock();
        (buffers.cubes, buffers.humanoids.sectors, buffers.are_new) = Default::default();
        self.cubes.iter_mut().for_each(CubeRenderer::clear);
        self.humanoids.clear();
    }

    pub fn set_lamps(&mut self, lamps: Vec<Lamp>) {
        self.buffers.lock().humanoids.lamps = lamps;
        self.note_change();
    }

    /// Reads what people carry and look at, and how they are seen.
    pub fn read_scene(&mut self, manager: &Node3D, cued: &CuedObjects, viewing: Viewing) {
        let view = &mut self.buffers.lock().humanoids;
        view.sights = cued.sights(manager, cued.nodes.keys().copied());
        self.humanoids.read_props(&cued.meshes, view);
        self.humanoids.set_viewing(viewing);
    }

    /// Takes a short step towards having the figures of `roles`, and says whether it has them all.
    pub fn prepare(&mut self, roles: &[Role]) -> bool {
        self.humanoids.read_roles(roles, &mut self.buffers.lock().humanoids, false)
    }

    /// Whether a frame would be wrong if it showed the buffers as they are, and cannot wait for the next.
    pub fn is_urgent(&self, cameras: &[Viewpoint], style: &Style) -> bool {
        self.is_urgent
            || self.filled.as_ref().is_none_or(|filled| {
                let has_jumped = |it: &Viewpoint| {
                    filled.cameras.iter().all(|was| was.position.distance(it.position) > CUT)
                };
                filled.style != *style || cameras.iter().any(has_jumped)
            })
    }

    /// The filling that is called for, if any is. `will_tick` says that ticks come before it. `cameras` are global.
    pub fn plan(
        &mut self,
        snapshot: Snapshot,
        cameras: Vec<Viewpoint>,
        (blend, will_tick): (f32, bool),
        style: Style,
        occasion: Occasion,
    ) -> Option<Filling> {
        let is_restyled = self.filled.as_ref().is_some_and(|it| it.style.is_of_cubes != style.is_of_cubes);
        if is_restyled || cameras.is_empty() {
            self.clear();
        }
        let is_whole = self.is_whole(&style, occasion);
        let blend = if occasion == Occasion::Playing && !style.is_of_cubes { 1.0 } else { blend };
        let (has_moved, has_turned) =
            self.filled.as_ref().map_or((true, true), |it| (it.blend != blend, it.cameras != cameras));
        let mut is_due = will_tick || has_moved || self.has_changed || is_whole;
        if style.is_of_cubes {
            is_due |= has_turned;
        } else if !cameras.is_empty() {
            self.humanoids.set_override(style.layer.material.as_ref());
            let view = &mut self.buffers.lock().humanoids;
            is_due |= !view.lacking().is_empty()
                || self.humanoids.is_making()
                || match occasion {
                    Occasion::Playing => !view.serves(snapshot.poses().cameras()),
                    _ => has_turned || !view.is_settled(),
                };
            if is_due {
                self.humanoids.read_roles(snapshot.role_rows(), view, occasion != Occasion::Playing);
            }
        }
        let request = Request {
            blend,
            is_whole: is_whole || occasion == Occasion::Exact,
            has_margins: occasion != Occasion::Exact,
        };
        let (is_of_cubes, settings) = (style.is_of_cubes, style.view_settings());
        let filling = (is_due && !cameras.is_empty()).then(|| Filling {
            buffers: self.buffers.clone(),
            is_of_cubes,
            request,
            settings,
        });
        if is_due || cameras.is_empty() {
            (self.filled, self.has_changed, self.is_urgent) =
                (Some(Filled { style, blend, cameras }), false, false);
        }
        filling
    }

    /// Whether every sector has to be filled now, as its turn may never come.
    fn is_whole(&self, style: &Style, occasion: Occasion) -> bool {
        self.filled.as_ref().is_none_or(|it| it.style != *style)
            || self.has_changed && occasion != Occasion::Playing
    }

    /// Whether the last filling has left people out, whose figure is yet to be added.
    pub fn lacks_figures(&self) -> bool {
        self.filled.as_ref().is_some_and(|it| !it.style.is_of_cubes && !it.cameras.is_empty())
            && !self.buffers.lock().humanoids.lacking().is_empty()
    }

    /// Uploads what has been filled. Returns the nodes that the manager has to add under itself.
    pub fn upload(&mut self) -> NewNodes {
        let (buffers, mut new_nodes) = (&mut *self.buffers.lock(), NewNodes::new());
        if let Some(Filled { style, .. }) =
            self.filled.as_ref().filter(|_| std::mem::take(&mut buffers.are_new))
        {
            self.uploaded += match style.is_of_cubes {
                true => self.cubes.get_or_insert_with(CubeRenderer::new).upload(
                    &mut buffers.cubes,
                    &style.layer,
                    &mut new_nodes,
                ),
                false => self.humanoids.upload(&mut buffers.humanoids, style.layer.layers, &mut new_nodes),
            } as u64;
        }
        new_nodes
    }

    /// Shows what has been uploaded as it is at `time`, in seconds since the crowd's start.
    pub fn show(&mut self, time: f64) {
        self.humanoids.show(time);
    }

    /// Bytes so far.
    pub fn uploaded(&self) -> u64 {
        self.uploaded
    }

    /// What has gone wrong and is not yet reported, for the manager to name itself in.
    pub fn take_problem(&mut self) -> Option<&'static str> {
        self.humanoids.problem.take()
    }
}
