//! Replays that come from a closed tab, a link or a dropped file.

use super::{GAME, SCREENSHOTS, practise_with, repeat_until, wait_for_notice};
use jam_desk::{Browser, Desk, GameLog, Key, Site, StoredRun, json, wait_for, wait_for_some};

const LAST_RUN: &str = "lemmings-7c41e9b2/last-run.json";
/// Keeps what the game copies.
const CLIPBOARD: &str = "navigator.clipboard.writeText = async (text) => { top.copied = text; }";

fn drop_file(browser: &mut Browser, text: &str) {
    let text = json!(text);
    browser.evaluate(&format!(
        "{{ const page = frames[0];
        const dataTransfer = new page.DataTransfer();
        dataTransfer.items.add(new page.File([{text}], 'run.json'));
        const drop = new page.DragEvent('drop', {{ dataTransfer, bubbles: true }});
        page.document.querySelector('canvas').dispatchEvent(drop); }}"
    ));
}

#[test]
#[ignore = "needs the web zip"]
fn a_run_outlives_its_tab_and_plays_from_a_file_and_from_a_link() {
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = practise_with(&desk, &site, CLIPBOARD);
    repeat_until(&desk, &mut browser, "row", 1, |browser| {
        browser.tap(Key::Up)
    });

    browser.play("");
    let recording = browser.stored(LAST_RUN);
    drop_file(&mut browser, &recording[..recording.len() / 2]);
    wait_for_notice(&mut browser, "run.json is damaged");
    assert!(
        StoredRun::read(&recording)
            .presses
            .contains(&"Hop ahead".into())
    );
    drop_file(&mut browser, &recording);
    browser.wait_for("seek", 1);

    browser.tap(Key::L);
    let link = wait_for_some("a link", || {
        browser.evaluate("top.copied").as_str().map(str::to_owned)
    });
    browser.screenshot(format!("{SCREENSHOTS}/lemmings-replay.png"));
    let (_, fragment) = link.split_once('#').unwrap();
    assert!(recording.contains(fragment.strip_prefix("replay=2.").unwrap()));

    // Another query makes the page load anew.
    browser.open(&format!("v=2#{fragment}"));
    wait_for("the link's replay", || {
        browser.next_frame();
        browser.click([0.5, 0.1]);
        browser.count("seek") > 0
    });
    browser.assert_clean();
}
