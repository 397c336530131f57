//! A game with no window and no audio device. Time is simulated, so it runs as fast as it can.

use super::audio::NativeAudio;
use super::files::cannot_write;
use super::video::Video;
use super::{DEFAULT_SIZE, images, lifecycle, signals};
use crate::Outcome;
use crate::flags::Flags;
use crate::session::{Handover, ImageKind, Launcher, Session};
use jam_clock::{SAMPLE_RATE, Seconds};
use jam_draw::{Gpu, Painter};
use jam_mixer::{Frame, Renderer};
use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;
use std::time::Duration;

/// The simulated frame rate, unless `--fps` gives one.
const DEFAULT_FPS: f64 = 60.0;
/// The audio is rendered this far behind the rules, so that no cue is late at any frame rate.
const AUDIO_LAG: Seconds = Seconds(0.1);
/// For how long before the end the meters run in any case.
const METERS_WARM_UP: Seconds = Seconds(1.0);
/// How many samples of each channel are rendered at a time.
const BLOCK_LENGTH: usize = 1024;
/// A WAV file holds 4 GB, which is a little over three hours of our audio.
const MAX_WAV_LENGTH: Seconds = Seconds(3.0 * 3600.0);

/// Runs the game to its end time. Fails at the end if the game has shown a mistake.
pub(super) fn run(launcher: Launcher, flags: Flags, handover: Option<Handover>) -> Outcome {
    let (audio, renderer) = NativeAudio::offline(asks_for_images(&flags));
    let mut session = lifecycle::open_session(launcher, flags, handover, audio)?;
    lifecycle::play_and_close(&mut session, |session| play(session, renderer))
}

fn play(session: &mut Session, renderer: Renderer) -> Outcome {
    let size = session.flags.size.unwrap_or(DEFAULT_SIZE);
    let fps = session.flags.fps.unwrap_or(DEFAULT_FPS);
    let mut painter = painter_if_needed(session)?;
    // The game must know the screen's shape from its first tick.
    session.animate(size);
    wait_until_loaded(session)?;

    let mut length = session.end_time() - session.time();
    let mut audio = AudioOutput {
        renderer,
        wav: None,
    };
    let video = session.flags.video.as_ref();
    let mut video = video
        .map(|path| Video::start(path, size, fps))
        .transpose()?;
    let for_video = video.as_ref().map(|video| video.sound.clone());
    let wav_path = session.flags.wav.clone().or(for_video);
    if let Some(path) = &wav_path {
        audio.wav = Some(WavFile::create(path.clone(), length)?);
    }

    // Frame n shows time n / fps, so that the frames and the audio line up as a film.
    for frame in 0_u64.. {
        let now = Seconds(frame as f64 / fps);
        if now > length - METERS_WARM_UP {
            // A screenshot may be the first frame to be drawn, and so the first to read a meter.
            session.shell.meters.read();
        }
        session.step(now, [])?;
        session.animate(size);
        audio.render_to(now.min(length) - AUDIO_LAG)?;
        if let Some(painter) = &mut painter
            && now < length
        {
            images::save_frame(session, painter, size, frame)?;
            if let Some(video) = &mut video {
                let image = images::render(session, painter, size, ImageKind::Screenshot)?;
                video.add_frame(image.pixels().as_flattened())?;
            }
        }
        if signals::has_come() {
            length = now.min(length);
            break;
        }
        if session.is_over() {
            break;
        }
    }

    audio.render_to(length)?;
    if let Some(wav) = audio.wav {
        wav.finish()?;
    }
    if let Some((video, sound)) = video.zip(wav_path) {
        video.finish(&sound)?;
    }
    if let Some(painter) = &mut painter {
        images::save_last_images(session, painter, size)?;
    }
    session.log_end(None)?;
    match session.shell.mistake.take() {
        Some(mistake) => Err(mistake),
        None => Ok(()),
    }
}

fn asks_for_images(flags: &Flags) -> bool {
    let images = [
        &flags.screenshot,
        &flags.frames,
        &flags.poster,
        &flags.video,
    ];
    images.iter().any(|path| path.is_some())
}

/// Opens the GPU only if a flag asks for an image, so that other runs work without one.
fn painter_if_needed(session: &Session) -> Outcome<Option<Painter>> {
    if !asks_for_images(&session.flags) {
        return Ok(None);
    }
    let gpu = Gpu::headless().map_err(|error| error.to_string())?;
    Ok(Some(Painter::offscreen(&gpu, session.art())))
}

/// Stream time stays at 0 meanwhile, so the run does not depend on how long loading takes.
fn wait_until_loaded(session: &mut Session) -> Outcome {
    while session.is_loading() {
        std::thread::sleep(Duration::from_millis(1));
        session.step(Seconds(0.0), [])?;
    }
    Ok(())
}

/// Takes the place of the audio device.
struct AudioOutput {
    renderer: Renderer,
    wav: Option<WavFile>,
}

impl AudioOutput {
    /// Renders up to stream time `end`. With no file to write, it only skips there.
    fn render_to(&mut self, end: Seconds) -> Outcome {
        let end = end.to_frames();
        let Some(wav) = &mut self.wav else {
            self.renderer.seek(end);
            return Ok(());
        };
        let mut buffer = [[0.0; 2]; BLOCK_LENGTH];
        while self.renderer.position() < end {
            let remaining = (end - self.renderer.position()).0 as usize;
            let block = &mut buffer[..remaining.min(BLOCK_LENGTH)];
            self.renderer.render(block);
            wav.write(block)?;
        }
        Ok(())
    }
}

/// The file that `--wav` names: stereo, in 32-bit floats.
struct WavFile {
    writer: hound::WavWriter<BufWriter<File>>,
    path: PathBuf,
}

impl WavFile {
    /// Fails at once if audio of `length` would not fit.
    fn create(path: PathBuf, length: Seconds) -> Outcome<Self> {
        if length > MAX_WAV_LENGTH {
            return Err("--wav: a WAV file holds three hours at most. Lower --seconds.".to_owned());
        }
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let writer = hound::WavWriter::create(&path, spec)
            .map_err(|error| cannot_write("wav", &path, error))?;
        Ok(Self { writer, path })
    }

    fn write(&mut self, block: &[Frame]) -> Outcome {
        for &sample in block.as_flattened() {
            self.writer
                .write_sample(sample)
                .map_err(|error| cannot_write("wav", &self.path, error))?;
        }
        Ok(())
    }

    /// Writes the length into the header.
    fn finish(self) -> Outcome {
        self.writer
            .finalize()
            .map_err(|error| cannot_write("wav", &self.path, error))
    }
}
