//! Draws the game from the rules' state and events. Nothing here changes the rules.
//!
//! The world is drawn in the rules' units (u), with the surface at y = 0 and y pointing down. The
//! sky and the text are drawn in screen space, whose shorter side is 720 long.
//!
//! Scenery keeps no state. Whatever looks random about a pebble or a star comes from
//! `ease::scatter`, a hash of the thing's number and of a second number for each of its properties.

mod bugs;
mod crowded_soil;
mod director;
mod drinks;
mod effects;
mod ghost;
mod ground;
mod grove;
mod grove_poster;
mod hud;
mod lettering;
mod lights;
mod menu;
mod palette;
mod panels;
mod pebbles;
mod pools;
mod poster;
mod rocks;
mod roots;
mod screens;
mod seeds;
mod sky;
mod soil;
mod sprout;
#[cfg(test)]
mod tests;
mod tree;
mod turf;

pub use palette::THEME;
pub use poster::POSTER_SIZE;

use crate::rules::run::{Event, Run};
use crate::rules::{ASCENT, GrownTree, Progress, Rootscaped, Scene, Species, best_name};
use crate::tuning::Numbers;
use director::Director;
use effects::TipEffects;
use ghost::GhostPaths;
use ground::{Ground, Quality};
use grove::Grove;
use hud::StratumBanner;
use jam_engine::prelude::*;
use lettering::Title;
use roots::Roots;
use tree::Tree;

/// The length of the screen's shorter side in screen space.
const SCREEN_SIDE: f32 = 720.0;
/// Seconds that the walls and the dark take to fade after a run.
const WALL_FADE: f32 = 2.0;
/// Seconds that the title takes to fade when a run starts.
const TITLE_FADE: f32 = 0.6;
/// Seconds that the scene after the tree takes to fade in from black.
const FADE_FROM_BLACK: f32 = 0.7;

/// All the state that is only for looks.
#[derive(Clone, Default)]
pub struct Visuals {
    /// The game's `run_count` when the run that is shown began.
    run_count: u32,
    director: Director,
    roots: Roots,
    effects: TipEffects,
    /// Made when its scene begins.
    tree: Option<Tree>,
    title: Title,
    ghost: GhostPaths,
    grove: Grove,
    /// The tree that is shown among the seeds.
    specimen: Option<(Species, Tree)>,
    /// Names the stratum that was entered last.
    banner: Option<StratumBanner>,
}

impl Look<Rootscaped> for Visuals {
    fn observe(&mut self, game: &Rootscaped, view: &View) {
        let Some(run) = &game.run else { return };
        if self.run_count != game.run_count {
            self.run_count = game.run_count;
            self.begin_run(run);
        }

        let now = view.time();
        for &event in &run.events {
            self.roots.observe(event, now);
            self.effects.observe(event, now);
            if let Event::Entered { stratum } = event {
                self.banner = Some(StratumBanner {
                    stratum,
                    start: now,
                });
            }
        }
        if game.scene() == Scene::Underground {
            self.roots.follow_tips(run, now);
        }
        if game.scene() == Scene::Tree && self.tree.is_none() {
            self.tree = Some(Tree::new(GrownTree::of(run, game.day)));
        }
    }

    fn update(&mut self, game: &Rootscaped, view: &View) {
        let Some(run) = &game.run else { return };
        self.director.update(game, run, self.tree.as_ref(), view);
        self.roots.update(run, game.scene(), view);
        if game.scene() == Scene::Underground {
            self.effects.throw_crumbs(run, view);
            self.ghost.update(view);
        }
        self.update_menus(game, view);
        self.effects.update(view);
        if game.scene() == Scene::Tree
            && let Some(tree) = &mut self.tree
        {
            tree.update(tree_age(game, view), view);
        }
    }

    fn draw(&self, game: &Rootscaped, canvas: &mut Canvas, view: &View) {
        let Some(run) = &game.run else { return };
        match (game.scene(), &self.specimen) {
            (Scene::Grove, _) => return self.grove.draw(game.cursor, canvas, view),
            (Scene::Seeds, Some((_, tree))) => return seeds::draw(game, tree, canvas, view),
            _ => self.draw_world(game, run, canvas, view),
        }

        let horizon = canvas.to_screen(Vec2::ZERO).y;
        canvas.set_camera(&Camera::SCREEN);
        self.draw_overlay(game, run, horizon, canvas, view);
    }

    fn draw_poster(&self, game: &Rootscaped, canvas: &mut Canvas, view: &View) {
        let Some(run) = &game.run else { return };
        if game.scene() == Scene::Grove {
            return grove_poster::draw(&view.save::<Progress>().grove, canvas, view);
        }
        // A poster can be saved before the tree's scene has begun.
        let tree = match &self.tree {
            Some(tree) => tree,
            None => &Tree::new(GrownTree::of(run, game.day)),
        };
        poster::draw(run, &self.roots, tree, canvas, view);
    }
}

impl Visuals {
    /// Forgets the run before.
    fn begin_run(&mut self, run: &Run) {
        self.roots = Roots::new(run);
        self.effects = TipEffects::default();
        self.tree = None;
        self.banner = None;
        self.ghost = GhostPaths::default();
    }

