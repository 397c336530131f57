//! A game with no window and no sound device, as fast as it can go.

use super::outputs::{self, cannot_write};
use super::sound::Sound;
use crate::Outcome;
use crate::flags::Flags;
use crate::session::{Launcher, Session};
use glam::uvec2;
use jam_clock::{Frames, SAMPLE_RATE, Seconds};
use jam_draw::{Gpu, Painter};
use jam_mixer::Renderer;
use std::path::PathBuf;

/// The sound is rendered this far behind the rules, so that no cue is late at any frame rate.
const LAG: Seconds = Seconds(0.1);
/// A WAV file holds 4 GB.
const MAX_WAV: Seconds = Seconds(3.0 * 3600.0);

struct Tape {
    renderer: Renderer,
    wav: Option<(hound::WavWriter<std::io::BufWriter<std::fs::File>>, PathBuf)>,
}

impl Tape {
    fn run_to(&mut self, time: Seconds) -> Outcome {
        let Some((writer, path)) = &mut self.wav else {
            self.renderer.seek(time.to_frames());
            return Ok(());
        };
        let mut block = [[0.0; 2]; 1024];
        while let Frames(left @ 1..) = time.to_frames() - self.renderer.position() {
            let block = &mut block[..left.min(1024) as usize];
            self.renderer.render(block);
            block
                .as_flattened()
                .iter()
                .try_for_each(|&sample| writer.write_sample(sample))
                .map_err(|error| cannot_write("wav", path, error))?;
        }
        Ok(())
    }
}

pub(super) fn run(game: Launcher, flags: Flags) -> Outcome {
    let (sound, renderer) = Sound::offline();
    outputs::guard(&mut outputs::open_session(game, flags, sound)?, |session| {
        play(session, renderer)
    })
}

fn play(session: &mut Session, renderer: Renderer) -> Outcome {
    let flags = session.flags.clone();
    let (size, fps) = (
        flags.size.unwrap_or(uvec2(1280, 720)),
        flags.fps.unwrap_or(60.0),
    );
    let wants_pictures =
        flags.screenshot.is_some() || flags.frames.is_some() || flags.poster.is_some();
    let gpu = wants_pictures
        .then(Gpu::headless)
        .transpose()
        .map_err(|error| error.to_string())?;
    let mut painter = gpu.map(|gpu| Painter::offscreen(&gpu, session.art()));
    session.animate(size);
    while session.progress().is_some() {
        std::thread::sleep(std::time::Duration::from_millis(1));
        session.step(Seconds(0.0), [])?;
    }
    let length = session.end_time() - session.time();
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let wav = flags.wav.map(|path| match length <= MAX_WAV {
        true => Ok((
            hound::WavWriter::create(&path, spec)
                .map_err(|error| cannot_write("wav", &path, error))?,
            path,
        )),
        false => Err("--wav: a WAV file holds three hours at most. Lower --seconds.".to_owned()),
    });
    let mut tape = Tape {
        renderer,
        wav: wav.transpose()?,
    };

    // Frame n shows time n / fps, so that the frames and the sound line up as a film.
    for frame in 0_u64.. {
        let now = Seconds(frame as f64 / fps);
        session.step(now, [])?;
        session.animate(size);
        tape.run_to(now.min(length) - LAG)?;
        if let Some(painter) = painter.as_mut().filter(|_| now < length) {
            outputs::save_frame(session, painter, size, frame)?;
        }
        if session.is_over() {
            break;
        }
    }
    tape.run_to(length)?;
    if let Some((writer, path)) = tape.wav {
        writer
            .finalize()
            .map_err(|error| cannot_write("wav", &path, error))?;
    }
    painter
        .iter_mut()
        .try_for_each(|painter| outputs::save_last_pictures(session, painter, size))?;
    session.log_end(None)?;
    session.shell.mistake.take().map_or(Ok(()), Err)
}
