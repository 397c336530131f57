//! What is seen, made from the rules' state and events. A unit is 1 u, the surface is at 0, and y is depth.

mod director;
mod dwellers;
mod lettering;
mod panels;
mod roots;
mod screens;
mod sky;
mod soil;
mod tree;

use crate::rules::run::Run;
use crate::rules::{ASCENT, Rootscaped, Scene};
use crate::tuning::Numbers;
use jam_engine::glam::UVec2;
use jam_engine::prelude::*;
use tree::Tree;

const CREAM: Color = Color::hex(0xfff3dc);
const INK: Color = Color::hex(0x170c14);
const WATER: Color = Color::hex(0x7df5ea);
pub const THEME: Theme = Theme::new(Color::hex(0x31202f), Color::hex(0xfbeec8), WATER, INK);
pub const POSTER: UVec2 = uvec2(1400, 2000);

/// The ground as it is drawn. Seen whole, a deep root system would be a thread, so it is then drawn wider than it is.
struct Ground<'a> {
    run: &'a Run,
    numbers: &'a Numbers,
    /// How much wider.
    stretch: f32,
    /// How strongly the shaft's walls show. The tree's picture has none.
    walls: f32,
    /// From 0 to 1: how far the roots have slimmed, so that they do not dwarf the trunk.
    slimness: f32,
    time: Seconds,
}

impl Ground<'_> {
    fn place(&self, at: Vec2) -> Vec2 {
        at * vec2(self.stretch, 1.0)
    }
}

/// Whether things are too small on screen for their details.
fn is_distant(canvas: &Canvas) -> bool {
    canvas.visible().size().min_element() > 220.0
}

#[derive(Default)]
pub struct Picture {
    /// The run being shown, by its number.
    shown: u32,
    /// The best height and depth before it.
    old_bests: [f64; 2],
    director: director::Director,
    roots: roots::Roots,
    tree: Option<Tree>,
    title: lettering::Title,
    /// The stratum last entered, and when.
    entered: Option<(usize, Seconds)>,
}

impl Picture {
    /// Seconds since the tree began to grow.
    fn tree_age(game: &Rootscaped, view: &View) -> Option<f32> {
        (game.scene == Scene::Tree).then(|| view.since(game.since + ASCENT))
    }

    fn draw_world(
        &self,
        ground: &Ground,
        camera: &Camera,
        canvas: &mut Canvas,
        plant: impl FnOnce(&mut Canvas),
    ) {
        canvas.set_camera(camera);
        soil::draw(ground, canvas);
        dwellers::draw_pools(ground, canvas);
        self.roots.draw(ground, canvas);
        dwellers::draw_hazards(ground, canvas);
        plant(canvas);
        sky::draw_turf(canvas, ground.time);
    }
}

impl Look<Rootscaped> for Picture {
    fn observe(&mut self, game: &Rootscaped, view: &View) {
        let Some(run) = &game.run else { return };
        if std::mem::replace(&mut self.shown, game.runs) != game.runs {
            (self.roots, self.tree, self.entered) = (roots::Roots::new(run), None, None);
            self.old_bests = ["height", "depth"].map(|name| view.best(name));
        }
        self.roots
            .follow(run, game.scene == Scene::Underground, view.time());
        for event in &run.events {
            if let crate::rules::run::Event::Entered { stratum } = *event {
                self.entered = Some((stratum, view.time()));
            }
        }
        if game.scene == Scene::Tree && self.tree.is_none() {
            self.tree = Some(Tree::new(run.seed, run.harvest));
        }
    }

    fn update(&mut self, game: &Rootscaped, view: &View) {
        let Some(run) = &game.run else { return };
        self.director.update(game, run, self.tree.as_ref(), view);
        self.roots
            .update(run, game.scene == Scene::Underground, view);
        if let Some((tree, age)) = self.tree.as_mut().zip(Self::tree_age(game, view)) {
            tree.update(age, view);
        }
    }