    /// Makes the trees that the seeds or the grove show, and lets go of them afterwards.
    fn update_menus(&mut self, game: &Rootscaped, view: &View) {
        match game.scene() {
            Scene::Grove => self.grove.update(game.cursor, view),
            Scene::Seeds => {
                let species = Species::ALL[game.cursor];
                self.specimen.take_if(|(shown, _)| *shown != species);
                self.specimen
                    .get_or_insert_with(|| (species, Tree::new(seeds::specimen(species))));
            }
            _ => {
                self.grove = Grove::default();
                self.specimen = None;
            }
        }
    }

    /// Draws all but the text, from back to front, and leaves the world's camera set.
    fn draw_world(&self, game: &Rootscaped, run: &Run, canvas: &mut Canvas, view: &View) {
        let age = view.scene_age();
        let closeness = match game.scene() {
            Scene::Underground => 1.0,
            Scene::Over => 1.0 - ease::smooth(age / WALL_FADE),
            _ => 0.0,
        };
        let root_slimness = match game.scene() {
            Scene::Tree => ease::smooth(age / ASCENT.to_f32()),
            _ => 0.0,
        };
        let shot = self.director.shot;
        let ground = Ground {
            run,
            numbers: &view.tuning::<Numbers>(),
            stretch: shot.stretch,
            closeness,
            root_slimness,
            quality: if view.is_software_rendered() && game.scene() != Scene::Title {
                Quality::Plain
            } else {
                Quality::Full
            },
            time: view.time(),
        };

        sky::draw(canvas, &shot.camera, ground.quality, ground.time);
        canvas.set_camera(&shot.camera);
        draw_underground(&ground, &self.roots, canvas);
        self.draw_plant(game, ground.quality, canvas, view);
        turf::draw(canvas, ground.time);

        if game.scene() == Scene::Underground {
            self.ghost.draw(canvas, view);
            self.effects
                .draw_tips(run, self.roots.crowding(), canvas, view);
        }
        self.effects.draw(canvas);
        if matches!(game.scene(), Scene::Underground | Scene::Over)
            && let Some(name) = best_name("depth", run)
        {
            soil::draw_best_depth(canvas, view.best_before_run(&name) as f32, view);
        }
    }

    /// Draws what stands above the seed: the sprout, or the tree that takes its place.
    fn draw_plant(&self, game: &Rootscaped, quality: Quality, canvas: &mut Canvas, view: &View) {
        match game.scene() {
            Scene::Title => sprout::draw(canvas, view.scene_age(), 0.0, view),
            Scene::Tree => {
                // The sprout shrinks away in the tree's first second.
                let age = tree_age(game, view);
                if age < 1.0 {
                    sprout::draw(canvas, sprout::FULL_GROWN, age, view);
                }
                if let Some(tree) = &self.tree {
                    tree.draw(canvas, age, quality, view);
                }
            }
            _ => sprout::draw(canvas, sprout::FULL_GROWN, 0.0, view),
        }
    }

    /// Draws the scene's text and buttons. `horizon` is the y of the surface in screen space.
    fn draw_overlay(
        &self,
        game: &Rootscaped,
        run: &Run,
        horizon: f32,
        canvas: &mut Canvas,
        view: &View,
    ) {
        let age = view.scene_age();
        let previous_scene = game.scenes.previous();
        match game.scene() {
            Scene::Title => {
                self.title.draw(canvas, horizon, age, 1.0);
                menu::title(game, run, horizon, canvas, view);
            }
            Scene::Lobby => menu::lobby(canvas, view),
            Scene::Seeds | Scene::Grove => {}
            Scene::Underground => {
                if previous_scene == Some(Scene::Title) {
                    let opacity = 1.0 - age / TITLE_FADE;
                    self.title.draw(canvas, horizon, Title::FULL_GROWN, opacity);
                }
                hud::draw(game, run, self.banner, canvas, view);
            }
            Scene::Over => screens::over(game, run, canvas, view),
            Scene::Tree => {
                if let Some(tree) = &self.tree {
                    screens::tree(game, run, tree, canvas, view);
                }
            }
        }
        if previous_scene == Some(Scene::Tree) {
            view.ui(canvas).fade_from_dark(FADE_FROM_BLACK);
        }
    }
}

/// In the tree's scene, the seconds since it began to grow. It is negative while the camera rises.
fn tree_age(game: &Rootscaped, view: &View) -> f32 {
    view.since(game.scenes.began() + ASCENT)
}

/// Draws everything below the surface, from back to front, under the current camera.
fn draw_underground(ground: &Ground, roots: &Roots, canvas: &mut Canvas) {
    soil::draw(ground, canvas);
    roots.draw_rootlets(ground, canvas);
    pools::light_soil(ground, canvas);
    rocks::light_soil(ground, canvas);
    roots.drinks.light_soil(ground, canvas);
    lights::add_tips(ground, canvas);
    lights::apply(ground, canvas);

    // What the player must see is not left to the lights.
    soil::draw_water_table(ground, canvas);
    pools::draw(ground, canvas);
    roots.draw(ground, canvas);
    roots.drinks.draw(ground, canvas);
    rocks::draw(ground, canvas);
    bugs::draw(ground, canvas);
}

/// Seconds for animations that never end. They start again each hour, before `f32` gets too coarse.
fn animation_time(time: Seconds) -> f32 {
    (time.0 % 3600.0) as f32
}

/// Whether the window is taller than it is wide, as on an upright phone.
fn is_upright(screen_size: Vec2) -> bool {
    screen_size.x < screen_size.y
}
