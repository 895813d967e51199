//! Runs a preset to make a stamp.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Host;
use super::draft::{Draft, checked};
use super::stamps::{Piece, Stamp, Stamped};
use crate::base::{Failure, Kind, Name, Result, Source, limits};
use crate::recipe::Drive;
use crate::script::data::Data;
use crate::script::preset::{Body, Preset};
use crate::script::vm::Vm;

/// The presets loaded so far.
pub(super) type Presets = BTreeMap<Name, Rc<Preset>>;

/// A stamp whose preset is running.
pub(super) struct OpenStamp {
    pub name: Name,
    pub draft: Draft,
    preset: Name,
    params: Data,
}

impl Host {
    pub(super) fn store_stamp(
        &self,
        vm: Vm<'_>,
        name: &Name,
        keys: Option<&Data>,
        source: Option<&Source>,
    ) -> Result<()> {
        let new = keys.map(|keys| self.stamp(vm, name, keys, source)).transpose()?;
        let mut draft = self.draft();
        let mut tally = draft.tally.clone();
        if let Some(old) = draft.stamps.find(name) {
            tally.subtract(&old.piece.tally);
        }
        if let Some(new) = &new {
            tally.admit(&new.piece.tally)?;
            tally.add(&new.piece.tally);
        }
        let old = draft.stamps.replace(name, new.clone());
        if let Some(Err(failure)) = new.as_ref().map(|_| draft.stamps.checked_placement(name)) {
            draft.stamps.replace(name, old);
            return Err(failure);
        }
        draft.tally = tally;
        let has_water = |stamped: &Stamped| {
            !stamped.piece.recipe.rivers.is_empty() || !stamped.piece.recipe.lakes.is_empty()
        };
        self.built.borrow_mut().forget(old.is_some() || new.iter().any(has_water))
    }

    /// Runs the preset of every stamp again.
    pub(super) fn restamp_all(&self, vm: Vm<'_>) -> Result<()> {
        let names: Vec<Name> = self.draft().stamps.names().cloned().collect();
        for name in names {
            let origin = Kind::Stamp.named(&name);
            let keys = self.draft().keys(&origin).cloned();
            let source = self.draft().recipe.sources.get(&origin).cloned();
            self.store_stamp(vm, &name, keys.as_ref(), source.as_ref())?;
        }
        Ok(())
    }

    /// The preset of that name, loaded once.
    pub(super) fn preset(&self, vm: Vm<'_>, name: &Name) -> Result<Rc<Preset>> {
        if let Some(preset) = self.presets.borrow().get(name) {
            return Ok(preset.clone());
        }
        // A file that declares or stamps as it loads gets a draft of its own, so that this can be refused.
        let (preset, draft) =
            self.within(name, name, Data::Nil, false, || Preset::load(vm, &self.folder, name))?;
        if let Some(source) = draft.recipe.sources.into_values().next() {
            return Err(Failure::new("a preset declares nothing until it is stamped")
                .hint("move this call into its `build` function")
                .at(source));
        }
        let preset = Rc::new(preset);
        self.presets.borrow_mut().insert(name.clone(), preset.clone());
        Ok(preset)
    }

    fn stamp(&self, vm: Vm<'_>, name: &Name, keys: &Data, source: Option<&Source>) -> Result<Stamped> {
        let mut own_keys = keys.clone().into_keys()?;
        let given = own_keys.remove("params").unwrap_or(Data::Nil);
        let stamp: Stamp = checked(&Data::Keys(own_keys))?;
        let preset = self.preset(vm, &stamp.preset)?;
        let params = Data::Keys(preset.settle(&stamp.preset, given)?);
        let run = || {
            match &preset.body {
                Body::Lua(build) => {
                    let drive = if self.draft().drive == Drive::Right { "right" } else { "left" };
                    vm.call(build, (&params, vm.lua.create_table_from([("drive", drive)])?))?;
                }
                Body::Toml(tables) => {
                    for table in tables {
                        let line = table.source().or_else(|| source.cloned());
                        self.declare(vm, table.kind, table.keys.clone(), line)
                            .map_err(|failure| table.blame(failure))?;
                    }
                }
            }
            self.draft().flatten()
        };
        let ran = self.within(name, &stamp.preset, params.clone(), stamp.mirror, run);
        let (mut recipe, draft) = ran.map_err(|failure| self.blame_stamp(failure, name, source))?;
        // What a built-in preset declares is laid at the stamp's line, even when it is stamped again later.
        if let (true, Some(source)) = (preset.is_built_in, source) {
            recipe.sources.values_mut().for_each(|line| *line = source.clone());
        }
        Ok(Stamped { stamp, piece: Rc::new(Piece { recipe, tally: draft.tally }) })
    }

    /// A preset may be stamped many times, so a failure inside it also says which stamp of the recipe it was.
    fn blame_stamp(&self, failure: Failure, name: &Name, source: Option<&Source>) -> Failure {
        match source {
            _ if self.outside_presets().is_err() => failure,
            Some(source) if failure.source.as_ref().is_some_and(|own| own != source) => {
                failure.during(format!("in stamp `{name}` of {source}"))
            }
            _ => failure.during(format!("in stamp `{name}`")),
        }
    }

    /// Does `work` with declarations going to a fresh draft, and returns that too.
    fn within<T>(
        &self,
        name: &Name,
        preset: &Name,
        params: Data,
        mirror: bool,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<(T, Draft)> {
        self.check_nesting(preset, &params)?;
        let drive = match (self.draft().drive, mirror) {
            (Drive::Right, false) | (Drive::Left, true) => Drive::Right,
            _ => Drive::Left,
        };
        let draft = Draft::new(self.drafts_made.replace(self.drafts_made.get() + 1), drive);
        self.open.borrow_mut().push(OpenStamp { name: name.clone(), draft, preset: preset.clone(), params });
        let result = work();
        let open = self.open.borrow_mut().pop().expect("each stamp closes what it opened");
        Ok((result?, open.draft))
    }

    /// A preset may stamp itself with other parameters, as a branching street does, but not without end.
    fn check_nesting(&self, preset: &Name, params: &Data) -> Result<()> {
        let open = self.open.borrow();
        let again = open.iter().position(|outer| outer.preset == *preset && outer.params == *params);
        if let Some(start) = again {
            let ring: Vec<_> = open[start..].iter().map(|outer| &*outer.preset).chain([&**preset]).collect();
            return Err(Failure::new(format!("preset `{preset}` stamps itself: {}", ring.join(" > "))).hint(
                "stamp another preset, or give it another name if it should build on the built-in one",
            ));
        }
        if open.len() == limits::PRESET_NESTING {
            let what = format!("presets are nested too deeply at `{preset}`");
            return Err(Failure::over_limit(what, limits::PRESET_NESTING)
                .hint("look for a preset that stamps itself"));
        }
        Ok(())
    }
}