    fn draw(&self, game: &Rootscaped, canvas: &mut Canvas, view: &View) {
        let (numbers, Some(run)) = (view.tuning::<Numbers>(), &game.run) else {
            return;
        };
        let (age, tree_age) = (view.since(game.since), Self::tree_age(game, view));
        let walls = if game.scene == Scene::Underground {
            1.0
        } else {
            f32::from(game.scene == Scene::Over) * (1.0 - ease::smooth(age / 2.0))
        };
        let slimness = tree_age.map_or(0.0, |_| ease::smooth(age / ASCENT.to_f32()));
        let ground = Ground {
            run,
            numbers: &numbers,
            stretch: self.director.stretch,
            walls,
            slimness,
            time: view.time(),
        };
        sky::draw(canvas, &self.director.camera, ground.time);
        self.draw_world(&ground, &self.director.camera, canvas, |canvas| {
            if tree_age.is_none_or(|age| age < 1.0) {
                lettering::draw_sprout(
                    canvas,
                    if game.scene == Scene::Title { age } else { 9.0 },
                    tree_age.unwrap_or(0.0),
                    view,
                );
            }
            if let Some((tree, age)) = self.tree.as_ref().zip(tree_age) {
                tree.draw(canvas, age, view);
            }
        });
        if game.scene == Scene::Underground {
            self.roots.draw_tips(run, canvas);
        }
        self.roots.draw_specks(canvas);
        soil::draw_best(
            canvas,
            if run.is_zen || game.scene == Scene::Tree {
                0.0
            } else {
                self.old_bests[1] as f32
            },
        );

        let horizon = canvas.to_screen(Vec2::ZERO).y;
        canvas.set_camera(&Camera::SCREEN);
        match game.scene {
            Scene::Title => {
                self.title.draw(canvas, horizon, age, 1.0);
                screens::title(game, canvas, view, horizon);
            }
            Scene::Underground => {
                if self.director.came_from == Scene::Title {
                    self.title.draw(canvas, horizon, 99.0, 1.0 - age / 0.6);
                }
                screens::underground(run, age, self.entered, canvas, view);
            }
            Scene::Over => screens::over(run, age, canvas, view),
            Scene::Tree => self.tree.iter().for_each(|tree| {
                screens::tree(
                    run,
                    tree,
                    age - ASCENT.to_f32(),
                    self.old_bests[0],
                    canvas,
                    view,
                )
            }),
        }
        // A new run after a tree begins as a new day does.
        if self.director.came_from == Scene::Tree && age < 0.7 {
            canvas
                .rect(canvas.visible())
                .color(INK.alpha(1.0 - age / 0.7));
        }
    }

    /// The tree at a size of its own, over all of the roots.
    fn draw_poster(&self, game: &Rootscaped, canvas: &mut Canvas, view: &View) {
        let (numbers, Some(run)) = (view.tuning::<Numbers>(), &game.run) else {
            return;
        };
        let grown = self
            .tree
            .is_none()
            .then(|| Tree::new(run.seed, run.harvest));
        let Some(tree) = self.tree.as_ref().or(grown.as_ref()) else {
            return;
        };
        let page = canvas.visible().size();
        let horizon = 0.44 * page.y;
        let under = |width: f32| {
            Camera::new(
                vec2(0.0, (page.y / 2.0 - horizon) * width / page.x),
                page * width / page.x,
            )
        };
        let width = (1.3 * (run.harvest.depth + 6.0) * page.x / (page.y - horizon)).max(116.0);
        let ground = Ground {
            run,
            numbers: &numbers,
            stretch: (width / 116.0).powf(0.5),
            walls: 0.0,
            slimness: 0.0,
            time: view.time() + Seconds(60.0),
        };
        let above = under(tree.stage_height() * 1.25);
        sky::draw(canvas, &above, ground.time);
        self.draw_world(&ground, &under(width), canvas, |canvas| {
            canvas.set_camera(&above)
        });
        tree.draw(canvas, 60.0, view);
        sky::draw_turf(canvas, ground.time);
        canvas.set_camera(&Camera::SCREEN);
        screens::poster(run, tree, canvas);
    }
}
