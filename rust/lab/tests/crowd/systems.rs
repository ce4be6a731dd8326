//! Saves that go from one system to another. `cargo xtask platform` runs this on two, with one folder between them.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use gentio_lab::{Calls, Reads, Run};

use crate::saves::load;
use crate::stirring::Scene;

/// Leaves `own` in the folder that `GENTIO_SAVES` names, if any, and returns all that are there for this round.
fn exchange(round: u64, own: Vec<u8>) -> Vec<(PathBuf, Vec<u8>)> {
    let name = PathBuf::from(format!("{OS}-{ARCH}.save"));
    let Some(folder) = std::env::var_os("GENTIO_SAVES") else { return vec![(name, own)] };
    let folder = PathBuf::from(folder).join(round.to_string());
    fs_err::create_dir_all(&folder).unwrap();
    fs_err::write(folder.join(name), own).unwrap();
    let paths = fs_err::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs_err::read(path).unwrap())).collect()
}

fn hash_after_a_while(run: &mut Run) -> u64 {
    run.advance(4.0);
    run.world.snapshot().state_hash()
}

#[test]
fn a_save_from_any_system_resumes_bit_for_bit() {
    let mut scene = Scene::new();
    let mut run = scene.start(5);
    run.world.set_population(150).unwrap();
    for round in 0..12 {
        for _ in 0..4 {
            let command = scene.stir(&mut run);
            run.world.apply(command).ok();
            run.advance(0.5);
        }
        let saves = exchange(round, run.world.save(&[], &[]).unwrap());
        let expected = hash_after_a_while(&mut run);
        for (path, saved) in saves {
            let mut twin = scene.start(6);
            load(&mut twin.world, &saved).unwrap();
            assert!(twin.world.count() > 0, "{} has nobody", path.display());
            assert!(hash_after_a_while(&mut twin) == expected, "{} parts", path.display());
        }
    }
}
