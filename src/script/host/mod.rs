//! The state behind the `town` calls: what has been declared, and what has been built from it.

mod build;
mod counts;
mod declare;
mod handle;
mod modules;
mod params;
mod scope;
mod stamping;
mod stamps;
mod summary;

use std::cell::{Cell, RefCell, RefMut};
use std::path::Path;
use std::sync::Arc;

pub use build::Snapshot;
pub use handle::Handle;
pub use params::ParamRange;
pub use stamps::{StampKeys, port_id};
pub use summary::PresetSummary;

use self::scope::Scope;
use super::Overrides;
use super::files::RecipeFolder;
use super::progress::ScriptProgress;
use super::vm::Vm;
use crate::base::random::Seed;
use crate::base::{Failure, Name, Result, Source};
use crate::pipeline::{Job, Pipeline};
use crate::recipe::{Recipe, World};

/// The state of one run of a recipe. No borrow of it is held while Lua runs, as Lua may call back.
pub struct Host {
    folder: RecipeFolder,
    overrides: Overrides,
    pipeline: Arc<Pipeline>,
    job: Job,
    progress: ScriptProgress,
    /// The world's seed, copied here because random streams read it on every draw.
    seed: Cell<u64>,
    /// The recipe's own declarations.
    root: RefCell<Scope>,
    /// The stamps whose presets are running, outermost first.
    running: RefCell<Vec<stamping::RunningStamp>>,
    next_scope_id: Cell<usize>,
    presets: RefCell<stamping::PresetCache>,
    modules: RefCell<modules::ModuleCache>,
    cache: RefCell<build::BuildCache>,
}

impl Host {
    pub fn new(
        folder: &Path,
        overrides: Overrides,
        pipeline: Arc<Pipeline>,
        job: Job,
        progress: ScriptProgress,
    ) -> Self {
        let mut root = Scope::new(0, World::default().drive);
        root.recipe.world.seed = overrides.seed.unwrap_or(root.recipe.world.seed);
        Self {
            folder: RecipeFolder::new(folder, job.clone()),
            seed: Cell::new(root.recipe.world.seed),
            root: RefCell::new(root),
            overrides,
            pipeline,
            job,
            progress,
            running: RefCell::default(),
            next_scope_id: Cell::new(1),
            presets: RefCell::default(),
            modules: RefCell::default(),
            cache: RefCell::default(),
        }
    }

    /// Runs the recipe in this file of the folder, and returns what it declared.
    pub fn run(&self, vm: Vm<'_>, file: &Path) -> Result<Recipe> {
        let source = self.folder.read_recipe(file)?;
        let name = file.to_string_lossy();
        self.root.borrow_mut().recipe.file_name = name.to_string();
        self.root.borrow_mut().recipe.lock = self.folder.read_lock(file)?;
        self.progress.state().line = Some(Source { file: name.as_ref().into(), line: 1 });
        vm.call(&vm.compile(&name, &source)?, ())?;
        let recipe = self.flatten(vm)?;
        // Later failures belong to no line of the script.
        self.progress.state().line = None;
        self.check_overrides_used()?;
        Ok(recipe)
    }

    /// Fails once the script should stop.
    pub fn check_cancel(&self) -> Result<()> {
        self.job.cancel.check()
    }

    /// The world's seed.
    pub fn seed(&self) -> Seed {
        Seed(self.seed.get())
    }

    /// A name with the running stamps as its prefix: `outer/inner/name`.
    pub fn qualified_name(&self, name: &str) -> Name {
        let running = self.running.borrow();
        running.iter().map(|stamp| &*stamp.name).chain([name]).collect::<Vec<_>>().join("/").into()
    }

    /// The scope that declarations go to: that of the innermost running preset, or the recipe's.
    pub fn scope(&self) -> RefMut<'_, Scope> {
        RefMut::filter_map(self.running.borrow_mut(), |running| {
            running.last_mut().map(|stamp| &mut stamp.scope)
        })
        .unwrap_or_else(|_| self.root.borrow_mut())
    }

    fn is_in_preset(&self) -> bool {
        !self.running.borrow().is_empty()
    }

    /// Fails inside a preset, for calls that concern the whole town.
    fn expect_outside_presets(&self) -> Result<()> {
        if self.is_in_preset() {
            return Err(Failure::new("a preset cannot make this call").hint("make it in the recipe"));
        }
        Ok(())
    }
}
