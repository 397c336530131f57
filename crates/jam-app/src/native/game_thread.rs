//! The thread that runs and draws a game in a window.

use super::faults::Faults;
use super::outputs;
use super::sound::Sound;
use super::window::Command;
use crate::Outcome;
use crate::flags::Flags;
use crate::input::Event;
use crate::screen::{Drawn, Screen, fitted};
use crate::session::{Launcher, Session};
use glam::UVec2;
use jam_clock::Seconds;
use jam_mixer::Speaker;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// The rules run at least this often between frames, so that sounds are not held up by a low frame rate.
const STEP: Duration = Duration::from_millis(8);
const IDLE_STEP: Duration = Duration::from_millis(100);
/// A screen that stays lost this long pauses the game, and is asked for again.
const RETRY: Duration = Duration::from_millis(500);

/// The sound's block where the picture is drawn on the cores that also mix.
const BUSY_BUFFER: Seconds = Seconds(0.0214);

fn is_software(screen: &Screen) -> bool {
    screen.gpu.adapter().get_info().device_type == wgpu::DeviceType::Cpu
}

pub(super) enum Message {
    Input(Event),
    Surface(Outcome<Box<(wgpu::Instance, wgpu::Surface<'static>)>>),
    Resized(UVec2),
    Hidden(bool),
    Close,
}

/// A message, and when it was stamped.
pub(super) type Letter = (Instant, Message);

struct Loop<'a> {
    session: &'a mut Session,
    speaker: &'a Speaker,
    command: &'a dyn Fn(Command),
    screen: Option<Screen>,
    /// When the screen was lost, or last asked for since.
    lost_at: Option<Instant>,
    size: UVec2,
    is_hidden: bool,
    next_frame: Instant,
    faults: Faults,
    first_frame: Option<Instant>,
    /// Frames shown while the game was running, and how long they took.
    frames: (u64, Duration),
    last_frame: Option<Instant>,
}

pub(super) fn run(
    game: Launcher,
    flags: Flags,
    mailbox: &Receiver<Letter>,
    command: &dyn Fn(Command),
    launched: Instant,
) -> Outcome {
    let (sound, speaker) = Sound::live();
    outputs::guard(&mut outputs::open_session(game, flags, sound)?, |session| {
        let mut game = Loop {
            session,
            speaker: &speaker,
            command,
            screen: None,
            lost_at: None,
            size: UVec2::ZERO,
            is_hidden: false,
            next_frame: launched,
            faults: Faults::from_environment(),
            first_frame: None,
            frames: (0, Duration::ZERO),
            last_frame: None,
        };
        while game.step(mailbox)? {
            game.draw()?;
        }
        game.finish(launched)
    })
}

impl Loop<'_> {
    fn wants_frame(&self) -> bool {
        self.screen.is_some() && !self.is_hidden && !self.session.is_still()
    }

    /// Waits for a message or for work to be due, and runs the rules. Returns whether to go on.
    fn step(&mut self, mailbox: &Receiver<Letter>) -> Outcome<bool> {
        let rest = if self.session.is_still() || self.is_hidden && self.session.shell.is_open() {
            IDLE_STEP
        } else {
            STEP
        };
        let wait = if self.wants_frame() {
            self.next_frame
                .saturating_duration_since(Instant::now())
                .min(rest)
        } else {
            rest
        };
        let first = mailbox.recv_timeout(wait).ok();
        // Read before the mailbox is emptied, so that no press from before it can be left behind.
        let now = self.speaker.now();
        let (mut events, mut is_closed) = (Vec::new(), false);
        for (at, message) in first.into_iter().chain(mailbox.try_iter()) {
            self.session.shell.is_stale = true;
            match message {
                Message::Input(event) => events.push((self.speaker.time_at(at), event)),

                Message::Surface(surface) => self.open_screen(surface)?,
                Message::Resized(size) => self.size = size,
                Message::Hidden(is_hidden) => self.is_hidden = is_hidden,
                Message::Close => is_closed = true,
            }
        }
        self.session.step(now, events)?;
        assert!(
            !self.faults.strikes("panic", self.session.time()),
            "an injected fault"
        );
        let is_long_lost = self.lost_at.is_some_and(|at| at.elapsed() > RETRY);
        if is_long_lost {
            self.ask_for_surface();
        }
        if is_long_lost || self.is_hidden {
            self.session.interrupt(now);
        }
        self.session
            .take_wishes()
            .into_iter()
            .for_each(|wish| (self.command)(Command::Wish(wish)));
        for (picture, image) in self.screen.iter_mut().flat_map(Screen::take_images) {
            outputs::keep_picture(self.session, picture, image);
        }
        Ok(!is_closed && !self.session.is_over())
    }

