//! Fallback fonts, direction, joining, line breaks and tags.
//!
//! In the fonts of `tests/files`, each glyph is a bar of a height of its own, and one em wide. At
//! size 10 the tests can read a text back as the heights of its bars, in pixels.

use crate::frame::*;
use jam_draw::glam::Vec2;
use jam_draw::{Anchor, Color, Image, Painter, Text, ease};

const BARS: &[u8] = include_bytes!("../files/bars.ttf");
const FEW_BARS: &[u8] = include_bytes!("../files/few-bars.ttf");

const SIZE: u32 = 10;
const LINE_HEIGHT: u32 = 13;

fn bars_painter() -> Painter {
    painter_with(&[("bars.ttf", BARS), ("few-bars.ttf", FEW_BARS)])
}

/// Draws `text` in the font `bars` at the top left, after `change`.
fn paint_bars(painter: &mut Painter, text: &str, change: impl Fn(Text) -> Text) -> Image {
    paint(painter, |canvas| {
        let text = canvas.text(Vec2::ZERO, text).align(Anchor::TopLeft);
        change(text.font("bars").size(SIZE as f32));
    })
}

/// The heights of the bars on each line, from left to right. A space is 0.
fn read(image: &Image) -> Vec<Vec<usize>> {
    let mut lines = Vec::new();
    for top in (0..SIDE - SIZE).step_by(LINE_HEIGHT as usize) {
        let height_at = |x| {
            (top..top + SIZE)
                .filter(|&y| image.pixel(x, y)[0] > 127)
                .count()
        };
        let middles = (SIZE / 2..SIDE).step_by(SIZE as usize);
        let mut heights: Vec<usize> = middles.map(height_at).collect();
        while heights.pop_if(|height| *height == 0).is_some() {}
        if !heights.is_empty() {
            lines.push(heights);
        }
    }
    lines
}

fn bars(text: &str) -> Vec<usize> {
    read(&paint_bars(&mut bars_painter(), text, |text| text)).concat()
}

/// The lines of `text` if each has room for `letters`.
fn wrapped(text: &str, letters: u32) -> Vec<Vec<usize>> {
    let width = (letters * SIZE + 1) as f32;
    read(&paint_bars(&mut bars_painter(), text, |text| {
        text.wrap(width)
    }))
}

/// Draws `text` large in the default font.
fn paint_default(painter: &mut Painter, text: &str) -> Image {
    paint(painter, |canvas| {
        canvas.text(MIDDLE, text).size(40.0);
    })
}

#[test]
fn a_letter_comes_from_its_own_font_then_the_games_others_then_ours() {
    let mut painter = bars_painter();

    let from_few = paint_bars(&mut painter, "日b語", |text| text.font("few-bars"));
    let with_ours = paint_bars(&mut painter, "H", |text| text.size(30.0).offset(MIDDLE));
    let ours_alone = paint_bars(&mut painter, "H", |text| {
        text.font("bold").size(30.0).offset(MIDDLE)
    });

    // Both fonts have 日. Only `bars` has b, and only `few-bars` has 語 and ♪.
    assert_eq!(read(&from_few), [[6, 10, 7]]);
    assert_eq!(bars("日語♪"), [1, 7, 8]);
    assert!((covered_area(&with_ours) - covered_area(&ours_alone)).abs() < 1.0);
    assert_eq!(mistake(&painter), "");
}

#[test]
fn a_greek_word_is_all_in_one_font_although_nunito_has_its_sigma() {
    let image = paint_default(&mut bars_painter(), "Σα");

    // Two bars of 40 pixels, one 8 high and one 12.
    assert!((covered_area(&image) - 40.0 * (8.0 + 12.0)).abs() < 5.0);
}

#[test]
fn hearts_stars_arrows_and_notes_need_no_font() {
    let mut painter = painter();
    let mut seen = vec![paint_default(&mut painter, "\u{10ffff}")];

    for symbol in [
        "♥", "♡", "★", "☆", "→", "←", "↑", "↓", "♪", "♫", "✓", "✗", "▶",
    ] {
        let image = paint_default(&mut painter, symbol);

        assert_eq!(mistake(&painter), "");
        assert!(covered_bounds(&image).center().distance(MIDDLE) < 1.5);
        assert!(!seen.contains(&image), "{symbol}");
        seen.push(image);
    }
    // As a phone's keyboard types it.
    assert_eq!(paint_default(&mut painter, "❤\u{fe0f}"), seen[1]);
    assert_eq!(mistake(&painter), "");
}

