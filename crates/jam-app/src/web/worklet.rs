//! The mixer, in the browser's audio thread.
//!
//! `worklet.js` makes a second instance of the game's module, with no glue and no shared memory, and calls only the
//! functions here. So they pass plain numbers, and use nothing of the page.

use jam_clock::Frames;
use jam_mixer::{Effect, EffectSettings, Frame, Mixer, Renderer, SongLayout, Sound};
use jam_sim::{AudioCue, Jukebox};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    Cue(AudioCue),
    /// These two take the samples that were sent before them.
    Effect(String, EffectSettings),
    Song(String, Box<SongLayout>),
    /// Stream time less the context's time.
    Shift(Frames),
}

struct Worklet {
    jukebox: Jukebox,
    renderer: Renderer,
    shift: Frames,
    message: Vec<u8>,
    sounds: Vec<Vec<Frame>>,
    block: Vec<Frame>,
}

thread_local! {
    static WORKLET: RefCell<Worklet> = {
        let (mixer, renderer) = Mixer::new();
        let (message, sounds, block) = Default::default();
        RefCell::new(Worklet { jukebox: Jukebox::new(mixer), renderer, shift: Frames(0), message, sounds, block })
    };
}

/// The address at which to write a sound of `frames`.
#[wasm_bindgen]
pub fn jam_room_for_sound(frames: usize) -> usize {
    WORKLET.with_borrow_mut(|worklet| {
        worklet.sounds.push_mut(vec![[0.0; 2]; frames]).as_mut_ptr() as usize
    })
}

/// The address at which to write a message of `bytes`.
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
    WORKLET.with_borrow_mut(
        |Worklet {
             jukebox,
             shift,
             message,
             sounds,
             ..
         }| {
            let mut sounds = sounds.drain(..).map(Sound::from_frames);
            match serde_json::from_slice(message) {
                Ok(Message::Cue(cue)) => drop(jukebox.apply(cue)),
                Ok(Message::Effect(name, settings)) => {
                    let mut effect = Effect::new(
                        sounds
                            .next()
                            .unwrap_or_else(|| Sound::from_frames(Vec::new())),
                    );
                    effect.settings = settings;
                    jukebox.mixer().add_effect(name, effect);
                }
                Ok(Message::Song(name, layout)) => {
                    jukebox.add_song(name, layout.with_sounds(sounds))
                }
                Ok(Message::Shift(frames)) => *shift = frames,
                // JSON cannot hold a time that is not finite, and such a cue would never sound.
                Err(_) => {}
            }
            jukebox.mixer().maintain();
        },
    );
}

/// Mixes `frames` from the context's frame `first`, and returns their address.
#[wasm_bindgen]
pub fn jam_render(first: f64, frames: usize) -> usize {
    WORKLET.with_borrow_mut(
        |Worklet {
             renderer,
             shift,
             block,
             ..
         }| {
            let due = Frames(first as i64) + *shift;
            // Chromium now and then gives the frame of a block or two before.
            if !(0..=1024).contains(&(renderer.position() - due).0) {
                renderer.seek(due);
            }
            block.resize(frames, [0.0; 2]);
            renderer.render(block);
            block.as_ptr() as usize
        },
    )
}
