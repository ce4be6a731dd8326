//! Watches the edited scene. One zone's move changes the others' cells, and one role's name the zones'
//! warnings, so no node can refresh its own.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use gentio_core::{Diagram, Place, Role};
use godot::classes::Input;
use godot::global::MouseButton;
use godot::prelude::*;

use super::edited_crowd::EditedCrowd;
use super::figure::Figure;
use super::findings;
use crate::api::{self, CrowdManager};
use crate::convert;
use crate::debug::{self, Overlay, OverlaySettings, Subject};
use crate::nodes;
use crate::nodes::{AgentRole, LcpZone};
use crate::scene::ground::GroundEstimate;
use crate::tree::{self, fingerprint};

/// The level is read again after an edit that follows this much calm, and so not during a drag.
const CALM: Duration = Duration::from_millis(300);
/// Scripts change a level with no edit, so it is looked at now and then: once a second at the most, and for
/// no more than one part in so many of the time.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
const LOOK_SHARE: u32 = 200;

/// The zones of a level whose ground is not known, as it has no manager or is still being read.
struct UngroundedZones {
    estimate: GroundEstimate,
    places: Vec<Place>,
    roles: Vec<Role>,
    diagram: Diagram,
    overlay: Overlay,
}

/// A zone as it was last read and drawn, so that a drag reads and draws only the one that moves.
struct ZoneReading {
    fingerprint: u64,
    place: Place,
    tint: Color,
}

#[derive(Default)]
pub struct SceneMonitor {
    /// Those of other open scenes are kept, so that a change of tab bakes nothing.
    crowds: Vec<EditedCrowd>,
    /// By the level that each is of.
    ungrounded: HashMap<InstanceId, UngroundedZones>,
    /// Fingerprints of the zones, the roles and the managers as they were last shown.
    shown: Vec<u64>,
    zones: HashMap<InstanceId, ZoneReading>,
    /// The gizmos of the other nodes, as they were last drawn.
    figures: HashMap<InstanceId, u64>,
    /// When the scene last changed, until the calm after it.
    changed_at: Option<Instant>,
    next_look: Option<Instant>,
}

impl SceneMonitor {
    pub fn note_change(&mut self) {
        self.changed_at = Some(Instant::now());
    }

    pub fn crowds(&mut self) -> impl Iterator<Item = &mut EditedCrowd> {
        self.crowds.iter_mut().filter(|crowd| crowd.manager.is_instance_valid())
    }

    pub fn crowd(&mut self, manager: &Gd<CrowdManager>) -> &mut EditedCrowd {
        let known =
            self.crowds.iter().position(|it| it.manager.instance_id_unchecked() == manager.instance_id());
        let at = known.unwrap_or_else(|| {
            self.crowds.push(EditedCrowd::new(manager.clone()));
            self.crowds.len() - 1
        });
        &mut self.crowds[at]
    }

    /// One frame's work. Returns whether the panels may have something new to show.
    pub fn run(&mut self, scene: Option<Gd<Node>>, seconds: f64, editing: OverlaySettings) -> bool {
        let zones = scene.as_ref().map(LcpZone::within).unwrap_or_default();
        let mut managers = scene.as_ref().map(managers_in).unwrap_or_default();
        managers.retain(|manager| manager.bind().host().level.is_inside_tree());
        let roles: Vec<_> =
            managers.iter().flat_map(|manager| AgentRole::under(manager.upcast_ref())).collect();
        self.crowds.retain(|crowd| crowd.manager.is_instance_valid());
        self.crowds().filter(|crowd| !managers.contains(&crowd.manager)).for_each(EditedCrowd::put_away);

        let mut now =
            vec![fingerprint(&zones, LcpZone::fingerprint), fingerprint(&roles, AgentRole::fingerprint)];
        now.extend(managers.iter().flat_map(|it| [convert::key(it), convert::key(&it.bind().host().level)]));
        let has_changed =
            (std::mem::replace(&mut self.shown, now.clone()) != now) | self.follow_figures(scene.as_ref());
        if has_changed {
            self.note_change();
        }
        let is_calm = self.changed_at.take_if(|at| at.elapsed() > CALM).is_some();
        let has_news = self.read_grounds(&managers, is_calm) || is_calm;
        let is_whole = managers.iter().all(Gd::is_instance_valid)
            && zones.iter().all(Gd::is_instance_valid)
            && roles.iter().all(Gd::is_instance_valid);
        if !is_whole || scene.as_ref().is_some_and(|scene| !scene.is_instance_valid()) {
            return true;
        }
        if has_changed || has_news {
            self.follow_zones(&zones, has_news);
            let place = |zone: &Gd<LcpZone>| {
                self.zones
                    .get(&zone.instance_id())
                    .map_or_else(|| zone.bind().to_place(), |it| it.place.clone())
            };
            let shown = self.crowds.iter_mut().filter(|crowd| managers.contains(&crowd.manager));
            shown.for_each(|crowd| crowd.follow_nodes(place));
        }
        if has_news {
            for manager in &managers {
                self.crowd(manager).follow_areas();
                self.crowd(manager).review_saved();
            }
            findings::review(&Vec::from_iter(
                self.crowds.iter().filter(|crowd| managers.contains(&crowd.manager)),
            ));
            zones.into_iter().for_each(refresh_warnings);
            managers.iter().cloned().for_each(refresh_warnings);
            roles.into_iter().for_each(refresh_warnings);
            scene.iter().flat_map(nodes::within::<Node>).for_each(refresh_warnings);
        }
        self.show(&managers, seconds, editing);
        has_changed || has_news
    }

