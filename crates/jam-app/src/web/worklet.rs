//! The mixer, in the browser's audio thread.
//!
//! `worklet.js` makes a second instance of the game's wasm module, and calls only the `jam_`
//! functions here. That instance shares no memory with the page and has no wasm-bindgen glue. So
//! the functions take and return plain numbers, and data passes through addresses in its memory.

use jam_clock::{Frames, Seconds};
use jam_mixer::{
    AudioCue, Effect, EffectSettings, Frame, Jukebox, Mixer, Page, PageKey, Renderer, SongLayout,
    Sound,
};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::ops::Range;
use wasm_bindgen::prelude::*;

/// How many frames the renderer may be ahead of the context before it seeks back. Chromium now and
/// then gives the position of a block or two ago, and to follow that would repeat audio.
const MAX_FRAMES_AHEAD: i64 = 1024;

/// What the page's thread sends to the worklet, as JSON. Samples are sent before it, as they are.
#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    Cue(AudioCue),
    /// Follows the samples of each of the effect's sounds.
    AddEffect {
        name: String,
        settings: EffectSettings,
        bus: Option<String>,
        /// For each of its sounds.
        loop_points: Vec<Range<Seconds>>,
    },
    /// Follows the samples of each of the song's stems.
    AddSong {
        name: String,
        layout: Box<SongLayout>,
    },
    /// Follows the samples of each layer of each page of its opening.
    AddStreamedSong {
        name: String,
        layout: Box<SongLayout>,
        number: u64,
        opening: Vec<(PageKey, Page)>,
    },
    /// Follows the samples of each of its layers.
    AddPage(PageKey, Page),
    RemoveSong(String),
    /// Sets stream time minus context time.
    Shift(Frames),
    /// Switches the meters on.
    Measure,
}

/// What the page has to know to decode the streamed songs.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct StreamReport {
    /// How many streamed songs and pages have come.
    pub messages_taken: u64,
    /// The numbers of the songs that the worklet holds, and of those that it is playing.
    pub songs: Vec<u64>,
    pub playing: Vec<u64>,
    /// The pages that it lacks, the most urgent first.
    pub wishes: Vec<PageKey>,
    pub dropouts: u64,
}

struct Worklet {
    jukebox: Jukebox,
    renderer: Renderer,
    /// Stream time minus context time.
    shift: Frames,
    is_measuring: bool,
    stream_messages_taken: u64,
    /// The latest that the page has been sent.
    stream_report: StreamReport,
    /// The JSON of the latest message, from the page or to it.
    message: Vec<u8>,
    /// The samples that have come since the last message.
    sounds: Vec<Vec<Frame>>,
    /// The latest block of mixed audio.
    block: Vec<Frame>,
}

thread_local! {
    static WORKLET: RefCell<Worklet> = RefCell::new(Worklet::new());
}

impl Worklet {
    fn new() -> Self {
        let (mixer, renderer) = Mixer::new();
        Self {
            jukebox: Jukebox::new(mixer),
            renderer,
            shift: Frames(0),
            is_measuring: false,
            stream_messages_taken: 0,
            stream_report: StreamReport::default(),
            message: Vec::new(),
            sounds: Vec::new(),
            block: Vec::new(),
        }
    }

    fn take_message(&mut self) {
        let mut samples = self.sounds.drain(..);
        let sounds = samples.by_ref().map(Sound::from_frames);
        match serde_json::from_slice(&self.message) {
            Ok(Message::Cue(cue)) => {
                // Names have been checked, so this only fails in a replay whose song is missing.
                let _ = self.jukebox.apply(cue);
            }
            Ok(Message::AddEffect {
                name,
                settings,
                bus,
                loop_points,
            }) => {
                let sounds = sounds.zip(loop_points);
                let sounds = sounds.map(|(sound, times)| sound.with_loop_points(times));
                let mut effect = Effect::group(sounds);
                effect.settings = settings;
                effect.bus = bus;
                self.jukebox.mixer().add_effect(name, effect);
            }
            Ok(Message::AddSong { name, layout }) => {
                self.jukebox.add_song(name, layout.with_sounds(sounds));
            }
            Ok(Message::AddStreamedSong {
                name,
                layout,
                number,
                mut opening,
            }) => {
                for (_, page) in &mut opening {
                    page.layers = samples.by_ref().take(page.layers.len()).collect();
                }
                self.jukebox.add_song(name, layout.remote(number, opening));
                self.stream_messages_taken += 1;
            }
            Ok(Message::AddPage(key, mut page)) => {
                page.layers = samples.collect();
                self.jukebox.mixer().add_page(key, page);
                self.stream_messages_taken += 1;
            }
            Ok(Message::RemoveSong(name)) => self.jukebox.remove_song(&name),
            Ok(Message::Shift(shift)) => self.shift = shift,
            Ok(Message::Measure) => self.is_measuring = true,
            // JSON cannot hold a time that is not finite, and such a cue would never sound.
            Err(_) => {}
        }
        self.jukebox.mixer().maintain();
    }

