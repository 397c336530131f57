//! Opus, which symphonia takes out of its container but cannot decode.

use super::codec::Damaged;
use super::container::OpusHeader;
use super::downmix;
use crate::Frame;
use jam_clock::SAMPLE_RATE;
use opus_pure::{MAX_PACKET_SAMPLES, OpusMSDecoder};
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::Packet;

pub(super) struct Opus {
    decoder: Box<OpusMSDecoder>,
    gain: f32,
}

impl Opus {
    /// `None` if the header is damaged, or the channels are neither stereo nor usual surround.
    pub fn new(parameters: &AudioCodecParameters) -> Option<Self> {
        let header = OpusHeader::of(parameters).filter(|header| header.family <= 1)?;
        let decoder = OpusMSDecoder::new(SAMPLE_RATE as i32, header.channels, header.family);
        Some(Self {
            decoder: Box::new(decoder.ok()?),
            gain: libm::powf(10.0, header.gain_db / 20.0),
        })
    }

    pub fn channels(&self) -> usize {
        self.decoder.channels()
    }

    /// Appends the packet's audio to `frames`. `samples` is working memory.
    pub fn decode(
        &mut self,
        packet: &Packet,
        samples: &mut Vec<f32>,
        frames: &mut Vec<Frame>,
    ) -> Result<(), Damaged> {
        // An empty packet would ask the decoder to make up 120 ms.
        if packet.data.is_empty() {
            return Err(Damaged);
        }
        let channels = self.channels();
        samples.resize(MAX_PACKET_SAMPLES * channels, 0.0);
        let length = self
            .decoder
            .decode(&packet.data, MAX_PACKET_SAMPLES, samples);
        let length = length.map_err(|_| Damaged)?;
        let length = length.saturating_sub(packet.trim_end.get() as usize);

        let samples = &mut samples[..length * channels];
        for sample in samples.iter_mut() {
            *sample *= self.gain;
        }
        if channels <= 2 {
            downmix::append_as_stereo(samples, &Channels::Discrete(channels as u16), frames);
        } else {
            downmix::append_surround(samples, &positions(channels), frames);
        }
        Ok(())
    }
}

/// Where each of 3 to 8 channels is. Opus has them in the order of Vorbis.
fn positions(channels: usize) -> Vec<Position> {
    let mut positions = vec![
        Position::FRONT_LEFT,
        Position::FRONT_CENTER,
        Position::FRONT_RIGHT,
    ];
    let sides = [Position::SIDE_LEFT, Position::SIDE_RIGHT];
    let rears = [Position::REAR_LEFT, Position::REAR_RIGHT];
    match channels {
        4 => positions = [[Position::FRONT_LEFT, Position::FRONT_RIGHT], rears].concat(),
        5 | 6 => positions.extend(rears),
        7 => positions.extend(sides.into_iter().chain([Position::REAR_CENTER])),
        8 => positions.extend(sides.into_iter().chain(rears)),
        _ => {}
    }
    positions.resize(channels, Position::LFE1);
    positions
}
