//! Shows why a crowd does what it does, in the editor and in a running game. Nothing here is a node.

mod density;
pub mod flags;
mod footfall;
mod furniture;
mod ground;
mod in_game;
pub mod monitors;
mod paint;
mod people;
mod tags;
mod zones;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use gentio_core::{Diagram, Floors, Id, Place, Role, Search, Snapshot};
use godot::classes::{EditorInterface, Engine, Viewport};
use godot::prelude::*;

use self::density::HeatMap;
use self::footfall::Footfall;
use self::ground::GroundView;
pub use self::in_game::GameOverlay;
use self::paint::{Canvas, Layer, Paint, Shown};
pub use self::people::pick;
use self::tags::{Tag, TagView};
use self::zones::Zones;
pub use self::zones::{interest, sides, tint};

/// The people nearest to a camera who get lines, and who count in the heat map.
const MOST_LINED: usize = 1000;
const MOST_COUNTED: usize = 20_000;
/// The editor's viewports show this layer, and its previews of cameras do not.
const GIZMO_LAYER: u32 = 1 << 26;

/// What there is to show. Zones may lack a crowd.
pub struct Subject<'a> {
    pub places: &'a [Place],
    pub roles: &'a [Role],
    pub diagram: &'a Diagram,
    pub snapshot: Option<Snapshot<'a>>,
}

