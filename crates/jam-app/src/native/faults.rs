//! Faults that are injected for the window tests, which cannot cause the real ones.
//!
//! `JAM_FAULTS="1.5 lost-surface, 3 lost-device"` gives each fault's game time and name. Each
//! happens once. Release builds ignore the variable.

use crate::Outcome;
use glam::UVec2;
use jam_clock::Seconds;
use jam_draw::Gpu;
use wgpu::CurrentSurfaceTexture;

/// Wider than any GPU's largest texture.
const HUGE_SIZE: UVec2 = UVec2::new(100_000, 900);

struct Fault {
    time: Seconds,
    name: String,
}

impl Fault {
    /// Parses an entry such as `1.5 lost-surface`.
    fn parse(entry: &str) -> Option<Self> {
        let (time, name) = entry.trim().split_once(' ')?;
        Some(Self {
            time: Seconds(time.parse().ok()?),
            name: name.to_owned(),
        })
    }
}

/// The faults that have yet to happen. Each method injects its fault only if that is due by `time`.
pub(super) struct Faults {
    pending: Vec<Fault>,
}

impl Faults {
    pub fn from_environment() -> Self {
        let mut pending = Vec::new();
        if cfg!(debug_assertions)
            && let Ok(list) = std::env::var("JAM_FAULTS")
        {
            pending = list.split(',').filter_map(Fault::parse).collect();
        }
        Self { pending }
    }

    pub fn inject_panic(&mut self, time: Seconds) {
        if self.take_due("panic", time) {
            panic!("an injected fault");
        }
    }

    /// Whether the event loop is to end as it does at Cmd+Q.
    pub fn inject_quit(&mut self, time: Seconds) -> bool {
        self.take_due("quit", time)
    }

    /// Fails as a driver does that lists an adapter, but cannot open it.
    pub fn inject_refused_device(&mut self) -> Outcome {
        if self.take_due("refused-device", Seconds(0.0)) {
            return Err("of an injected fault.".into());
        }
        Ok(())
    }

    pub fn inject_lost_device(&mut self, time: Seconds, gpu: &Gpu) {
        if self.take_due("lost-device", time) {
            gpu.device().destroy();
        }
    }

    /// Returns an impossible size for the window, or else its `real` one.
    pub fn inject_size(&mut self, time: Seconds, real: UVec2) -> UVec2 {
        if self.take_due("no-size", time) {
            UVec2::ZERO
        } else if self.take_due("huge-size", time) {
            HUGE_SIZE
        } else {
            real
        }
    }

    /// Returns an error in place of the surface's texture, or else the `real` one.
    pub fn inject_surface_error(
        &mut self,
        time: Seconds,
        real: CurrentSurfaceTexture,
    ) -> CurrentSurfaceTexture {
        if self.take_due("lost-surface", time) {
            CurrentSurfaceTexture::Lost
        } else if self.take_due("outdated-surface", time) {
            CurrentSurfaceTexture::Outdated
        } else {
            real
        }
    }

    /// Removes one fault of this name that is due, and returns whether there was one.
    fn take_due(&mut self, name: &str, time: Seconds) -> bool {
        let is_due = |fault: &Fault| fault.name == name && fault.time <= time;
        let Some(index) = self.pending.iter().position(is_due) else {
            return false;
        };
        self.pending.remove(index);
        true
    }
}
