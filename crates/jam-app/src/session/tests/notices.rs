//! The law of notices: a notice's time runs only while it is visible, it covers nothing that is
//! needed for play, and it speaks a player's words.

use super::rig::{Rig, touch};
use crate::input::{Event, FingerPhase};
use crate::session::ImageKind;
use crate::shell::Page;
use crate::ui::Role;
use glam::{UVec2, uvec2, vec2};
use jam_draw::{Gpu, Painter, Rect};
use jam_sim::{Control, Dice};
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;

/// A phone upright and on its side, and a desktop.
const SIZES: [UVec2; 3] = [uvec2(390, 664), uvec2(750, 342), uvec2(800, 600)];
/// The seconds from one frame to the next.
const FRAME: f64 = 0.2;

/// A host with a window, and a player who keeps count of what they have seen in it.
struct Watcher {
    rig: Rig,
    painter: Painter,
    size: UVec2,
    is_hidden: bool,
    /// For how many seconds each notice has been on screen.
    seen: BTreeMap<String, f64>,
}

impl Watcher {
    fn new(rig: Rig, gpu: &Gpu) -> Self {
        Self {
            painter: rig.painter(gpu),
            rig,
            size: SIZES[0],
            is_hidden: false,
            seen: BTreeMap::new(),
        }
    }

    /// Shows a frame for a while, unless the window is hidden.
    fn watch_frame(&mut self) {
        let now = self.rig.now();
        let session = &mut self.rig.session;
        if self.is_hidden {
            session.note_unseen(now);
        } else {
            session.animate(self.size);
            session.paint(&mut self.painter, self.size, ImageKind::Frame);
        }
        if let Some(area) = session.shell.notice_area() {
            let text = session.shell.notices()[0].to_owned();
            *self.seen.entry(text).or_default() += FRAME;
            self.assert_covers_nothing(area);
        }
        self.rig.step(FRAME, []);
    }

    fn assert_covers_nothing(&self, notice: Rect) {
        let session = &self.rig.session;
        let screen = session.shell.ui.metrics.screen;
        let safe_area = session.shell.ui.metrics.safe_area;
        assert!(safe_area.contains(notice.min) && safe_area.contains(notice.max));
        for target in session.shell.targets() {
            let is_covered = target.role != Role::Cover && notice.overlaps(target.area);
            assert!(!is_covered, "{notice:?} covers {target:?}");
        }
        if session.is_in_play() {
            let middle = Rect::centered(screen.center(), screen.size() * vec2(1.0, 0.5));
            assert!(!notice.overlaps(middle), "{notice:?} covers the game");
            assert!(session.shell.notices()[0].starts_with("Answer"));
        }
    }

    /// Watches until no notice is left, with the game paused.
    fn read_the_rest(&mut self) {
        self.is_hidden = false;
        self.rig.session.open_page(self.rig.now(), Page::Pause);
        for _ in 0..2000 {
            if self.rig.session.shell.notices().is_empty() {
                return;
            }
            self.watch_frame();
        }
        panic!("{:?} never went", self.rig.session.shell.notices());
    }
}

#[test]
fn news_is_on_screen_for_its_whole_time_and_covers_nothing_whatever_the_player_does() {
    let gpu = Gpu::headless().unwrap();
    for seed in 0..8 {
        let mut rng = Dice::seed_from_u64(seed);
        let mut watcher = Watcher::new(Rig::new(), &gpu);
        let mut news = Vec::new();

        for turn in 0..150 {
            let words = " and so on".repeat(rng.random_range(0..10));
            let rig = &mut watcher.rig;
            match rng.random_range(0..40) {
                0 => {
                    news.push(format!("News {turn}{words}"));
                    rig.session.shell.tell(format!("News {turn}{words}"));
                }
                1 => rig.session.shell.answer(format!("Answer {turn}{words}")),
                2..=3 => watcher.is_hidden = !watcher.is_hidden,
                4..=5 => watcher.size = SIZES[rng.random_range(0..SIZES.len())],
                6..=8 => press(rig, Control::Escape),
                9 => rig.session.open_page(rig.now(), Page::Options),
                10 => rig.session.run.began = Some(0),
                11 => rig.session.end_run(),
                12 => rig.step(0.0, [(0.0, touch(FingerPhase::Up, vec2(0.0, 1.0)))]),
                _ => {}
            }
            watcher.watch_frame();
        }
        watcher.read_the_rest();

        for text in news {
            // 3 seconds, and one more for each 20 letters.
            let due = 3.0 + text.len() as f64 / 20.0;
            let seen = watcher.seen[&text];
            let is_right = (due - 1e-6..=due + FRAME + 1e-6).contains(&seen);
            assert!(is_right, "seed {seed}: {text:?} was seen for {seen} s");
        }
    }
}

/// Presses and releases a key, and lets no time pass.
fn press(rig: &mut Rig, key: Control) {
    rig.step(0.0, [(0.0, Event::down(key)), (0.0, Event::Up(key))]);
}

#[test]
fn any_trouble_with_the_saves_waits_to_be_seen_and_is_told_in_a_players_words() {
    const FILES: [&str; 3] = ["settings.toml", "bests.toml", "last-run.json"];
    const JARGON: [&str; 8] = ["/", "\\", "toml", "json", "error", "(", "`", "--"];
    let gpu = Gpu::headless().unwrap();
    for seed in 0..12 {
        let mut rng = Dice::seed_from_u64(seed);
        let mut rig = Rig::new();
        rig.session.close();

        // Each file meets each of four faults.
        let name = FILES[seed as usize / 4];
        let path = rig.path("data").join(name);
        let _ = std::fs::remove_file(&path);
        let noise: Vec<u8> = (0..40).map(|_| rng.random()).collect();
        let later = if name.ends_with("json") {
            r#"{"format":9}"#
        } else {
            "format = 9"
        };
        match seed % 4 {
            0 => std::fs::write(path, noise),
            1 => std::fs::write(path, later),
            2 => std::fs::create_dir(path),
            _ => std::fs::create_dir(path.with_file_name(format!(".{name}.new"))),
        }
        .unwrap();

        // All three are written, and then nobody looks for a long time.
        let mut rig = rig.relaunch();
        let saves = &mut rig.session.shell.saves;
        saves.settings.reduced_motion = true;
        saves.offer_best("rows", 1.0);
        rig.session.close();
        for _ in 0..100 {
            rig.step(FRAME, []);
        }

        let mut watcher = Watcher::new(rig, &gpu);
        watcher.read_the_rest();
        assert!(!watcher.seen.is_empty(), "seed {seed}: nothing was told");
        for text in watcher.seen.keys() {
            assert!(text.to_lowercase().contains("your "), "{text}");
            assert!(!JARGON.iter().any(|word| text.contains(word)), "{text}");
        }
    }
}
