//! Levels that lie beside the repository.

use std::path::Path;

use glam::Vec3;

use crate::ground::area;
use crate::scene::Scene;

fn read_wavefront(path: &Path) -> Vec<[Vec3; 3]> {
    let (mut corners, mut faces) = (Vec::new(), Vec::new());
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        match words.first() {
            Some(&"v") => corners.push(Vec3::from([1, 2, 3].map(|word| words[word].parse().unwrap()))),
            Some(&"f") => {
                let corner = |word: usize| {
                    corners[words[word].split('/').next().unwrap().parse::<usize>().unwrap() - 1]
                };
                faces.extend((3..words.len()).map(|word| [1, word, word - 1].map(corner)));
            }
            _ => {}
        }
    }
    faces
}

#[test]
#[ignore = "it needs ../shared/data/levels"]
fn the_ground_of_real_levels_lies_on_their_floors() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/levels/recast");
    for name in ["nav_test.obj", "undulating.obj"] {
        let mut scene = Scene::new(0);
        scene.add(read_wavefront(&folder.join(name)));
        let ground = scene.bake();
        let is_off = |triangle: &&[Vec3; 3]| {
            let middle = triangle.iter().sum::<Vec3>() / 3.0;
            scene.heights(middle).all(|height| (height - middle.y).abs() > 0.2)
        };
        let all: f32 = ground.triangles.iter().map(area).sum();
        let off: f32 = ground.triangles.iter().filter(is_off).map(area).sum();
        println!("{name}: {} triangles, {all} m², {off} m² off", ground.triangles.len());
        assert!(all > 1000.0 && off < all / 1000.0);
    }
}
