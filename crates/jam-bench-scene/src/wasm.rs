//! What `scene.js` in jam-bench calls.

#![allow(unsafe_code, reason = "wasm exports need their plain names")]

use crate::Scene;
use std::cell::RefCell;
use std::time::Duration;

thread_local! {
    static SCENE: RefCell<Option<Scene>> = const { RefCell::new(None) };
}

fn with_scene<T>(work: impl FnOnce(&mut Scene) -> T) -> T {
    SCENE.with_borrow_mut(|scene| work(scene.as_mut().unwrap()))
}

#[unsafe(no_mangle)]
extern "C" fn open(mixer: usize, block_length: usize) {
    // SAFETY: the clock must never run backwards, and this one stands still.
    unsafe { bevy_platform::time::Instant::set_elapsed(|| Duration::ZERO) };
    // Firewheel waits for that clock when it is dropped, so the last scene is left where it is.
    std::mem::forget(SCENE.replace(Some(Scene::new(mixer, block_length))));
}

#[unsafe(no_mangle)]
extern "C" fn steer() {
    with_scene(Scene::steer);
}

#[unsafe(no_mangle)]
extern "C" fn render() {
    with_scene(Scene::render);
}

#[unsafe(no_mangle)]
extern "C" fn level() -> f32 {
    with_scene(|scene| scene.level())
}

#[unsafe(no_mangle)]
extern "C" fn checksum() -> u32 {
    with_scene(|scene| scene.checksum())
}
