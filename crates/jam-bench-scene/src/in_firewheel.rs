//! The scene in Firewheel. It has no echo and no compressor, so those two buses do nothing.

use crate::{BUSES, Desk, RATE, SWEEP_HZ, SWEEP_SECONDS, VOLUME};
use audioadapter_buffers::direct::InterleavedSlice;
use firewheel::backend::BackendProcessInfo;
use firewheel::diff::Memo;
use firewheel::node::{NodeID, StreamStatus};
use firewheel::nodes::freeverb::FreeverbNode;
use firewheel::nodes::sampler::{RepeatMode, SamplerNode};
use firewheel::nodes::svf::SvfNode;
use firewheel::nodes::volume::VolumeNode;
use firewheel::processor::FirewheelProcessor;
use firewheel::{ActivateInfo, FirewheelContext, Volume};
use jam_mixer::Frame;
use std::f32::consts::FRAC_1_SQRT_2;
use std::time::Duration;

pub struct Firewheel {
    /// This comes first, since a context that is dropped waits for its processor to be.
    processor: FirewheelProcessor,
    context: FirewheelContext,
    filter: Memo<SvfNode>,
    filter_id: NodeID,
    position: usize,
}

impl Firewheel {
    pub fn new(sounds: impl Iterator<Item = Vec<Frame>>, block_length: usize) -> Self {
        let mut context = FirewheelContext::new(Default::default());
        let filter = SvfNode {
            smooth_seconds: SWEEP_SECONDS as f32,
            ..SvfNode::from_lowpass(SWEEP_HZ[0], FRAC_1_SQRT_2)
        };
        let buses = [
            context.add_node(filter, None).unwrap(),
            context.add_node(FreeverbNode::default(), None).unwrap(),
            context.add_node(VolumeNode::default(), None).unwrap(),
            context.add_node(VolumeNode::default(), None).unwrap(),
        ];
        let output = context.graph_out_node_id();
        for bus in buses {
            context.connect_stereo(bus, output, false).unwrap();
        }
        for (voice, frames) in sounds.enumerate() {
            let sampler = add_loop(&mut context, &frames);
            let bus = buses[voice % BUSES];
            context.connect_stereo(sampler, bus, false).unwrap();
        }

        let processor = context.activate(ActivateInfo {
            sample_rate: RATE.try_into().unwrap(),
            max_block_frames: (block_length as u32).try_into().unwrap(),
            num_stream_in_channels: 0,
            num_stream_out_channels: 2,
            input_to_output_latency_seconds: 0.0,
        });
        Self {
            processor: processor.unwrap(),
            context,
            filter: Memo::new(filter),
            filter_id: buses[0],
            position: 0,
        }
    }
}

fn add_loop(context: &mut FirewheelContext, frames: &[Frame]) -> NodeID {
    let mut sampler = SamplerNode {
        volume: Volume::Decibels(20.0 * VOLUME.log10()),
        repeat_mode: RepeatMode::RepeatEndlessly,
        ..SamplerNode::default()
    };
    let id = context.add_node(sampler, None).unwrap();
    // Firewheel mixes the channels apart, so it is given them so.
    let channel = |index: usize| frames.iter().map(|frame| frame[index]).collect();
    let channels: Vec<Vec<f32>> = vec![channel(0), channel(1)];
    context.queue_event_for(id, SamplerNode::set_sample_event(channels));
    sampler.start_or_restart();
    context.queue_event_for(id, sampler.sync_play_event());
    id
}

impl Desk for Firewheel {
    fn sweep_to(&mut self, end: usize) {
        self.filter.cutoff_hz = SWEEP_HZ[end];
        self.filter
            .update_memo(&mut self.context.event_queue(self.filter_id));
        self.context.update().unwrap();
    }

    fn fill(&mut self, block: &mut [Frame]) {
        let frames = block.len();
        let input = InterleavedSlice::new(&[], 0, frames).unwrap();
        let mut output = InterleavedSlice::new_mut(block.as_flattened_mut(), 2, frames).unwrap();
        let seconds = self.position as f64 / f64::from(RATE);
        let info = BackendProcessInfo {
            frames,
            process_timestamp: None,
            duration_since_stream_start: Duration::from_secs_f64(seconds),
            input_stream_status: StreamStatus::empty(),
            output_stream_status: StreamStatus::empty(),
            dropped_frames: 0,
            process_to_playback_delay: None,
        };
        self.processor.process(&input, &mut output, info);
        self.position += frames;
    }
}
