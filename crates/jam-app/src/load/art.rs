//! A game's sprites and fonts.

use super::catalogue::Catalogue;
use super::rescan::changed_paths;
use super::stamps::Stamps;
use jam_draw::Art;

/// Sprites and fonts, and what is wrong with the files that could not be read. A game may never
/// draw those, so it runs all the same.
pub(crate) struct LoadedArt {
    pub art: Art,
    pub faults: Vec<String>,
}

/// Reads every sprite and font.
pub(crate) fn read_art(catalogue: &Catalogue) -> LoadedArt {
    add_files(Art::new(), catalogue, art_stamps(catalogue).into_keys())
}

/// `art`, which was read `before`, with only the files that have changed read again. One that is
/// now faulty stays as it was. `None` if none has changed.
pub(super) fn update_art(art: &Art, before: &Catalogue, now: &Catalogue) -> Option<LoadedArt> {
    let stamps = art_stamps(now);
    let changed = changed_paths(&art_stamps(before), &stamps);
    if changed.is_empty() {
        return None;
    }
    let has_lost_file = changed.iter().any(|path| !stamps.contains_key(path));
    if has_lost_file {
        return Some(read_art(now));
    }
    Some(add_files(art.clone(), now, changed))
}

fn art_stamps(catalogue: &Catalogue) -> Stamps {
    let mut stamps = catalogue.loose_files();
    stamps.retain(|path, _| Art::takes(path));
    stamps
}

fn add_files(
    mut art: Art,
    catalogue: &Catalogue,
    paths: impl IntoIterator<Item = String>,
) -> LoadedArt {
    let mut faults = Vec::new();
    if let Some(assets) = &catalogue.assets {
        for path in paths {
            let added = match assets.read(&path) {
                Ok(bytes) => art.add(&path, &bytes).map_err(|error| error.to_string()),
                Err(unreadable) => Err(unreadable),
            };
            faults.extend(added.err());
        }
    }
    LoadedArt { art, faults }
}
