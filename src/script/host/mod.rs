//! The state behind the `town` calls: what has been declared, and what has been built from it.

mod build;
mod declare;
mod draft;
mod handle;
mod modules;
mod params;
mod stamping;
mod stamps;
mod summary;
mod tally;

use std::cell::{Cell, RefCell, RefMut};
use std::path::Path;
use std::sync::Arc;

pub use build::Snapshot;
pub use draft::Draft;
pub use handle::Handle;
pub use params::ParamRange;
pub use stamps::Stamp;
pub use summary::PresetSummary;

use super::Overrides;
use super::files::Folder;
use super::trail::Trail;
use super::vm::Vm;
use crate::base::random::Seed;
use crate::base::{Failure, Name, Result, Source};
use crate::pipeline::{Job, Pipeline};
use crate::recipe::{Recipe, World};

/// The state of one run of a recipe. No borrow of it is held while Lua runs, as Lua may call back.
pub struct Host {
    folder: Folder,
    overrides: Overrides,
    pipeline: Arc<Pipeline>,
    job: Job,
    trail: Trail,
    /// The world's seed, which random streams look at on every draw.
    seed: Cell<u64>,
    /// The recipe's own declarations.
    root: RefCell<Draft>,
    /// The stamps whose presets are running, outermost first.
    open: RefCell<Vec<stamping::OpenStamp>>,
    drafts_made: Cell<usize>,
    presets: RefCell<stamping::Presets>,
    modules: RefCell<modules::Modules>,
    built: RefCell<build::Built>,
}

impl Host {
    pub fn new(folder: &Path, overrides: Overrides, pipeline: Arc<Pipeline>, job: Job, trail: Trail) -> Self {
        let mut root = Draft::new(0, World::default().drive);
        root.recipe.world.seed = overrides.seed.unwrap_or(root.recipe.world.seed);
        Self {
            folder: Folder::new(folder, job.clone()),
            seed: Cell::new(root.recipe.world.seed),
            root: RefCell::new(root),
            overrides,
            pipeline,
            job,
            trail,
            open: RefCell::default(),
            drafts_made: Cell::new(1),
            presets: RefCell::default(),
            modules: RefCell::default(),
            built: RefCell::default(),
        }
    }

    /// Runs the recipe in this file of the folder, and returns what it declared.
    pub fn run(&self, vm: Vm<'_>, file: &Path) -> Result<Recipe> {
        let source = self.folder.recipe(file)?;
        let name = file.to_string_lossy();
        self.root.borrow_mut().recipe.file_name = name.to_string();
        self.trail.steps().line = Some(Source { file: name.as_ref().into(), line: 1 });
        vm.call(&vm.compile(&name, &source)?, ())?;
        let recipe = self.flatten(vm)?;
        // What fails from here on is the fault of no line.
        self.trail.steps().line = None;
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

    /// A name as it will be once the running presets have been stamped.
    pub fn full_name(&self, name: &str) -> Name {
        let open = self.open.borrow();
        open.iter().map(|stamp| &*stamp.name).chain([name]).collect::<Vec<_>>().join("/").into()
    }

    /// The draft that declarations go to: that of the innermost running preset, or the recipe's.
    pub fn draft(&self) -> RefMut<'_, Draft> {
        RefMut::filter_map(self.open.borrow_mut(), |open| open.last_mut().map(|stamp| &mut stamp.draft))
            .unwrap_or_else(|_| self.root.borrow_mut())
    }

    /// Fails inside a preset, for calls that concern the whole town.
    fn outside_presets(&self) -> Result<()> {
        if self.open.borrow().is_empty() {
            Ok(())
        } else {
            Err(Failure::new("a preset cannot make this call").hint("make it in the recipe"))
        }
    }
}
