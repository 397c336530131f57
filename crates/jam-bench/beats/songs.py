"""Songs whose beats are known, from Debian's packages."""

import subprocess
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import mido
import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

RATE = 48_000
MIDI_SECONDS = 90
MIDI_FOLDERS = ["games/openttd", "games/simutrans", "planetblupi"]
SOUNDFONT = "/usr/share/sounds/sf2/FluidR3_GM.sf2"


@dataclass
class Song:
    name: str
    samples: np.ndarray
    beats: np.ndarray
    is_downbeat: np.ndarray


@dataclass
class Grid:
    """The quarter notes of a MIDI file, from its first note to its last."""

    beats: np.ndarray
    is_downbeat: np.ndarray
    # False if it was played in with no click, or its beat is no quarter note.
    is_usable: bool


def read_grid(path: Path, seconds: float = np.inf) -> Grid:
    midi = mido.MidiFile(path, clip=True)
    quarter = midi.ticks_per_beat
    tempo = 500_000
    ticks = [0]
    times = [0.0]
    notes = []
    metres = [(0, 4, 4)]
    for event in mido.merge_tracks(midi.tracks):
        ticks.append(ticks[-1] + event.time)
        times.append(times[-1] + mido.tick2second(event.time, quarter, tempo))
        if event.type == "set_tempo":
            tempo = event.tempo
        elif event.type == "time_signature":
            metres.append((ticks[-1], event.numerator, event.denominator))
        elif event.type == "note_on" and event.velocity:
            notes.append(ticks[-1])

    def is_downbeat(tick: int) -> bool:
        start, count, unit = [metre for metre in metres if metre[0] <= tick][-1]
        return (tick - start) % (count * 4 * quarter // unit) == 0

    beat_ticks = quarter * np.arange(min(notes) // quarter, max(notes) // quarter + 1)
    beat_ticks = beat_ticks[np.interp(beat_ticks, ticks, times) < seconds]
    phases = np.array(notes) / quarter % 1
    share_on_beat = np.mean(np.minimum(phases, 1 - phases) < 0.04)
    is_in_quarters = all(unit == 4 for _, _, unit in metres)
    return Grid(
        beats=np.interp(beat_ticks, ticks, times),
        is_downbeat=np.array([is_downbeat(tick) for tick in beat_ticks]),
        is_usable=share_on_beat >= 0.25 and is_in_quarters and len(beat_ticks) >= 40,
    )


def midi_files() -> list[Path]:
    def is_usable(path: Path) -> bool:
        try:
            return read_grid(path, MIDI_SECONDS).is_usable
        except (OSError, ValueError, EOFError, mido.KeySignatureError):
            return False

    folders = [Path("/usr/share", folder) for folder in MIDI_FOLDERS]
    return [path for folder in folders for path in sorted(folder.rglob("*.mid")) if is_usable(path)]


def recordings() -> list[Path]:
    charts = Path("/usr/share/games/fretsonfire/data/songs").glob("*/*/notes.mid")
    return sorted(chart.parent for chart in charts)


def render(path: Path) -> Song:
    options = f"-niq -g 0.3 -r {RATE} -C0 -T raw -O s16 -F /dev/stdout".split()
    command = ["fluidsynth", *options, SOUNDFONT, path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as synth:
        frames = np.frombuffer(synth.stdout.read(MIDI_SECONDS * RATE * 4), "i2").reshape(-1, 2)
        synth.kill()
    grid = read_grid(path, MIDI_SECONDS)
    return Song(path.stem, frames.mean(axis=1) / 32768, grid.beats, grid.is_downbeat)


def decode(folder: Path) -> Song:
    inputs = ["-i", folder / "song.ogg", "-i", folder / "guitar.ogg"]
    options = f"-nostdin -v error -filter_complex amix=2 -ar {RATE} -ac 1 -f f32le -".split()
    output = subprocess.run(["ffmpeg", *inputs, *options], capture_output=True, check=True)
    samples = 0.7 * np.frombuffer(output.stdout, "f4")
    grid = read_grid(folder / "notes.mid")
    beats = grid.beats + chart_offset(samples, grid.beats)
    return Song(folder.name, samples, beats, grid.is_downbeat)


def chart_offset(samples: np.ndarray, beats: np.ndarray) -> float:
    """Some charts are up to 40 ms early throughout. This finds where the energy rises most."""
    steps_per_second = 500
    starts = np.arange(0, len(samples) - 1, RATE // steps_per_second)
    energy = uniform_filter1d(np.log(1e-4 + np.add.reduceat(np.diff(samples) ** 2, starts)), 3)
    rises = uniform_filter1d(np.maximum(0, energy[3:] - energy[:-3]), 3)
    rise_times = (np.arange(len(rises)) + 2) / steps_per_second
    eighths = np.concatenate([beats, (beats[1:] + beats[:-1]) / 2])
    offsets = np.arange(-50, 51) / 1000
    return max(offsets, key=lambda offset: np.interp(eighths + offset, rise_times, rises).mean())


def warp(song: Song) -> Song:
    """Varies its speed by up to 3.5% over some tens of seconds, and by 0.8% over a few."""
    step = 0.1
    random = np.random.default_rng(zlib.crc32(song.name.encode()))
    seconds = len(song.samples) / RATE
    steps = int(seconds / step) + 200

    def wander(smoothing: int) -> np.ndarray:
        curve = gaussian_filter1d(random.standard_normal(steps), smoothing)
        return curve / np.abs(curve).max()

    speeds = 1 + 0.035 * wander(50) + 0.008 * wander(12)
    old_times = step * np.concatenate([[0], np.cumsum(speeds)])
    new_times = step * np.arange(steps + 1)
    moments = np.arange(int(np.interp(seconds, old_times, new_times) * RATE)) / RATE
    positions = np.interp(moments, new_times, old_times) * RATE
    samples = np.interp(positions, np.arange(len(song.samples)), song.samples)
    return replace(song, samples=samples, beats=np.interp(song.beats, old_times, new_times))
