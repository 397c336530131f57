//! Each processor against its theory, and the rules that hold for all of them.

use crate::desk::{Desk, assert_near, clicks, decibels, frames, rms, song_of};
use crate::{SAMPLE_RATE, mono, peak, snr_db, tone};
use jam_mixer::jam_clock::{Beats, Seconds};
use jam_mixer::{Block, Frame, Glide, Play, Processor, Sound};
use std::f64::consts::{FRAC_1_SQRT_2, PI};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

fn sine(hz: f64, amplitude: f32) -> Sound {
    mono(48_000, |frame| amplitude * tone(hz, frame))
}

fn impulse() -> Sound {
    mono(1, |_| 0.5)
}

/// The gain of a processor for a steady sine wave, in dB.
fn gain_db(keys: &str, hz: f64, amplitude: f32) -> f64 {
    let mut desk = Desk::with_processor(keys);
    desk.play("sounds", sine(hz, amplitude));
    let out = desk.render(1.0);
    decibels(rms(&out[frames(0.5)..]) / (f64::from(amplitude) * FRAC_1_SQRT_2))
}

/// The gain in dB of the analogue filter `(n0 + n1 s + n2 s²) / (d0 + d1 s + d2 s²)`, made digital
/// by the bilinear transform. `s` is 1 at `cutoff`.
fn analytic_db(numerator: [f64; 3], denominator: [f64; 3], cutoff: f64, hz: f64) -> f64 {
    let w = (PI * hz / SAMPLE_RATE).tan() / (PI * cutoff / SAMPLE_RATE).tan();
    let magnitude = |[c0, c1, c2]: [f64; 3]| (c0 - c2 * w * w).hypot(c1 * w);
    decibels(magnitude(numerator) / magnitude(denominator))
}

#[test]
fn each_filter_has_its_analytic_response() {
    for (cutoff, q, gain) in [(60.0, 0.707, 9.0), (1000.0, 4.0, -12.0), (9000.0, 0.5, 6.0)] {
        let a = 10_f64.powf(gain / 40.0);
        let shelf = a.sqrt() / q;
        let eq = |shape| format!("kind = 'eq', shape = '{shape}', gain_db = {gain}");
        let poles = [1.0, 1.0 / q, 1.0];
        let filters = [
            ("kind = 'lowpass'".to_owned(), [1.0, 0.0, 0.0], poles),
            ("kind = 'highpass'".to_owned(), [0.0, 0.0, 1.0], poles),
            (eq("bell"), [1.0, a / q, 1.0], [1.0, 1.0 / (a * q), 1.0]),
            (eq("low_shelf"), [a * a, a * shelf, a], [1.0, shelf, a]),
            (eq("high_shelf"), [a, a * shelf, a * a], [a, shelf, 1.0]),
        ];
        for (kind, numerator, denominator) in filters {
            for ratio in [0.2, 0.5, 1.0, 1.5, 2.0] {
                let keys = format!("{kind}, hz = {cutoff}, q = {q}");
                let measured = gain_db(&keys, ratio * cutoff, 0.05);
                let expected = analytic_db(numerator, denominator, cutoff, ratio * cutoff);
                assert!(
                    (measured - expected).abs() < 0.05,
                    "{keys} at {ratio}: {measured}"
                );
            }
        }
    }
}

/// The time in which a tail falls by 60 dB, from Schroeder's backward integral between -5 and -35 dB.
fn decay_time(tail: &[f32]) -> f64 {
    let energy = |sample: &f32| f64::from(*sample).powi(2);
    let total: f64 = tail.iter().map(energy).sum();
    let time_down = |db: f64| {
        let mut left = total;
        let index = tail.iter().position(|sample| {
            left -= energy(sample);
            left < total * 10_f64.powf(-db / 10.0)
        });
        index.unwrap() as f64 / SAMPLE_RATE
    };
    2.0 * (time_down(35.0) - time_down(5.0))
}

#[test]
fn a_reverb_falls_by_60_db_in_its_seconds_and_damping_shortens_only_high_notes() {
    let tail = |seconds: f64, damping: f64, sound| {
        let keys = format!("kind = 'reverb', dry = 0, seconds = {seconds}, damping = {damping}");
        let mut desk = Desk::with_processor(&keys);
        desk.play("sounds", sound);
        decay_time(&desk.render(1.5 * seconds))
    };
    // 10 ms of a note, which fades in and out.
    let pip = |hz| mono(480, |frame| tone(hz, frame) * tone(50.0, frame).powi(2));

    for seconds in [0.5, 1.5, 6.0] {
        assert_near(tail(seconds, 0.0, impulse()), seconds, 0.05 * seconds);
    }
    assert_near(tail(2.0, 1.0, pip(500.0)), 2.0, 0.1);
    assert!(tail(2.0, 1.0, pip(10_000.0)) < 1.0);
}

