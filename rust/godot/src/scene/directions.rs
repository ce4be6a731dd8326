//! Keeps the simulation's areas, posts, sources and conveyors the same as the scene's nodes.

use gentio_core::{Area, Conveyor, SceneChange, Source, Station};
use godot::prelude::*;

use super::Host;
use crate::nodes::CrowdSeats;
use crate::nodes::{self, CrowdArea, CrowdLink, CrowdPost, CrowdSource};
use crate::report;
use crate::runner::Runner;
use crate::tree::{Look, Watch, Watched, name_within};

#[derive(Default)]
pub struct DirectionReader {
    areas: Watch<CrowdArea, Area>,
    seats: Watch<CrowdSeats, Vec<Area>>,
    posts: Watch<CrowdPost, Station>,
    sources: Watch<CrowdSource, Source>,
    links: Watch<CrowdLink, Option<Conveyor>>,
    /// Why the areas and the posts were last refused.
    refusals: [Option<String>; 2],
}

impl DirectionReader {
    /// Has the next reading hand on all.
    pub fn forget(&mut self) {
        self.areas.forget();
        self.seats.forget();
        self.posts.forget();
        self.links.forget();
        self.sources.forget();
    }

    pub fn refusals(&self) -> impl Iterator<Item = String> {
        self.refusals.iter().flatten().cloned()
    }

    /// Says whether any has changed. A level that is out of the tree keeps its areas and posts, and lets nobody in.
    pub fn look(&mut self, host: &Host, runner: &mut Runner, look: Look) -> bool {
        if !host.level.is_inside_tree() {
            self.sources.forget();
            runner.submit(SceneChange::Sources(Vec::new()));
            return false;
        }
        let has_new_areas = changed(&mut self.areas, host, look, |it| it.bind().to_area()).is_some()
            | changed(&mut self.seats, host, look, |it| host.areas_of(it)).is_some();
        let areas = has_new_areas.then(|| {
            let (own, seats) = (self.areas.all().iter().map(|it| &it.reading), self.seats.all().iter());
            SceneChange::Areas(own.chain(seats.flat_map(|it| &it.reading)).cloned().collect())
        });
        let posts = changed(&mut self.posts, host, look, |it| it.bind().to_station()).map(|stations| {
            let (is_own, nodes) =
                (host.staffing(), self.posts.all().iter().map(|it| it.node.clone().upcast()));
            let own = stations.into_iter().zip(nodes).filter(|(station, node)| is_own(node, &station.role));
            SceneChange::Stations(
                own.map(|(station, node)| Station { name: name_within(&host.level, &node), ..station })
                    .collect(),
            )
        });
        let sources =
            changed(&mut self.sources, host, look, |it| it.bind().to_source()).map(SceneChange::Sources);
        if changed(&mut self.links, host, look, |it| it.is_enabled().then(|| it.bind().to_conveyor()))
            .is_some()
        {
            let named = |it: &Watched<CrowdLink, Option<Conveyor>>| {
                Some(Conveyor {
                    name: name_within(&host.level, &it.node.clone().upcast()),
                    ..it.reading.clone()?
                })
            };
            runner.submit(SceneChange::Conveyors(self.links.all().iter().filter_map(named).collect()));
        }
        let has_changed = areas.is_some() || posts.is_some() || sources.is_some();
        for (change, refusal) in [areas, posts].into_iter().zip(&mut self.refusals) {
            if let Some(change) = change {
                *refusal = runner.apply(change).err().map(|refusal| report::message(&host.node, refusal));
            }
        }
        sources.into_iter().for_each(|change| runner.submit(change));
        has_changed
    }
}

/// All the readings, if any has changed.
fn changed<T: Inherits<Node3D> + Inherits<Node>, R: Clone + PartialEq>(
    watch: &mut Watch<T, R>,
    host: &Host,
    look: Look,
    read: impl Fn(&Gd<T>) -> R,
) -> Option<Vec<R>> {
    let changes = watch.look(&host.level, look, |_, _| nodes::within(&host.level), read);
    (!changes.is_empty()).then(|| watch.all().iter().map(|it| it.reading.clone()).collect())
}
