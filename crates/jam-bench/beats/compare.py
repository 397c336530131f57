"""Measures `jam-song detect` beside librosa, on songs whose beats are known.

    pip install librosa mir_eval mido soundfile
    apt install fluidsynth fluid-soundfont-gm ffmpeg openttd-openmsx planetblupi-music-midi \
        simutrans-data fretsonfire-songs-muldjord fretsonfire-songs-sectoid
    cargo build --release --package jam-song
    python3 crates/jam-bench/beats/compare.py target/beats test

Songs go to the sets `tune` and `test` in turn. The detector's weights were fitted to the first.
"""

import subprocess
import sys
import time
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import librosa
import numpy as np
import soundfile
from mir_eval.beat import f_measure

import songs

JAM_SONG = Path(__file__).parents[3] / "target/release/jam-song"
NEAR = 0.03


@dataclass
class Found:
    beats: np.ndarray
    downbeats: np.ndarray
    changes: int


def detect(path: Path, seconds: float) -> Found:
    """The beats of the manifest that jam-song writes."""
    output = subprocess.run([JAM_SONG, "detect", path], capture_output=True, check=True)
    manifest = tomllib.loads(output.stdout.decode())
    changes = {change["beat"]: change["bpm"] for change in manifest.get("tempo", [])}
    bar = manifest.get("beats_per_bar", 4)
    bpm = manifest["bpm"]
    # Start a bar early, for the upbeats.
    beats = [manifest["offset_ms"] / 1000 - bar * 60 / bpm]
    while beats[-1] < seconds:
        bpm = changes.get(len(beats) - 1 - bar, bpm)
        beats.append(beats[-1] + 60 / bpm)
    return Found(np.array(beats), np.array(beats[::bar]), len(changes))


def errors(truth: np.ndarray, found: np.ndarray) -> np.ndarray:
    """For each true beat, how much later the nearest found one is."""
    return np.array([found[np.abs(found - beat).argmin()] - beat for beat in truth])


def measure(song: songs.Song, path: Path) -> dict[str, float]:
    soundfile.write(path, song.samples, songs.RATE, "PCM_16")
    seconds = len(song.samples) / songs.RATE

    def score(truth: np.ndarray, found: np.ndarray) -> float:
        is_charted = (found > song.beats[0] - 0.1) & (found < song.beats[-1] + 0.1)
        return f_measure(truth, found[is_charted])

    began = time.time()
    ours = detect(path, seconds)
    elapsed = time.time() - began
    samples, rate = librosa.load(path)
    _, theirs = librosa.beat.beat_track(y=samples, sr=rate, units="time")
    their_errors = errors(song.beats, theirs)
    their_bias = np.clip(np.median(their_errors), -0.05, 0.05)
    return {
        "within 30 ms": np.mean(np.abs(errors(song.beats, ours.beats)) < NEAR),
        "librosa's": np.mean(np.abs(their_errors) < NEAR),
        "librosa's less its bias": np.mean(np.abs(their_errors - their_bias) < NEAR),
        "F-measure": score(song.beats, ours.beats),
        "librosa's F": score(song.beats, theirs),
        "downbeats' F": score(song.beats[song.is_downbeat], ours.downbeats),
        "steady songs given changes": ours.changes > 0 and np.ptp(np.diff(song.beats)) < 1e-3,
        "seconds for four minutes": elapsed / seconds * 240,
    }


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    first = ["tune", "test"].index(sys.argv[2])
    results = defaultdict(list)
    for kind, paths, load in [
        ("MIDI", songs.midi_files(), songs.render),
        ("Recordings", songs.recordings(), songs.decode),
    ]:
        for path in paths[first::2]:
            song = load(path)
            results[kind].append(measure(song, folder / "song.wav"))
            results[f"{kind}, warped"].append(measure(songs.warp(song), folder / "song.wav"))
    for kind, rows in results.items():
        means = (f"{name} {np.mean([row[name] for row in rows]):.3f}" for name in rows[0])
        print(f"{kind} ({len(rows)}): {', '.join(means)}")


if __name__ == "__main__":
    main()
