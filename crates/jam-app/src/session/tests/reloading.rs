use super::*;
use crate::session::Picture;
use jam_draw::{Gpu, Painter};

impl Rig {
    fn asset(&self, name: &str) -> PathBuf {
        self.folder.path().join("assets").join(name)
    }

    fn save(&mut self, name: &str, text: &str) -> &mut Self {
        std::fs::write(self.asset(name), text).unwrap();
        self.notice_changes()
    }

    fn notice_changes(&mut self) -> &mut Self {
        self.wait(0.2)
            .work_until(|rig| !rig.session.watch.is_busy())
            .wait(0.05)
    }

    fn mistake(&self) -> &str {
        self.session.shell.mistake.as_deref().unwrap_or("")
    }
}

#[test]
fn saved_tuning_is_taken_and_broken_tuning_keeps_the_last_good() {
    let mut rig = Rig::new();
    assert_eq!(
        rig.save("tuning.toml", "\u{feff}# Heavier.\r\ngravity = 12.5\r\n")
            .game()
            .gravity,
        12.5
    );
    assert!(
        rig.save("tuning.toml", "\ngravty = 1")
            .mistake()
            .starts_with("tuning.toml:2: unknown field `gravty`")
    );
    assert_eq!(rig.game().gravity, 12.5);
    assert_eq!(rig.save("tuning.toml", "gravity = 3").mistake(), "");
    assert_eq!(rig.game().gravity, 3.0);
}

#[test]
fn a_saved_song_or_sound_is_heard_in_step_and_a_broken_one_is_not() {
    let mut rig = Rig::new();
    write_clicks(&rig.asset("beat.wav"), 4, 24_000, 0.25);
    write_clicks(&rig.asset("water.wav"), 2, 96_000, 0.75);
    rig.notice_changes();
    assert!(
        rig.save("beat.wav", "no audio")
            .mistake()
            .contains("beat.wav is damaged")
    );
    let from = rig.wait(0.4).now();
    let mut clicks = rig.tap(&[Control::Space]).wait(1.0).clicks(from);
    assert_eq!(clicks.extract_if(.., |click| click.1 == 0.75).count(), 1);
    let on_beat = |&(time, level): &(Seconds, f32)| {
        level == 0.25 * 0.7 && rig.session.transport.time_at(time).to_frames().0 % 24_000 == 0
    };
    assert!(
        clicks.len() >= 2 && clicks.iter().all(on_beat),
        "{clicks:?}"
    );
}

#[test]
fn a_saved_sprite_is_drawn_and_a_broken_one_is_not() {
    let mut rig = Rig::new();
    let mut painter = Painter::offscreen(&Gpu::headless().unwrap(), rig.session.art());
    let mut middle = |rig: &mut Rig| {
        rig.session
            .paint(&mut painter, glam::uvec2(128, 72), Picture::Frame);
        painter.capture().wait().unwrap().pixel(64, 36)
    };
    assert_eq!(middle(&mut rig), [255, 0, 0, 255]);
    assert_eq!(
        middle(rig.save("tile.svg", &tile("blue"))),
        [0, 0, 255, 255]
    );
    assert_eq!(middle(rig.save("tile.svg", "<svg")), [0, 0, 255, 255]);
    assert!(rig.mistake().contains("tile.svg"));
}

#[test]
fn a_misspelt_sound_suggests_the_right_one() {
    assert_eq!(
        Rig::new().tap(&[Control::KeyX]).mistake(),
        r#"no sound is named "wter". Did you mean "water"?"#
    );
}
