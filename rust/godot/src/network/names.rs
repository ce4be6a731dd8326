//! How a server names a mesh or a node, and a client finds its own. A name can only pick what the client already has.

use godot::classes::{Mesh, ResourceLoader};
use godot::prelude::*;

use crate::proxies::CuedObjects;
use crate::{saving, tree};

/// What the name of a node, and of one of `shared_props`, begins with. Any other is the path of a mesh.
const NODE: char = '>';
const LISTED: char = '#';

pub fn of(
    cued: &CuedObjects,
    level: &Gd<Node>,
    listed: &Array<Option<Gd<Mesh>>>,
    problems: &mut Vec<String>,
) -> Vec<(u64, String)> {
    let of_mesh = |(&key, mesh): (&u64, &Gd<Mesh>)| {
        let number =
            listed.iter_shared().position(|it| it.as_ref() == Some(mesh)).map(|it| format!("{LISTED}{it}"));
        let name =
            number.or_else(|| Some(mesh.get_path().to_string()).filter(|it| saving::is_of_the_project(it)));
        let problem = "a prop's mesh has no file in the project, so clients do not show it. Save it as a resource, or add it to shared_props on every peer";
        problems.extend(name.is_none().then(|| problem.into()));
        Some((key, name?))
    };
    let of_node = |(&key, &node): (&u64, &InstanceId)| {
        Some((key, format!("{NODE}{}", tree::name_within(level, &Gd::try_from_instance_id(node).ok()?))))
    };
    cued.meshes.iter().filter_map(of_mesh).chain(cued.nodes.iter().filter_map(of_node)).collect()
}

/// Returns what is wrong. A node may be missing for a while, and then nobody looks at it.
pub fn find<'a>(
    names: impl Iterator<Item = (u64, &'a str)>,
    level: &Gd<Node>,
    listed: &Array<Option<Gd<Mesh>>>,
    cued: &mut CuedObjects,
) -> Vec<String> {
    /// Of the names that are not found.
    const MOST_TRIES: usize = 256;
    let mut problems = Vec::new();
    for (key, name) in names {
        if let Some(path) = name.strip_prefix(NODE) {
            cued.nodes.extend(tree::named_within::<Node3D>(level, path).map(|it| (key, it.instance_id())));
        } else if !cued.meshes.contains_key(&key) && problems.len() < MOST_TRIES {
            match mesh(name, listed) {
                Some(mesh) => _ = cued.meshes.insert(key, mesh),
                None => problems.push(format!(
                    "the server's prop {name:?} is not here, so nobody carries it. Give every peer that file, or the same shared_props"
                )),
            }
        }
    }
    problems
}

/// One that lies in a scene is found only if that is loaded.
fn mesh(name: &str, listed: &Array<Option<Gd<Mesh>>>) -> Option<Gd<Mesh>> {
    if let Some(number) = name.strip_prefix(LISTED) {
        return listed.get(number.parse().ok()?)?;
    }
    let (mut loader, path) =
        (ResourceLoader::singleton(), Some(name).filter(|it| saving::is_of_the_project(it))?);
    let is_file = !path.contains("::") && loader.exists_ex(path).type_hint("Mesh").done();
    loader
        .get_cached_ref(path)
        .or_else(|| is_file.then(|| loader.load_ex(path).type_hint("Mesh").done())?)?
        .try_cast()
        .ok()
}
