//! A game's sprites and fonts.

use super::assets::Stamps;
use crate::Outcome;
use crate::setup::Info;
use jam_draw::Art;

/// Reads every sprite and font among the files that `stamps` lists.
pub(crate) fn read_art(info: &Info, stamps: &Stamps) -> Outcome<Art> {
    let mut art = Art::new();
    let Some(assets) = &info.assets else {
        return Ok(art);
    };
    for path in stamps.keys().filter(|path| Art::takes(path)) {
        let bytes = assets.read(path)?;
        art.add(path, &bytes).map_err(|error| error.to_string())?;
    }
    Ok(art)
}