#[test]
fn a_reverb_is_about_as_loud_as_its_input_and_differs_between_the_ears() {
    use jam_mixer::rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let noise: Vec<f32> = (0..frames(4.0))
        .map(|_| rng.random_range(-0.1..0.1))
        .collect();
    for seconds in [0.4, 4.0] {
        let keys = format!("kind = 'reverb', dry = 0, wet = 1, damping = 0, seconds = {seconds}");
        let mut desk = Desk::with_processor(&keys);
        desk.play("sounds", mono(noise.len(), |frame| noise[frame]));
        let out = desk.stereo(4.0).split_off(frames(3.0));

        let left: Vec<f32> = out.iter().map(|[left, _]| *left).collect();
        let product: f32 = out.iter().map(|[left, right]| left * right).sum();
        assert_near(decibels(rms(&left) / rms(&noise)), 0.0, 2.0);
        assert_near(
            f64::from(product) / SAMPLE_RATE / rms(&left).powi(2),
            0.0,
            0.2,
        );
    }
}

#[test]
fn a_compressor_follows_its_curve() {
    let keys = "kind = 'compressor', threshold_db = -20, ratio = 4, knee_db = 8, gain_db = 3";
    // Below the knee, in its middle, where it ends, and above it.
    for (level_db, reduction_db) in [(-30.0, 0.0), (-20.0, 0.75), (-16.0, 3.0), (-4.0, 12.0)] {
        let amplitude = 10_f32.powf(level_db / 20.0);
        assert_near(gain_db(keys, 1000.0, amplitude), 3.0 - reduction_db, 0.05);
        assert_near(gain_db(keys, 50.0, amplitude), 3.0 - reduction_db, 0.3);
    }
}

#[test]
fn a_side_chain_ducks_at_its_attack_and_release() {
    let mut desk = Desk::new(
        "[bus.speech]
        [[bus.bed.processor]]
        kind = 'compressor'
        sidechain = 'speech'
        threshold_db = -40
        ratio = 2
        attack_ms = 50
        release_ms = 500",
    );
    desk.play_loop("bed", mono(100, |_| 0.5));
    // The speech is in the right ear alone, and 20 dB over the threshold.
    desk.add(
        "speech",
        Sound::from_frames(vec![[0.0, 0.1]; 48_000]),
        false,
    );
    desk.mixer.play("speech", Play::at(Seconds(0.5))).unwrap();

    let out = desk.render(3.0);
    let reduction_at = |seconds| -decibels(f64::from(out[frames(seconds)]) / 0.5);

    assert_eq!(reduction_at(0.49), 0.0);
    assert_near(reduction_at(0.55), 10.0 * (1.0 - (-1.0_f64).exp()), 0.2);
    assert_near(reduction_at(1.4), 10.0, 0.01);
    // The attack's smoothing delays the release by about its own time.
    assert_near(reduction_at(2.05), 10.0 * (-1.0_f64).exp(), 0.1);
}

#[test]
fn an_echo_keeps_to_the_beat_at_any_speed_and_leaves_the_dry_sound_alone() {
    let mut desk = Desk::with_processor("kind = 'echo', beats = 0.75, feedback = 0.5, wet = 0.5");
    let silence = mono(48_000, |_| 0.0);
    desk.play_song(
        &song_of(
            "bpm = 100\nlayer = [{ name = 'a', file = '0' }]",
            &[silence],
        ),
        1.0,
    );
    desk.mixer
        .edit_song(|map, _| map.set_speed(Beats(1.0), 2.0));
    desk.play("sounds", impulse());

    // 0.75 beats are 21,600 frames at first, and half that from frame 28,800.
    let expected = [(0, 0.5), (21_600, 0.25), (32_400, 0.125), (43_200, 0.0625)];
    assert_eq!(clicks(&desk.render(1.0), 0.001), expected);
}

#[test]
fn drive_adds_odd_overtones_and_has_a_ceiling() {
    let mut desk = Desk::with_processor("kind = 'drive', gain_db = 40");
    desk.play("sounds", sine(100.0, 0.9));
    let out = desk.render(1.0).split_off(4800);

    // It is nearly a square wave, whose overtones are 6.3 dB below its fundamental.
    assert_near(peak(&out), 0.1, 0.001);
    assert_near(snr_db(&out, 100.0, SAMPLE_RATE), 6.5, 0.4);
    assert!(snr_db(&out, 200.0, SAMPLE_RATE) < -60.0);
}

