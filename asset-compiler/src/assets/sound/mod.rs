//! `[music]` and `[effects]`, which need the feature `sound`.

#[cfg(feature = "sound")]
mod alone;
#[cfg(feature = "sound")]
mod effects;
#[cfg(feature = "sound")]
mod music;
#[cfg(feature = "sound")]
mod playing;

use tapesmith_source::{Errors, Files};

#[cfg(feature = "sound")]
pub use self::music::Music;
use super::Asset;
use crate::manifest::Manifest;

/// Reads every such entry that has no wrong key.
#[cfg(feature = "sound")]
pub(super) fn read(manifest: &Manifest, files: &Files, errors: &mut Errors) -> Vec<Box<dyn Asset>> {
    let target = manifest.target;
    let tunes = manifest.music.0.iter();
    let tunes: Vec<_> = tunes.filter(|it| !it.1.origin.is_faulty()).collect();
    let mut read = tapesmith_source::in_parallel(&tunes, |(name, entry)| {
        Music::read(name, &entry.tune, &entry.placing, target, files).map(super::boxed)
    });
    for (name, entry) in &manifest.effects.0 {
        if !entry.origin.is_faulty() {
            read.push(effects::Effects::read(name, entry, target, files).map(super::boxed));
        }
    }
    read.into_iter().filter_map(|it| errors.keep(it)).collect()
}

/// Refuses the first such entry.
#[cfg(not(feature = "sound"))]
pub(super) fn read(manifest: &Manifest, _: &Files, errors: &mut Errors) -> Vec<Box<dyn Asset>> {
    let tunes = manifest.music.0.iter().map(|it| &it.1.origin);
    let effects = manifest.effects.0.iter().map(|it| &it.1.origin);
    if let Some(origin) = tunes.chain(effects).next() {
        let error = origin.error("source", "music and effects need the Cargo feature `sound`");
        errors.add(error.help("add `features = [\"sound\"]` to the dependency"));
    }
    Vec::new()
}
