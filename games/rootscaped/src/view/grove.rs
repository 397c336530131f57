//! The grove: the trees that the player has grown, in a row from the oldest to the newest.

use super::ground::Quality;
use super::menu::{GAP, button_height};
use super::palette::{CREAM, INK};
use super::tree::{self, Tree};
use super::{is_upright, sky, turf};
use crate::actions::Act;
use crate::rules::{GROVE_SIZE, GrownTree, Progress};
use jam_engine::prelude::*;
use std::collections::BTreeMap;

/// The ground that a tree takes to each side of its trunk, as a share of its height.
const HALF_PLOT: f32 = 0.5;
/// The seconds in which the walk gets half of the way to the tree that is chosen.
const WALK_HALF_LIFE: f32 = 0.16;
/// At most this many trees are shown to each side of that one.
const NEIGHBOURS: usize = 5;
const SOIL: Color = Color::hex(0x5a362c);

/// What is remembered of a walk through the grove.
#[derive(Clone, Default)]
pub struct Grove {
    /// The save's trees.
    grown: Vec<GrownTree>,
    /// The x of each.
    places: Vec<f32>,
    /// Those near the walker, by index. Making one takes a few milliseconds.
    made: BTreeMap<usize, Tree>,
    /// Where the walker is, and the height of the view there.
    x: f32,
    view_height: f32,
}

impl Grove {
    /// Walks on for one frame, towards the tree with the index `cursor`.
    pub fn update(&mut self, cursor: usize, view: &View) {
        let progress = view.save::<Progress>();
        let is_new = self.grown != progress.grove || self.view_height == 0.0;
        if is_new {
            *self = Self::of(&progress.grove);
        }
        let near =
            cursor.saturating_sub(NEIGHBOURS)..(cursor + NEIGHBOURS + 1).min(self.grown.len());
        self.made.retain(|index, _| near.contains(index));
        for index in near {
            let grown = self.grown[index];
            self.made.entry(index).or_insert_with(|| Tree::new(grown));
        }

        let part = if is_new || view.reduced_motion() {
            1.0
        } else {
            ease::approach(WALK_HALF_LIFE, view.dt())
        };
        let height = self
            .grown
            .get(cursor)
            .map_or(0.0, |&it| tree::height_of(it));
        self.x += (self.places.get(cursor).unwrap_or(&0.0) - self.x) * part;
        self.view_height += (tree::view_height(height) - self.view_height) * part;
    }

    fn of(grown: &[GrownTree]) -> Self {
        let mut edge = 0.0;
        let place_of = |&tree: &GrownTree| {
            let half_plot = HALF_PLOT * tree::height_of(tree) + 1.5;
            edge += 2.0 * half_plot;
            edge - half_plot
        };
        Self {
            places: grown.iter().map(place_of).collect(),
            grown: grown.to_vec(),
            ..Self::default()
        }
    }

    /// Draws the whole screen.
    pub fn draw(&self, cursor: usize, canvas: &mut Canvas, view: &View) {
        let screen = view.screen();
        let row = self.button_row(view);
        let horizon = row.min.y - 5.2 * view.text_size(22.0);
        let sky_size = vec2(screen.size().x, horizon - screen.min.y);
        let world_per_screen = (self.view_height * vec2(1.0, 0.76) / sky_size).max_element();
        let center = vec2(self.x, -horizon * world_per_screen);
        let camera = Camera::new(center, screen.size() * world_per_screen);

        // The hills stay where they are, however far the walk has come.
        sky::draw(
            canvas,
            &Camera::new(center * Vec2::Y, camera.size),
            Quality::Full,
            view.time(),
        );
        let ground = Rect::new(vec2(screen.min.x, horizon), screen.max);
        canvas
            .rect(ground)
            .gradient(SOIL, SOIL.mix(INK, 0.7))
            .grainy();
        canvas.set_camera(&camera);
        let area = canvas.visible();
        // The chosen tree is in front.
        let others = self.made.iter().filter(|(index, _)| **index != cursor);
        for (&index, tree) in others.chain(self.made.get_key_value(&cursor)) {
            let foot = vec2(self.places[index], 0.0);
            if area
                .grown(tree::height_of(self.grown[index]))
                .contains(foot)
            {
                tree.draw_at(foot, 1.0, &camera, canvas, view);
            }
        }
        turf::draw(canvas, view.time());

        canvas.set_camera(&Camera::SCREEN);
        self.draw_panels(cursor, row, canvas, view);
    }

    /// The last row of the screen, or the last two of an upright one.
    fn button_row(&self, view: &View) -> Rect {
        let screen = view.safe_area();
        let rows = if is_upright(screen.size()) { 2.0 } else { 1.0 };
        let height = rows * (button_height(view) + GAP) - GAP;
        let size = vec2((screen.size().x - 2.0 * GAP).min(1100.0), height);
        Anchor::Bottom.rect(Anchor::Bottom.of(screen) - vec2(0.0, 20.0), size)
    }

    fn draw_panels(&self, cursor: usize, row: Rect, canvas: &mut Canvas, view: &View) {
        let mut ui = view.ui(canvas);
        let has_two_rows = is_upright(view.safe_area().size());
        let columns = if has_two_rows { 2 } else { 4 };
        let size = vec2(
            (row.size().x + GAP) / columns as f32 - GAP,
            button_height(view),
        );
        let place = |index: usize| {
            let cell = vec2((index % columns) as f32, (index / columns) as f32);
            Anchor::TopLeft.rect(row.min + cell * (size + GAP), size)
        };
        // With one tree or none there is nowhere to walk, so the other two move to the middle.
        let has_no_walk = self.grown.len() < 2 && !has_two_rows;
        let poster_place = if has_no_walk { 1 } else { 2 };
        ui.button(place(poster_place + 1), "Title", Act::Title);
        let above = vec2(0.0, row.min.y - 24.0);
        let Some(&grown) = self.grown.get(cursor) else {
            return ui.hint(above, "Every tree that you grow will stand here.");
        };

        if cursor > 0 {
            ui.button(place(0), "Older", Act::Left);
        }
        if cursor + 1 < self.grown.len() {
            ui.button(place(1), "Newer", Act::Right);
        }
        ui.button(place(poster_place), "Poster", Act::Poster);
        ui.hint(above, format_args!("{} · {}", caption(grown), grown.day));

        let count = self.grown.len();
        let is_full = count >= GROVE_SIZE;
        let note = if is_full {
            ". The shortest makes room"
        } else {
            ""
        };
        canvas
            .text(
                view.safe_area().min + 24.0,
                format_args!("Tree {} of {count}{note}", cursor + 1),
            )
            .align(Anchor::TopLeft)
            .size(view.text_size(26.0))
            .color(CREAM)
            .outline(4.0, INK);
    }
}

/// A tree's kind and height, such as "oak, 12.4 m".
pub fn caption(grown: GrownTree) -> String {
    let zen = if grown.is_zen { "Zen " } else { "" };
    format!("{zen}{}, {:.1} m", tree::name_of(grown), grown.metres())
}
