//! Finds all the handlers of a file, or of a kernel's amdkfd folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wavetrap::asm::Recipe;

use super::arrays::{RECIPES, knows_chip, recipe_called, short};
use super::{Input, LeftOut, Piece, PieceArgs, file_name};

pub(crate) const HEADER: &str = "cwsr_trap_handler.h";
const AMDKFD: &str = "drivers/gpu/drm/amd/amdkfd";

/// A handler, with what chooses it again.
#[derive(Clone)]
pub(crate) struct Located {
    /// Its file, unless it is built in.
    pub path: Option<PathBuf>,
    /// The array that it is, or that its source gives.
    pub array: Option<String>,
    pub piece: Piece,
}

pub(crate) type Handlers = (Vec<Located>, Vec<LeftOut>);

impl PieceArgs {
    /// The handlers at `path` that the options choose.
    pub(crate) fn locate(&self, path: &Path) -> Result<Handlers> {
        match path.is_dir() {
            true => self.locate_in_folder(path),
            false => self.locate_in(path, &Input::open(path)?),
        }
    }

    /// Whether `path` is one of the kernel's sources, and nothing says which of its arrays is meant.
    pub(crate) fn means_every_array(&self, path: &Path) -> bool {
        self.code.array.is_none()
            && self.code.target.target.is_none()
            && self.source.defines.is_empty()
            && RECIPES.iter().any(|it| it.source == file_name(path))
    }

    pub(crate) fn locate_in(&self, path: &Path, input: &Input) -> Result<Handlers> {
        let is_source = self.format_of(input).is_none();
        if is_source && self.means_every_array(path) {
            let own = RECIPES.iter().filter(|it| it.source == file_name(path));
            let found = self.build_all(&path.with_file_name(""), own)?;
            if !found.is_empty() {
                return Ok((found, Vec::new()));
            }
        }
        let (pieces, left_out) = self.read(path, input)?;
        let located = pieces.into_iter().map(|piece| {
            let is_named = piece.is_array || (is_source && recipe_called(&piece.name).is_some());
            Located {
                path: Some(path.into()),
                array: is_named.then(|| piece.name.clone()),
                piece,
            }
        });
        Ok((located.collect(), left_out))
    }

    fn build(&self, folder: &Path, recipe: &Recipe) -> Result<Vec<Located>> {
        let mut options = self.clone();
        options.code.array = Some(recipe.array.clone());
        options.code.skip.clear();
        Ok(options.locate(&folder.join(&recipe.source))?.0)
    }

    /// Those of `recipes` that the options choose, and whose chip the source knows.
    fn build_all<'r>(
        &self,
        folder: &Path,
        recipes: impl Iterator<Item = &'r Recipe>,
    ) -> Result<Vec<Located>> {
        let code = &self.code;
        let is_chosen = |recipe: &&Recipe| {
            let is = |name: &String| recipe_called(name).is_some_and(|it| it.array == recipe.array);
            code.array.as_ref().is_none_or(is)
                && !code.skip.iter().any(is)
                && code
                    .target
                    .processor()
                    .is_none_or(|it| it.shares_trap_handler(recipe.target))
        };
        let recipes = recipes
            .filter(is_chosen)
            .filter(|it| knows_chip(folder, it));
        let built: Result<Vec<_>> = recipes.map(|it| self.build(folder, it)).collect();
        Ok(built?.concat())
    }

    /// What the sources give. An array of the header that differs from that is a handler of its own, since it is what ships.
    fn locate_in_folder(&self, folder: &Path) -> Result<Handlers> {
        let inner = folder.join(AMDKFD);
        let folder = if inner.is_dir() { &inner } else { folder };
        let header = folder.join(HEADER);
        if !header.is_file() {
            let found = self.build_all(folder, RECIPES.iter())?;
            ensure!(
                !found.is_empty(),
                "{} has no {HEADER}, and no source of a handler that is asked for; name the amdkfd folder of a kernel tree",
                folder.display()
            );
            return Ok((found, Vec::new()));
        }
        let (arrays, left_out) = self.locate(&header)?;
        let mut found = Vec::new();
        for mut array in arrays {
            let recipe =
                recipe_called(&array.piece.name).filter(|it| folder.join(&it.source).is_file());
            // An array knows its lines only if its source gives just its bytes.
            if let Some(recipe) = recipe.filter(|_| array.piece.position(0).is_none()) {
                let name = short(&recipe.array);
                let built = self.build(folder, recipe).inspect_err(|_| {
                    crate::output::tell(format_args!(
                        "error: {name} cannot be built; to take its array, name {}",
                        header.display()
                    ));
                });
                found.extend(built?);
                array.piece.name = format!("{name}-header");
            }
            found.push(array);
        }
        Ok((found, left_out))
    }
}
