//! What the watcher needs of the system's audio. Its tests put a scripted system here.

use super::callback::{SharedRenderer, SyncPoint};
use super::stream::Stream;
use cpal::traits::{DeviceTrait, HostTrait};
use jam_clock::Seconds;

/// One connection to the system's audio, at the moment when it was made.
pub(super) trait Output {
    /// The name of the default device. `None` if there is no device.
    fn device_name(&self) -> Option<String>;

    /// Opens that device. See [`Stream::open`].
    fn open(
        &self,
        buffer: Seconds,
        renderer: &SharedRenderer,
        sync: SyncPoint,
    ) -> Result<Stream, cpal::Error>;

    /// Whether another device has become the default since. This can be slow.
    fn has_new_default(&self) -> bool;
}

pub(super) struct System {
    host: cpal::Host,
    device: Option<cpal::Device>,
    device_id: Option<cpal::DeviceId>,
}

impl System {
    pub fn connect() -> Self {
        let host = cpal::default_host();
        let device = host.default_output_device();
        Self {
            device_id: device.as_ref().and_then(id_of),
            device,
            host,
        }
    }
}

impl Output for System {
    fn device_name(&self) -> Option<String> {
        let device = self.device.as_ref()?;
        Some(match device.description() {
            Ok(description) => description.name().to_owned(),
            // Not `to_string`, which panics, since cpal's `Display` fails along with the description.
            Err(_) => "The audio device".to_owned(),
        })
    }

    fn open(
        &self,
        buffer: Seconds,
        renderer: &SharedRenderer,
        sync: SyncPoint,
    ) -> Result<Stream, cpal::Error> {
        let device = self.device.as_ref();
        let device = device.ok_or(cpal::ErrorKind::DeviceNotAvailable)?;
        Stream::open(device, buffer, renderer, sync)
    }

    fn has_new_default(&self) -> bool {
        self.host.default_output_device().as_ref().and_then(id_of) != self.device_id
    }
}

fn id_of(device: &cpal::Device) -> Option<cpal::DeviceId> {
    device.id().ok()
}