    /// Mixes `length` frames into `self.block`, from the context's frame `context_start`.
    fn render(&mut self, context_start: Frames, length: usize) {
        let start = context_start + self.shift;
        let frames_ahead = (self.renderer.position() - start).0;
        if !(0..=MAX_FRAMES_AHEAD).contains(&frames_ahead) {
            self.renderer.seek(start);
        }
        self.block.resize(length, [0.0; 2]);
        self.renderer.render(&mut self.block);
    }

    /// Puts the new readings in `self.message`, and returns its length. That is 0 if there are none.
    fn write_readings(&mut self) -> usize {
        self.message.clear();
        if self.is_measuring {
            let readings = self.jukebox.mixer().take_readings();
            if !readings.is_empty() {
                // Writing to a vector cannot fail.
                let _ = serde_json::to_writer(&mut self.message, &readings);
            }
        }
        self.message.len()
    }

    /// The same for a report on the streamed songs, if there is anything new to say.
    fn write_stream_report(&mut self) -> usize {
        self.message.clear();
        let Some(wishes) = self.jukebox.mixer().take_wishes() else {
            return 0;
        };
        self.jukebox.mixer().maintain();
        let (songs, playing) = self.jukebox.stream_numbers();
        let report = StreamReport {
            messages_taken: self.stream_messages_taken,
            songs,
            playing,
            wishes,
            dropouts: self.jukebox.mixer().dropouts(),
        };
        if report != self.stream_report {
            let _ = serde_json::to_writer(&mut self.message, &report);
            self.stream_report = report;
        }
        self.message.len()
    }
}

/// Makes room for a sound of `frames` stereo frames, and returns the address at which to write it.
#[wasm_bindgen]
pub fn jam_room_for_sound(frames: usize) -> usize {
    WORKLET.with_borrow_mut(|worklet| {
        let sound = worklet.sounds.push_mut(vec![[0.0; 2]; frames]);
        sound.as_mut_ptr() as usize
    })
}

/// Makes room for a message of `bytes` bytes, and returns the address at which to write it.
#[wasm_bindgen]
pub fn jam_room_for_message(bytes: usize) -> usize {
    WORKLET.with_borrow_mut(|worklet| {
        worklet.message.resize(bytes, 0);
        worklet.message.as_mut_ptr() as usize
    })
}

/// Acts on the message that has been written.
#[wasm_bindgen]
pub fn jam_take_message() {
    WORKLET.with_borrow_mut(Worklet::take_message);
}

/// Mixes `frames` stereo frames from the context's frame `first`, and returns their address.
#[wasm_bindgen]
pub fn jam_render(first: f64, frames: usize) -> usize {
    WORKLET.with_borrow_mut(|worklet| {
        worklet.render(Frames(first as i64), frames);
        worklet.block.as_ptr() as usize
    })
}

/// Writes what has been measured as a message for the page, and returns its length in bytes.
#[wasm_bindgen]
pub fn jam_write_readings() -> usize {
    WORKLET.with_borrow_mut(Worklet::write_readings)
}

/// The same for a report on the streamed songs.
#[wasm_bindgen]
pub fn jam_write_stream_report() -> usize {
    WORKLET.with_borrow_mut(Worklet::write_stream_report)
}

/// The address of that message.
#[wasm_bindgen]
pub fn jam_message_address() -> usize {
    WORKLET.with_borrow(|worklet| worklet.message.as_ptr() as usize)
}