#[test]
fn a_letter_that_no_font_has_is_reported_once_by_name() {
    let mut painter = painter();
    let mut mistake_of = |text| {
        paint_default(&mut painter, text);
        mistake(&painter)
    };

    assert_eq!(
        mistake_of("a日日"),
        r#"no font has "日" (U+65E5). Put a font that has it among the assets."#
    );
    assert_eq!(mistake_of("a日日"), "");
    assert!(mistake_of("日本").starts_with(r#"no font has "本" (U+672C). "#));
    assert!(mistake_of("あいうえおかきくけこ").contains("(U+304B) and 4 more."));
    assert_eq!(mistake_of("a\u{200b}b\u{200d}c\u{feff}e\u{301}\r\n"), "");
}

#[test]
fn a_warning_waits_while_a_frame_has_another_mistake() {
    let mut painter = painter();

    paint(&mut painter, |canvas| {
        canvas.text(MIDDLE, "日").font("blak");
    });
    let first = mistake(&painter);
    paint(&mut painter, |_| {});

    assert!(first.ends_with(r#"Did you mean "black"?"#));
    assert!(mistake(&painter).starts_with("no font has"));
}

#[test]
fn a_font_named_bold_does_not_change_the_default_font() {
    let mut with_bold = painter_with(&[("bold.ttf", FEW_BARS)]);

    let by_name = paint_bars(&mut with_bold, "a", |text| text.font("bold").size(40.0));

    let by_default = paint_default(&mut with_bold, "a");
    assert_eq!(by_default, paint_default(&mut painter(), "a"));
    assert_eq!(covered_area(&by_name).round(), 40.0 * 8.0);
}

#[test]
fn hebrew_runs_right_to_left_but_its_numbers_and_latin_words_do_not() {
    // א, ב and ג are 1, 2 and 3 high. The digits are 7 and 8, and a and b are 9 and 10.
    assert_eq!(bars("אבג"), [3, 2, 1]);
    assert_eq!(bars("ab אב"), [9, 10, 0, 2, 1]);
    assert_eq!(bars("אב ab"), [9, 10, 0, 2, 1]);
    assert_eq!(bars("א 12 ג"), [3, 0, 7, 8, 0, 1]);
}

#[test]
fn brackets_face_their_text_in_either_direction() {
    // The left bracket is 5 high, and the right one 6.
    assert_eq!(bars("א(בג)"), [5, 3, 2, 6, 1]);
}

#[test]
fn a_vowel_mark_sits_on_its_own_letter() {
    // The mark is 3 high, and stands on the א.
    assert_eq!(bars("בא\u{5b9}ג"), [3, 1 + 3, 2]);
}

#[test]
fn arabic_letters_join_even_across_a_change_of_colour() {
    let colored = paint_bars(&mut bars_painter(), "ب<a>ب</a>ب", |text| {
        text.tag_color("a", Color::hex(0xff0000))
    });

    // Alone it is 1 high. At the start of a word it is 2, in the middle 3, and at the end 4.
    assert_eq!(bars("ببب ب"), [1, 0, 4, 3, 2]);
    assert_eq!(read(&colored), [[4, 3, 2]]);
    assert_eq!(count(&colored, RED), 3 * 10);
}

#[test]
fn devanagari_is_reordered_or_else_names_the_feature_that_does_it() {
    let mut painter = bars_painter();

    // The vowel, 2 high, goes before its क. A first र becomes a hook, 5 high, which goes after it.
    let lines = read(&paint_bars(&mut painter, "कि र्क", |text| text));

    if cfg!(feature = "complex-scripts") {
        assert_eq!(lines, [[2, 1, 0, 1, 5]]);
        assert_eq!(mistake(&painter), "");
    } else {
        assert!(mistake(&painter).contains(r#"features = ["complex-scripts"]"#));
    }
}

#[test]
fn wrapped_hebrew_starts_on_the_first_line() {
    assert_eq!(wrapped("אב גג א", 2), [vec![2, 1], vec![3, 3], vec![1]]);
}

#[test]
fn japanese_breaks_between_letters_but_not_before_a_full_stop_or_after_an_opening_bracket() {
    // 日 and 本 are 1 and 2 high, the full stop 3, and the brackets 4 and 5.
    assert_eq!(wrapped("a 日本日", 3), [vec![9, 0, 1], vec![2, 1]]);
    assert_eq!(wrapped("日本日。本", 3), [vec![1, 2], vec![1, 3, 2]]);
    assert_eq!(wrapped("日本「日」", 3), [vec![1, 2], vec![4, 1, 5]]);
    assert_eq!(wrapped("日本ab", 3), [vec![1, 2], vec![9, 10]]);
}

#[test]
fn a_word_that_is_too_long_is_cut_but_keeps_its_marks() {
    assert_eq!(wrapped("aba", 2), [vec![9, 10], vec![9]]);
    assert_eq!(wrapped("א\u{5b9}ב", 0), [[1 + 3], [2]]);
}

#[test]
fn tags_change_colour_and_font_and_can_be_nested() {
    let image = paint_bars(
        &mut bars_painter(),
        "a<red>a<few>a</few>\na</red>a",
        |text| {
            let text = text.tag_color("red", Color::hex(0xff0000));
            text.tag_font("few", "few-bars")
        },
    );

    assert_eq!(read(&image), [vec![9, 9, 2], vec![9, 9]]);
    assert_eq!(count(&image, RED), 10 * (9 + 2 + 9));
    assert_eq!(count(&image, WHITE), 10 * (9 + 9));
}

#[test]
fn a_tag_fades_with_its_text_and_leaves_the_outline_alone() {
    let mut painter = bars_painter();
    let green = Color::hex(0x00ff00);

    let faded = paint_bars(&mut painter, "<g>b", |text| {
        text.color(Color::WHITE.alpha(0.5)).tag_color("g", green)
    });
    let outlined = paint_bars(&mut painter, "<g>b", |text| {
        text.tag_color("g", green).outline(2.0, Color::WHITE)
    });

    assert_eq!(faded.pixel(5, 5), [0, 128, 0, 255]);
    assert_eq!(outlined.pixel(5, 5), GREEN);
    assert_eq!(outlined.pixel(10, 5), WHITE);
}

#[test]
fn brackets_that_are_no_tag_stay_text() {
    let mut painter = painter();
    let canvas = begin(&mut painter);
    canvas.begin_text_audit();

    let text = canvas.text(MIDDLE, "<3 <b>x</b> <<k>y</k></k> <k");
    text.tag_color("k", Color::GOLD);

    assert_eq!(canvas.end_text_audit()[0].text, "<3 <b>x</b> <y</k> <k");
}

#[test]
fn steady_text_in_any_language_allocates_nothing() {
    let mut painter = bars_painter();
    let mut draw = || {
        let text = begin(&mut painter).text(MIDDLE, "a <k>אב</k> (12) ببب 日本。 ♥ 猫 कि");
        text.tag_color("k", Color::GOLD).wrap(90.0);
    };
    draw();
    draw();

    assert_no_alloc::assert_no_alloc(draw);

    assert_eq!(assert_no_alloc::violation_count(), 0);
}

#[test]
fn any_string_of_characters_can_be_laid_out() {
    // Where each of some blocks of Unicode starts: controls, accents, Hebrew, Arabic, Devanagari,
    // Thai, Myanmar, Hangul, Khmer, marks of direction, kana, selectors, Adlam, flags and emoji.
    const BLOCKS: [u32; 15] = [
        0, 0x300, 0x590, 0x620, 0x900, 0xe00, 0x1000, 0x1100, 0x1780, 0x2000, 0x3000, 0xfe00,
        0x1e900, 0x1f1e0, 0x1f3e0,
    ];
    let mut painter = bars_painter();
    let canvas = begin(&mut painter);
    for seed in 0..300 {
        let pick =
            |step, choices: usize| (ease::scatter([seed, step, 0]) * choices as f32) as usize;
        let blocks = [
            BLOCKS[pick(-1, BLOCKS.len())],
            BLOCKS[pick(-2, BLOCKS.len())],
        ];
        let code = |step| blocks[pick(step, 2)] + pick(step + 100, 112) as u32;
        let text: String = (0..80).map(code).filter_map(char::from_u32).collect();

        let area = canvas.text(MIDDLE, &text).wrap(100.0).measure();

        assert!(area.size().is_finite(), "{text:?}");
    }
}