    /// Redraws those that have changed, and says whether there are any.
    fn follow_figures(&mut self, scene: Option<&Gd<Node>>) -> bool {
        let (mut former, mut has_changed) = (std::mem::take(&mut self.figures), false);
        for mut node in scene.into_iter().flat_map(nodes::within::<Node3D>) {
            let fingerprint = Figure::of(&node).map_or(0, |figure| figure.fingerprint());
            self.figures.insert(node.instance_id(), fingerprint);
            if former.remove(&node.instance_id()) != Some(fingerprint) {
                node.update_gizmos();
                has_changed = true;
            }
        }
        has_changed || !former.is_empty()
    }

    /// Returns whether the reading of any has begun or ended.
    fn read_grounds(&mut self, managers: &[Gd<CrowdManager>], is_calm: bool) -> bool {
        let began = Instant::now();
        let is_idle =
            self.changed_at.is_none() && !Input::singleton().is_mouse_button_pressed(MouseButton::LEFT);
        let mut has_news = false;
        if is_calm || is_idle && self.next_look.is_none_or(|at| began > at) {
            // A geometry parser's script may free any manager.
            for manager in managers.iter().filter(|manager| manager.is_instance_valid()) {
                let (host, settings) = (manager.bind().host(), manager.bind().ground_settings());
                has_news |= self.crowd(manager).ground.review(&host, &settings);
            }
            let pause = if has_news { Duration::ZERO } else { began.elapsed() * LOOK_SHARE };
            self.next_look = Some(Instant::now() + pause.max(LOOK_INTERVAL));
        }
        for manager in managers.iter().filter(|manager| manager.is_instance_valid()) {
            let crowd = self.crowd(manager);
            if crowd.ground.advance(&manager.bind().host()) {
                crowd.reset_preview();
                has_news = true;
            }
        }
        has_news
    }

    fn follow_zones(&mut self, zones: &[Gd<LcpZone>], reads_again: bool) {
        let (mut former, mut read) = (std::mem::take(&mut self.ungrounded), std::mem::take(&mut self.zones));
        let mut tables = HashMap::new();
        for zone in zones {
            let (node, fingerprint) =
                (zone.clone().upcast(), fingerprint(std::slice::from_ref(zone), LcpZone::fingerprint));
            let (manager, level) = (CrowdManager::serving(&node), api::level_of(&node).instance_id());
            let roles = tables.entry(level).or_insert_with(|| AgentRole::serving(&node));
            let kept = read.remove(&zone.instance_id()).filter(|kept| kept.fingerprint == fingerprint);
            let (place, drawn) =
                kept.map_or_else(|| (zone.bind().to_place(), None), |it| (it.place, Some(it.tint)));
            let tint = debug::tint(&place, roles);
            if drawn != Some(tint) {
                zone.clone().update_gizmos();
            }
            self.zones.insert(zone.instance_id(), ZoneReading { fingerprint, place: place.clone(), tint });
            if manager.is_some_and(|manager| self.crowd(&manager).snapshot().is_some()) {
                continue;
            }
            let ungrounded = self.ungrounded.entry(level).or_insert_with(|| {
                let (estimate, overlay) = former.remove(&level).map(|it| (it.estimate, it.overlay)).unzip();
                let estimate =
                    estimate.filter(|_| !reads_again).unwrap_or_else(|| api::estimate_around(&node));
                let (diagram, overlay) = (estimate.diagram(), overlay.unwrap_or_default());
                UngroundedZones { estimate, places: Vec::new(), roles: roles.clone(), diagram, overlay }
            });
            ungrounded.places.push(place);
        }
    }

    fn show(&mut self, managers: &[Gd<CrowdManager>], seconds: f64, editing: OverlaySettings) {
        // A tool script that hears a preview's signals may free any manager.
        for manager in managers.iter().filter(|manager| manager.is_instance_valid()) {
            self.crowd(manager).run_preview(seconds);
            if manager.is_instance_valid() && manager.is_inside_tree() {
                self.crowd(manager).show(editing);
            }
        }
        for (&level, UngroundedZones { places, roles, diagram, overlay, .. }) in &mut self.ungrounded {
            if let Ok(level) = Gd::<Node>::try_from_instance_id(level) {
                overlay.show(&level, &Subject { places, roles, diagram, snapshot: None }, editing);
            }
        }
    }
}

pub fn managers_in(scene: &Gd<Node>) -> Vec<Gd<CrowdManager>> {
    let mut managers = CrowdManager::beside(scene);
    managers.retain(|manager| tree::holds(scene, &manager.clone().upcast()));
    managers
}

fn refresh_warnings<T: Inherits<Node>>(node: Gd<T>) {
    node.upcast().update_configuration_warnings();
}
