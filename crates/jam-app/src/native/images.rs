//! Saving frames, screenshots and posters as PNG files, and replays to share.

use super::files::{cannot_write, data_folder, save_numbered};
use crate::Outcome;
use crate::screen::CapturedImage;
use crate::session::{ImageKind, Session};
use directories::UserDirs;
use glam::UVec2;
use jam_draw::{Image, Painter};
use std::path::{Path, PathBuf};

/// Saves an image that the player has asked for in the game, and tells them where it is.
pub(super) fn save_for_player(session: &mut Session, captured: CapturedImage) {
    match save_in_pictures_folder(session, captured) {
        Ok(path) => session.shell.answer(format!("Saved {}", path.display())),
        Err(cause) => session.shell.tell_picture_unsaved(&cause),
    }
}

fn save_in_pictures_folder(session: &Session, captured: CapturedImage) -> Outcome<PathBuf> {
    let png = captured.image?.to_png();
    let folder = players_folder(session, UserDirs::picture_dir);
    let stem = captured.kind.file_stem(&session.shell.info.name);
    save_numbered(&folder, &stem, "png", &png)
        .map_err(|error| format!("{}: {error}", folder.display()))
}

/// The first that there is of: `--data-dir`, the user's `usual` folder, the game's data folder and
/// the current folder.
fn players_folder(session: &Session, usual: fn(&UserDirs) -> Option<&Path>) -> PathBuf {
    if session.flags.data_dir.is_none()
        && let Some(user_folders) = UserDirs::new()
        && let Some(folder) = usual(&user_folders)
    {
        return folder.to_owned();
    }
    data_folder(&session.flags, &session.shell.info).unwrap_or_default()
}

/// Saves a replay that the player wants to share, among their downloads, and tells them where it is.
pub(super) fn save_replay(session: &mut Session, stem: &str, text: &str) {
    let folder = players_folder(session, UserDirs::download_dir);
    session.shell.answer(
        match save_numbered(&folder, stem, "json", text.as_bytes()) {
            Ok(path) => format!("Saved {}", path.display()),
            Err(error) => format!(
                "The replay could not be saved in {}: {error}",
                folder.display()
            ),
        },
    );
}

/// Saves the current frame under its `number`, if `--frames` asks for that.
pub(super) fn save_frame(
    session: &mut Session,
    painter: &mut Painter,
    size: UVec2,
    number: u64,
) -> Outcome {
    let Some(folder) = &session.flags.frames else {
        return Ok(());
    };
    let path = folder.join(format!("{number:06}.png"));
    let image = render(session, painter, size, ImageKind::Screenshot)?;
    write_png(&image, "frames", &path)
}

/// Saves what `--screenshot` and `--poster` ask for at the end of a run.
pub(super) fn save_last_images(
    session: &mut Session,
    painter: &mut Painter,
    size: UVec2,
) -> Outcome {
    if let Some(path) = session.flags.screenshot.clone() {
        let image = render(session, painter, size, ImageKind::Screenshot)?;
        write_png(&image, "screenshot", &path)?;
    }
    if let Some(path) = session.flags.poster.clone() {
        let image = render(session, painter, size, ImageKind::Poster)?;
        write_png(&image, "poster", &path)?;
    }
    Ok(())
}

/// Draws an image off screen, and waits for the GPU to return it.
pub(super) fn render(
    session: &mut Session,
    painter: &mut Painter,
    size: UVec2,
    kind: ImageKind,
) -> Outcome<Image> {
    session.paint(painter, size, kind);
    painter.capture().wait().map_err(|error| error.to_string())
}

/// Writes `image` to the `path` that `--flag` gave.
fn write_png(image: &Image, flag: &str, path: &Path) -> Outcome {
    std::fs::write(path, image.to_png()).map_err(|error| cannot_write(flag, path, error))
}
