//! `--video`: a film of a headless run, through ffmpeg.
//!
//! The frames are piped to one ffmpeg, which encodes them. A second joins that to the sound.

use crate::Outcome;
use glam::UVec2;
use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// H.264 needs even sides, and most players need this format and these colours.
const PICTURE_FILTER: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,\
    scale=out_color_matrix=bt709,format=yuv420p,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709";

pub(super) struct Video {
    path: PathBuf,
    /// It gets the frames on its stdin.
    encoder: Child,
    /// Two files beside the film, until they have been joined.
    picture: PathBuf,
    pub sound: PathBuf,
}

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-loglevel", "error", "-y"]);
    command
}

/// ffmpeg would take a name that starts with `-` for a flag, and one with a colon for a protocol.
fn as_file(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

fn failure(error: std::io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "--video needs ffmpeg on the PATH. Install it, or save the \
            picture and the sound apart with --headless --frames DIR --wav F.wav."
            .to_owned(),
        _ => format!("--video: ffmpeg has failed: {error}."),
    }
}

impl Video {
    pub fn start(path: &Path, size: UVec2, fps: f64) -> Outcome<Self> {
        let Some(ending) = path.extension().map(|it| it.to_string_lossy()) else {
            return Err("--video: give the file an ending, such as .mp4.".to_owned());
        };
        let beside = |ending| path.with_added_extension(format!("{}.{ending}", std::process::id()));
        let picture = beside(&*ending);
        let encoder = ffmpeg()
            .args(["-f", "rawvideo", "-pixel_format", "rgba"])
            .args(["-video_size", &format!("{}x{}", size.x, size.y)])
            .args(["-framerate", &fps.to_string(), "-i", "pipe:0"])
            .args(["-vf", PICTURE_FILTER, "-crf", "18"])
            .arg(as_file(&picture))
            .stdin(Stdio::piped())
            .spawn()
            .map_err(failure)?;
        Ok(Self {
            path: path.to_owned(),
            encoder,
            picture,
            sound: beside("wav"),
        })
    }

    /// Adds a frame, as rows of RGBA.
    pub fn add_frame(&mut self, pixels: &[u8]) -> Outcome {
        let pipe = self.encoder.stdin.as_mut().expect("its stdin is piped");
        pipe.write_all(pixels).map_err(failure)
    }

    /// Writes the film, with the WAV file `sound`.
    pub fn finish(mut self, sound: &Path) -> Outcome {
        // Waiting closes the pipe.
        let is_encoded = self.encoder.wait().map_err(failure)?.success();
        let mut joiner = ffmpeg();
        joiner.stdin(Stdio::null());
        joiner.arg("-i").arg(as_file(&self.picture));
        joiner.arg("-i").arg(as_file(sound));
        joiner.args(["-c:v", "copy", "-b:a", "192k", "-movflags", "+faststart"]);
        joiner.arg(as_file(&self.path));
        if is_encoded && joiner.status().map_err(failure)?.success() {
            return Ok(());
        }
        Err("--video: ffmpeg has failed. Its own words are above.".to_owned())
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        let _ = self.encoder.wait();
        for part in [&self.picture, &self.sound] {
            let _ = std::fs::remove_file(part);
        }
    }
}
