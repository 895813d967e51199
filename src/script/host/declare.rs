//! Making, changing and removing declarations.

use std::collections::{BTreeMap, BTreeSet};

use super::Host;
use super::scope::{read_checked, read_name, store_named};
use crate::base::{DeclarationId, Failure, Kind, Name, Result, Source};
use crate::recipe::{Export, Pack, Surface, Terrain, TerrainSource, World};
use crate::script::data::{Keys, PlainData};
use crate::script::vm::Vm;

impl Host {
    /// Makes a declaration with a name of its own.
    pub fn declare(
        &self,
        vm: Vm<'_>,
        kind: Kind,
        keys: Keys,
        source: Option<Source>,
    ) -> Result<DeclarationId> {
        if kind == Kind::Port && !self.is_in_preset() {
            return Err(Failure::new("only a preset has ports")
                .hint("put it in presets/NAME.lua, and place that with `town.stamp`"));
        }
        let id = self.scope().assign_name(kind, &keys)?;
        self.store(vm, &id, Some(PlainData::Keys(keys)), source)?;
        Ok(id)
    }

    /// Changes some keys of a declaration, and keeps the rest.
    pub fn set(&self, vm: Vm<'_>, id: &DeclarationId, changes: Keys, source: Option<Source>) -> Result<()> {
        if id.name.is_empty() {
            self.expect_outside_presets()?;
        } else {
            self.expect_declared(id)?;
            let name = changes.get("name").map(read_name).transpose()?;
            if id.kind.is_identified_by_name() && name.is_some_and(|name| name != id.name) {
                return Err(Failure::new("a `name` cannot change").hint("remove it, and declare another"));
            }
        }
        if changes.is_empty() {
            return Ok(());
        }
        let keys = PlainData::Keys(self.scope().merged_keys(id, changes)?);
        // The same `height` function may give other heights by now.
        if id.kind != Kind::Terrain && self.scope().keys(id) == Some(&keys) {
            return Ok(());
        }
        self.store(vm, id, Some(keys), source)
    }

    /// Removes a declaration. The world and the terrain return to their defaults.
    pub fn remove(&self, vm: Vm<'_>, id: &DeclarationId) -> Result<()> {
        if !id.name.is_empty() {
            self.expect_declared(id)?;
        }
        self.store(vm, id, None, None)
    }

    pub fn export(&self, exports: BTreeSet<Export>) -> Result<()> {
        self.expect_outside_presets()?;
        self.root.borrow_mut().recipe.exports = Some(exports);
        self.cache.borrow_mut().invalidate(false)
    }

    /// Fails if a declaration of the current scope has been removed.
    pub fn expect_declared(&self, id: &DeclarationId) -> Result<()> {
        match self.scope().keys(id) {
            Some(_) => Ok(()),
            None => Err(Failure::new(format!("{} `{}` has been removed", id.kind.word(), id.name))),
        }
    }

    /// Reads the keys into the scope, or removes the declaration if there are none. A failure changes nothing.
    pub(super) fn store(
        &self,
        vm: Vm<'_>,
        id: &DeclarationId,
        keys: Option<PlainData>,
        source: Option<Source>,
    ) -> Result<()> {
        let (name, given) = (&id.name, keys.as_ref());
        let affects_land = matches!(id.kind, Kind::World | Kind::Terrain | Kind::River | Kind::Lake);
        self.cache.borrow_mut().invalidate(affects_land)?;
        given.map_or(Ok(()), |keys| self.scope().check_limits(id, keys))?;
        let none = PlainData::Keys(Keys::new());
        let options = given.unwrap_or(&none);
        match id.kind {
            Kind::World => self.store_world(vm, options.read()?)?,
            Kind::Terrain => self.store_terrain(options)?,
            Kind::Bake => self.scope().recipe.bake = options.read()?,
            Kind::Grade => self.scope().recipe.grade = options.read()?,
            Kind::River => store_named(&mut self.scope().recipe.rivers, name, given)?,
            Kind::Lake => store_named(&mut self.scope().recipe.lakes, name, given)?,
            Kind::Class => store_named(&mut self.scope().recipe.classes, name, given)?,
            Kind::Road => store_named(&mut self.scope().recipe.roads, name, given)?,
            Kind::Junction => store_named(&mut self.scope().recipe.junctions, name, given)?,
            Kind::Ban => store_named(&mut self.scope().recipe.bans, name, given)?,
            Kind::Force => store_named(&mut self.scope().recipe.forces, name, given)?,
            Kind::Port => store_named(&mut self.scope().recipe.ports, name, given)?,
            Kind::District => store_named(&mut self.scope().recipe.districts, name, given)?,
            Kind::Lots => store_named(&mut self.scope().recipe.lots, name, given)?,
            Kind::Street => store_named(&mut self.scope().recipe.street_overrides, name, given)?,
            Kind::Lot => store_named(&mut self.scope().recipe.lot_overrides, name, given)?,
            Kind::Building => store_named(&mut self.scope().recipe.buildings, name, given)?,
            Kind::Area => store_named(&mut self.scope().recipe.areas, name, given)?,
            Kind::Scatter => store_named(&mut self.scope().recipe.scatters, name, given)?,
            Kind::Surface => self.store_surface(name, given)?,
            Kind::Stamp => self.store_stamp(vm, name, given, source.as_ref())?,
        }
        self.scope().record(id, keys, source);
        Ok(())
    }

    fn store_world(&self, vm: Vm<'_>, world: World) -> Result<()> {
        let world = World { seed: self.overrides.seed.unwrap_or(world.seed), ..world };
        let (seed, drive) = (world.seed, world.drive);
        let old = std::mem::replace(&mut self.root.borrow_mut().recipe.world, world);
        self.root.borrow_mut().drive = drive;
        self.seed.set(seed);
        // A preset may depend on the driving side, or draw random numbers.
        if (old.seed, old.drive) == (seed, drive) { Ok(()) } else { self.restamp_all(vm) }
    }

    fn store_terrain(&self, keys: &PlainData) -> Result<()> {
        let mut terrain: Terrain = read_checked(keys)?;
        let old = &mut self.root.borrow_mut().recipe.terrain;
        match &terrain.file {
            Some(_) if terrain.file == old.file => {
                (terrain.source, terrain.sidecars) = (old.source.clone(), old.sidecars.clone());
            }
            Some(file) => {
                terrain.source = TerrainSource::File(self.folder.read_data(file)?);
                terrain.sidecars = self.folder.read_sidecars(file)?;
            }
            None => {}
        }
        *old = terrain;
        self.cache.borrow_mut().samples = None;
        Ok(())
    }

    fn store_surface(&self, name: &Name, keys: Option<&PlainData>) -> Result<()> {
        let mut read = BTreeMap::<Name, Surface>::new();
        store_named(&mut read, name, keys)?;
        for pack in read.values_mut().flat_map(|surface| &mut surface.packs) {
            if let Pack::Image(image) = pack {
                *image = self.folder.read_data(&image.name)?;
            }
        }
        let surfaces = &mut self.scope().recipe.surfaces;
        surfaces.remove(name);
        surfaces.append(&mut read);
        Ok(())
    }
}