#[test]
fn a_value_that_follows_a_parameter_makes_no_zipper_noise() {
    let ramp = |low, high| format!("{{ by = 'p', curve = [[0, {low}], [1, {high}]] }}");
    let processor = |keys| format!("processor = [{{ {keys} }}]");
    let buses = [
        format!("volume = {}", ramp(1.0, 0.0)),
        format!("sends.master = {}", ramp(0.0, 1.0)),
        processor(format!("kind = 'lowpass', hz = {}", ramp(8000.0, 50.0))),
        processor(format!("kind = 'highpass', hz = {}", ramp(20.0, 4000.0))),
        processor(format!(
            "kind = 'eq', hz = 200, gain_db = {}",
            ramp(-24.0, 6.0)
        )),
        processor(format!(
            "kind = 'echo', beats = 0.25, wet = {}",
            ramp(0.0, 1.0)
        )),
        processor(format!(
            "kind = 'reverb', wet = 0, dry = {}",
            ramp(1.0, 0.0)
        )),
        processor(format!(
            "kind = 'compressor', gain_db = {}",
            ramp(-20.0, 6.0)
        )),
        processor(format!(
            "kind = 'drive', gain_db = 0, wet = {}",
            ramp(0.0, 1.0)
        )),
    ];
    for bus in buses {
        let mut desk = Desk::new(&format!("[parameter.p]\n[bus.sounds]\n{bus}"));
        desk.play("sounds", sine(200.0, 0.2));
        let glide = Glide::to(1.0).at(Seconds(0.5));
        desk.mixer.set_parameter("p", glide).unwrap();
        let out = desk.render(0.6).split_off(frames(0.49));

        // The sine wave itself bends by 0.00014. A gain that moved in steps would bend by 0.005.
        let bends: Vec<f32> = out
            .array_windows()
            .map(|[a, b, c]| a - 2.0 * b + c)
            .collect();
        assert!(peak(&bends) < 0.0006, "{bus}: {}", peak(&bends));
    }
}

/// Counts its calls and the denormal numbers that it is given. It can also spoil one sample.
#[derive(Clone, Default)]
struct Probe {
    calls: Arc<AtomicUsize>,
    denormals: Arc<AtomicUsize>,
    spoils_call: Option<usize>,
}

impl Processor for Probe {
    fn process(&mut self, audio: &mut [Frame], _: &Block) {
        let denormals = audio
            .as_flattened()
            .iter()
            .filter(|sample| sample.is_subnormal());
        self.denormals.fetch_add(denormals.count(), Relaxed);
        if self.spoils_call == Some(self.calls.fetch_add(1, Relaxed)) {
            audio[0] = [f32::NAN, f32::INFINITY];
        }
    }
}

#[test]
fn a_tail_has_no_denormal_number_and_then_its_bus_sleeps() {
    for keys in [
        "kind = 'lowpass', hz = 300",
        "kind = 'echo', beats = 0.125, feedback = 0.6",
        "kind = 'reverb', seconds = 0.5",
    ] {
        let mut desk = Desk::with_processor(keys);
        let probe = Probe::default();
        desk.mixer.add_processor("sounds", probe.clone()).unwrap();
        desk.play("sounds", impulse());
        desk.render(4.0);
        let calls = probe.calls.load(Relaxed);

        assert_eq!(peak(&desk.render(1.0)), 0.0);
        assert_eq!(probe.calls.load(Relaxed), calls, "{keys}");
        assert_eq!(probe.denormals.load(Relaxed), 0, "{keys}");
        desk.play("sounds", impulse());
        assert!(peak(&desk.render(0.1)) > 0.0);
    }
}

#[test]
fn a_nan_is_never_heard_and_does_not_stick() {
    let mut desk = Desk::new("bus.master.processor = [{ kind = 'lowpass', hz = 1000 }]");
    let probe = Probe {
        spoils_call: Some(10),
        ..Probe::default()
    };
    desk.mixer.add_processor("sounds", probe).unwrap();
    desk.play_loop("sounds", mono(100, |_| 0.5));

    let out = desk.render(0.1);

    assert!(out.iter().all(|sample| sample.is_finite()));
    assert!(out[630..700].iter().any(|&sample| sample < 0.49));
    assert_near(out[4000], 0.5, 1e-4);
}

/// Scales the audio by the parameter `p`.
struct Scaler;

impl Processor for Scaler {
    fn process(&mut self, audio: &mut [Frame], block: &Block) {
        let gain = block.parameter("p").unwrap();
        for sample in audio.as_flattened_mut() {
            *sample *= gain;
        }
    }
}

#[test]
fn a_users_processor_reads_parameters_and_outlives_a_reload() {
    let mix = |text| jam_mixer::Mix::parse("mix.toml", text).unwrap();
    let mut desk = Desk::new("parameter.p.default = 0.5\n[bus.own]");
    desk.mixer.add_processor("own", Scaler).unwrap();
    desk.play_loop("own", mono(100, |_| 0.5));
    assert_eq!(desk.render(0.1)[1000], 0.25);

    desk.mixer
        .set_mix(mix("parameter.p.default = 0.25\n[bus.a]\n[bus.own]"))
        .unwrap();
    assert_eq!(desk.render(0.1)[1000], 0.125);

    let error = desk.mixer.set_mix(mix("[bus.town]")).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"no bus is named "own". Did you mean "town"?"#
    );
}
