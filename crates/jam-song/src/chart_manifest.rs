//! `jam-song detect` for a chart: a manifest that plays its song as it is, to be added to.

use anyhow::Result;
use jam_chart::{Chart, is_midi};
use jam_clock::Beats;
use jam_mixer::Manifest;
use std::path::Path;
use toml::Value;

/// The text of a manifest that belongs in the same folder as the chart at `path`, or in that folder.
pub fn manifest_for(path: &Path) -> Result<String> {
    let files = match Manifest::load(path) {
        Ok(manifest) => SongFiles::of(&manifest),
        Err(error) if path.is_dir() => return Err(error.into()),
        Err(error) => {
            let files = SongFiles::without_audio(path, &Chart::load(path)?);
            eprintln!("warning: {error}");
            files
        }
    };
    let folder = if path.is_dir() {
        path
    } else {
        path.parent().unwrap_or(Path::new(""))
    };
    let chart = Chart::load(folder.join(&files.charts[0]))?;
    let map = chart.tempo();

    let mut text = format!(
        "# Save this beside the chart, which gives the timing: {:.2} bpm at first, from {:.1} ms.\n",
        map.bpm_at(Beats(0.0)),
        map.offset().to_millis()
    );
    // As TOML values, names are quoted correctly whatever characters they have.
    text += &match &files.charts[..] {
        [one] if is_midi(one) => format!("midi = {0}\nchart = {0}\n", Value::from(one.as_str())),
        [one] => format!("chart = {}\n", Value::from(one.as_str())),
        all => format!("chart = {}\n", Value::from(all.to_vec())),
    };
    text += "looping = false\n";
    for (layer, file) in files.layers {
        text += &format!(
            "\n[[layer]]\nname = {}\nfile = {}\n",
            Value::from(layer),
            Value::from(file)
        );
    }
    Ok(text)
}

/// Paths are relative to the chart.
struct SongFiles {
    /// Never empty.
    charts: Vec<String>,
    /// Each layer's name and file.
    layers: Vec<(String, String)>,
}

impl SongFiles {
    fn of(manifest: &Manifest) -> Self {
        let first_chart = manifest.chart_files().next().unwrap_or_default();
        let folder = &first_chart[..first_chart.rfind('/').map_or(0, |slash| slash + 1)];
        let inside = |file: &str| file[folder.len()..].to_owned();
        let mut charts: Vec<String> = manifest.chart_files().map(inside).collect();
        // A song.ini brings its notes.mid with it.
        if first_chart.to_ascii_lowercase().ends_with(".ini") {
            charts.truncate(1);
        }
        let layers = manifest
            .plan()
            .into_iter()
            .flat_map(|plan| plan.layers())
            .cloned();
        Self {
            charts,
            layers: layers.zip(manifest.files().map(inside)).collect(),
        }
    }

    /// The audio is taken to be exported later.
    fn without_audio(path: &Path, chart: &Chart) -> Self {
        let name_of = |path: &Path| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let audio = chart
            .audio_file()
            .map_or(name_of(&path.with_extension("ogg")), str::to_owned);
        Self {
            charts: vec![name_of(path)],
            layers: vec![("song".to_owned(), audio)],
        }
    }
}