impl<'a> Subject<'a> {
    pub fn of(snapshot: Snapshot<'a>) -> Self {
        Self {
            places: snapshot.places().all(),
            roles: snapshot.roles(),
            diagram: snapshot.places().diagram(),
            snapshot: Some(snapshot),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct OverlaySettings {
    /// `DEBUG_DRAW_` flags.
    pub flags: i64,
    pub has_labels: bool,
    /// Their id, or 0.
    pub picked: Id,
    /// How far drawing is through the last tick.
    pub blend: f32,
}

impl OverlaySettings {
    pub fn has(&self, flag: i32) -> bool {
        self.flags & i64::from(flag) != 0
    }
}

/// What it shows goes when it is dropped.
#[derive(Default)]
pub struct Overlay {
    canvas: Option<Canvas>,
    ground: Option<GroundView>,
    zones: Zones,
    people: [Option<Shown>; 2],
    footfall: Footfall,
    card: Option<Tag>,
    /// What the people were last painted for.
    moment: Option<(OverlaySettings, f64, Id, usize, Vec<Transform3D>)>,
    tag_views: Vec<TagView>,
}

impl Overlay {
    /// Shows `subject` in the world of `node`, which is in the tree.
    pub fn show(&mut self, node: &Node, subject: &Subject, settings: OverlaySettings) {
        let viewports = viewports(node);
        let Some(scenario) = viewports.first().and_then(|it| it.find_world_3d()).map(|it| it.get_scenario())
        else {
            return;
        };
        if self.canvas.as_ref().is_none_or(|canvas| canvas.scenario != scenario) {
            let layers = if Engine::singleton().is_editor_hint() { GIZMO_LAYER } else { u32::MAX };
            *self = Self { canvas: Some(Canvas::new(scenario, layers)), ..Self::default() };
        }
        self.show_level(subject, settings);
        if let Some(snapshot) = subject.snapshot {
            let cameras = viewports.iter().filter_map(|it| Some(it.get_camera_3d()?.get_global_transform()));
            let moment = (
                settings,
                snapshot.time_at(1.0),
                snapshot.people().next_id(),
                snapshot.people().count(),
                cameras.collect(),
            );
            // A script or the clock's slider may change someone while no time passes.
            let card = people::card(snapshot, settings.picked);
            if self.moment.as_ref() != Some(&moment) || card != self.card {
                (self.moment, self.card) = (Some(moment), card);
                self.show_people(snapshot, settings);
            }
        }
        let labelled = subject.places.iter().filter(|_| settings.has_labels);
        let cameras = viewports.iter().filter_map(|it| it.get_camera_3d());
        let measures = self.ground.iter().flat_map(|ground| cameras.clone().flat_map(|it| ground.tags(&it)));
        let tags: Vec<_> = labelled
            .filter_map(|place| zones::tag(place, subject))
            .chain(self.card.clone())
            .chain(measures)
            .collect();
        self.show_tags(if tags.is_empty() { &[] } else { &viewports }, &tags);
    }

    fn show_level(&mut self, subject: &Subject, settings: OverlaySettings) {
        let Some(canvas) = &self.canvas else { return };
        let needs_floors = settings.has(ground::FLAGS);
        let floors =
            subject.snapshot.filter(|_| needs_floors).and_then(|snapshot| snapshot.ground().floors());
        let fingerprint =
            BuildHasherDefault::<DefaultHasher>::default().hash_one(floors.as_ref().map(Floors::identity));
        let source = (fingerprint, settings.flags & i64::from(ground::FLAGS));
        let kept = self.ground.take().filter(|ground| ground.source == source);
        if let Some(floors) = floors.as_ref().filter(|_| settings.has(ground::FLAGS)) {
            self.ground = kept.or_else(|| Some(GroundView::new(canvas, floors, source)));
        }
        match settings.has(flags::CELLS) {
            true => self.zones.show(canvas, subject, floors.as_ref(), fingerprint),
            false => self.zones = Zones::default(),
        }
    }

    fn show_people(&mut self, snapshot: Snapshot, settings: OverlaySettings) {
        let Some(canvas) = &self.canvas else { return };
        let mut painters = vec![
            (flags::ROUTES, people::route as fn(&mut Paint, Snapshot, &_)),
            (flags::VELOCITIES, people::velocity),
            (flags::CLUSTERS, people::cluster),
        ];
        painters.retain(|painter| settings.has(painter.0));
        let has_heat = settings.has(flags::DENSITY);
        let mut seen = Vec::new();
        if has_heat || !painters.is_empty() {
            snapshot.poses().visit_seen(
                settings.blend,
                Search { area: Search::ANYWHERE, reach: 2.0, has_margins: false },
                |pose| seen.push(pose),
            );
            seen.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
        }
        let mut paint = Paint::default();
        for (flag, painter) in painters {
            // Those near a camera are in no cluster.
            let has_lines = |pose: &&gentio_core::Pose| flag != flags::CLUSTERS || pose.cluster.is_some();
            seen.iter()
                .filter(has_lines)
                .take(MOST_LINED)
                .for_each(|pose| painter(&mut paint, snapshot, pose));
        }
        people::picked(&mut paint, snapshot, settings.picked);
        let mut heat = HeatMap::default();
        seen.iter()
            .take(if has_heat { MOST_COUNTED } else { 0 })
            .for_each(|pose| heat.add(pose.position, 1.0));
        match settings.has(flags::FOOTFALL) {
            true => self.footfall.follow(canvas, snapshot),
            false => self.footfall = Footfall::default(),
        }
        self.people = [canvas.show(paint, Layer::People), canvas.show(heat.paint(1.0), Layer::Density)];
    }

    fn show_tags(&mut self, viewports: &[Gd<Viewport>], tags: &[Tag]) {
        let mut former = std::mem::take(&mut self.tag_views);
        for viewport in viewports {
            let Some(camera) = viewport.get_camera_3d() else { continue };
            let kept = former.iter().position(|view| view.viewport == viewport.instance_id());
            let mut view = kept.map_or_else(|| TagView::new(viewport), |at| former.swap_remove(at));
            view.show(&camera, viewport.get_visible_rect(), tags);
            self.tag_views.push(view);
        }
    }
}

/// Those in which the user sees `node`.
fn viewports(node: &Node) -> Vec<Gd<Viewport>> {
    const EDITOR_VIEWPORTS: i32 = 4;
    if !Engine::singleton().is_editor_hint() {
        return Vec::from_iter(node.get_viewport());
    }
    let all = (0..EDITOR_VIEWPORTS)
        .filter_map(|at| EditorInterface::singleton().get_editor_viewport_3d_ex().idx(at).done());
    let is_shown = |viewport: &Gd<Viewport>| {
        viewport
            .get_parent()
            .and_then(|it| it.try_cast::<godot::classes::Control>().ok())
            .is_some_and(|it| it.is_visible_in_tree())
    };
    all.map(Gd::upcast).filter(is_shown).collect()
}