    fn ask_for_surface(&mut self) {
        self.lost_at = Some(Instant::now());
        (self.command)(Command::NewSurface);
    }

    /// Only the first screen must open. After that the game keeps trying.
    fn open_screen(
        &mut self,
        surface: Outcome<Box<(wgpu::Instance, wgpu::Surface<'static>)>>,
    ) -> Outcome {
        if self.screen.is_none() {
            match surface.and_then(|parts| {
                pollster::block_on(Screen::open(&parts.0, parts.1, self.session.art()))
            }) {
                Ok(screen) => {
                    if is_software(&screen) {
                        self.speaker.grow_buffer(BUSY_BUFFER);
                    }
                    (self.screen, self.lost_at) = (Some(screen), None);
                }
                Err(message) if self.lost_at.is_none() => return Err(message),
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn draw(&mut self) -> Outcome {
        let (began, time, wants_frame) = (Instant::now(), self.session.time(), self.wants_frame());
        let Some(screen) = self
            .screen
            .as_mut()
            .filter(|_| wants_frame && began >= self.next_frame)
        else {
            self.last_frame.take_if(|_| !wants_frame);
            return Ok(());
        };
        // A software rasteriser has no vertical blank to wait for, and would take every core from the sound.
        let fps = if self.session.progress().is_some() {
            20.0
        } else {
            self.session
                .flags
                .fps
                .unwrap_or(if is_software(screen) { 60.0 } else { 1000.0 })
        };
        self.next_frame = (self.next_frame + Duration::from_secs_f64(1.0 / fps)).max(began);

        let faults = &mut self.faults;
        if faults.strikes("lost-device", time) {
            screen.gpu.device().destroy();
        }
        let sizes = [
            ("no-size", UVec2::ZERO),
            ("huge-size", UVec2::new(100_000, 900)),
        ];
        let size = sizes
            .into_iter()
            .find(|(name, _)| faults.strikes(name, time))
            .map_or(self.size, |(_, size)| size);
        self.session.animate(size);
        let drawn = screen.draw(self.session, size, |acquired| match () {
            () if faults.strikes("lost-surface", time) => wgpu::CurrentSurfaceTexture::Lost,
            () if faults.strikes("outdated-surface", time) => wgpu::CurrentSurfaceTexture::Outdated,
            () => acquired,
        });
        match drawn {
            Drawn::Shown if self.session.progress().is_some() => {
                _ = self.first_frame.get_or_insert_with(Instant::now)
            }
            Drawn::Shown => {
                self.first_frame.get_or_insert_with(Instant::now);
                outputs::save_frame(self.session, &mut screen.painter, size, self.frames.0)?;
                let took = self
                    .last_frame
                    .replace(began)
                    .map_or(Duration::ZERO, |last| began - last);
                self.frames = (self.frames.0 + 1, self.frames.1 + took);
            }
            Drawn::Skipped => self.next_frame = began + 2 * STEP,
            Drawn::Lost(cause) => {
                super::say(&format!("Reopening the picture: {cause}"));
                self.screen = None;
                self.ask_for_surface();
            }
        }
        Ok(())
    }

    fn finish(&mut self, launched: Instant) -> Outcome {
        if let Some(screen) = &mut self.screen {
            self.session.animate(self.size);
            outputs::save_last_pictures(
                self.session,
                &mut screen.painter,
                fitted(self.size, screen.gpu.max_side()),
            )?;
        }
        let fps = self.frames.0.saturating_sub(1) as f64 / self.frames.1.as_secs_f64().max(1e-9);
        let first_frame_ms = self
            .first_frame
            .map(|at| (at - launched).as_secs_f64() * 1000.0);
        self.session.log_end(Some((fps, first_frame_ms)))
    }
}
