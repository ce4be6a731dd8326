//! The systems that Godot exports to, and the libraries of each.

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum System {
    Linux,
    LinuxArm64,
    Windows,
    Macos,
    Web,
    Android,
    Ios,
}

pub struct Target {
    pub system: System,
    /// Its key among the manifest's libraries.
    pub tags: &'static str,
    /// A universal library has two.
    pub triples: &'static [&'static str],
}

/// A system's first target is the one that runs the core's tests.
pub const TARGETS: [Target; 9] = [
    Target { system: System::Linux, tags: "linux.x86_64", triples: &["x86_64-unknown-linux-gnu"] },
    Target { system: System::LinuxArm64, tags: "linux.arm64", triples: &["aarch64-unknown-linux-gnu"] },
    Target { system: System::Windows, tags: "windows.x86_64", triples: &["x86_64-pc-windows-gnullvm"] },
    Target {
        system: System::Macos,
        tags: "macos",
        triples: &["aarch64-apple-darwin", "x86_64-apple-darwin"],
    },
    Target { system: System::Web, tags: "web.wasm32", triples: &["wasm32-unknown-emscripten"] },
    Target { system: System::Web, tags: "web.threads.wasm32", triples: &["wasm32-unknown-emscripten"] },
    Target { system: System::Android, tags: "android.arm64", triples: &["aarch64-linux-android"] },
    Target { system: System::Android, tags: "android.x86_64", triples: &["x86_64-linux-android"] },
    Target { system: System::Ios, tags: "ios.arm64", triples: &["aarch64-apple-ios"] },
];

impl System {
    pub fn targets(self) -> impl Iterator<Item = &'static Target> {
        TARGETS.iter().filter(move |target| target.system == self)
    }
}

impl Target {
    pub fn has_threads(&self) -> bool {
        self.system != System::Web || self.tags.contains(".threads.")
    }

    /// Whether its standard library is built from source. conda-forge has it for the others.
    pub fn builds_std(&self) -> bool {
        matches!(self.system, System::Windows | System::Web) || self.tags == "android.arm64"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::Manifest;
    use crate::repository::Repository;

    #[test]
    fn the_manifest_has_a_library_of_its_own_for_each_target() {
        let manifest = Manifest::read(&Repository::locate().unwrap()).unwrap();
        let libraries = TARGETS.iter().map(|target| manifest.tagged(target.tags).unwrap());
        assert_eq!(libraries.collect::<std::collections::BTreeSet<_>>().len(), TARGETS.len());
    }
}
