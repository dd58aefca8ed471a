//! Which source, target and definitions give each array of Linux's header.

use std::collections::HashMap;

use wavetrap_isa::Target;

use crate::Define;

/// How one array is built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recipe {
    /// The array's full name, such as `cwsr_trap_gfx9_hex`.
    pub array: String,
    /// The name of its SP3 source, which lies beside the header.
    pub source: String,
    /// The processor that it runs on.
    pub target: Target,
    /// What the preprocessor is told.
    pub defines: Vec<Define>,
}

/// A table of recipes. The default has those of Linux's arrays.
///
/// ```
/// use wavetrap::asm::Recipes;
///
/// let mut recipes = Recipes::default();
/// recipes.extend("version 1\n my_hex my.asm gfx1151 FAST=1")?;
/// assert_eq!(recipes.get("my_hex").unwrap().target.name(), "gfx1151");
/// assert_eq!(recipes.get("cwsr_trap_arcturus_hex").unwrap().target.name(), "gfx908");
/// # Ok::<(), wavetrap::asm::InvalidRecipe>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipes {
    recipes: Vec<Recipe>,
    /// Where each array's recipe is.
    positions: HashMap<String, usize>,
}

/// A line of a recipe table that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct InvalidRecipe {
    line: usize,
    problem: String,
}

impl Default for Recipes {
    fn default() -> Self {
        let mut recipes = Self {
            recipes: Vec::new(),
            positions: HashMap::new(),
        };
        let built_in = recipes.extend(include_str!("recipes.txt"));
        built_in.expect("the built-in table is valid");
        recipes
    }
}

impl Recipes {
    /// The recipe of the array with this full name.
    pub fn get(&self, array: &str) -> Option<&Recipe> {
        Some(&self.recipes[*self.positions.get(array)?])
    }

    /// All of them, in the order of a new header.
    pub fn iter(&self) -> impl Iterator<Item = &Recipe> {
        self.recipes.iter()
    }

    /// Adds or replaces recipes. After a line `version 1`, each line of `table` is
    /// `ARRAY SOURCE TARGET [NAME=VALUE]...`, and `#` starts a comment.
    ///
    /// # Errors
    /// If the table is empty, or at the first line that is no recipe. Those before it have been added.
    pub fn extend(&mut self, table: &str) -> Result<(), InvalidRecipe> {
        let mut versioned = false;
        for (line, text) in (1..).zip(table.trim_start_matches('\u{feff}').lines()) {
            let text = text.split('#').next().unwrap_or_default();
            let columns: Vec<_> = text.split_whitespace().collect();
            let invalid = |problem| InvalidRecipe { line, problem };
            match columns[..] {
                [] => {}
                [word, version] if word.eq_ignore_ascii_case("version") => {
                    if version != "1" {
                        let problem = format!(
                            "this wavetrap reads recipes of version 1, and not `{version}`"
                        );
                        return Err(invalid(problem));
                    }
                    versioned = true;
                }
                _ if !versioned => return Err(invalid("expected `version 1` first".into())),
                _ => self.insert(recipe(&columns).map_err(invalid)?),
            }
        }
        versioned.then_some(()).ok_or_else(|| InvalidRecipe {
            line: 1,
            problem: "the table is empty; start it with `version 1`".into(),
        })
    }

    fn insert(&mut self, recipe: Recipe) {
        match self.positions.get(&recipe.array) {
            Some(&position) => self.recipes[position] = recipe,
            None => {
                self.positions
                    .insert(recipe.array.clone(), self.recipes.len());
                self.recipes.push(recipe);
            }
        }
    }
}

fn recipe(columns: &[&str]) -> Result<Recipe, String> {
    let [array, source, target, defines @ ..] = columns else {
        return Err("expected `ARRAY SOURCE TARGET [NAME=VALUE]...`".into());
    };
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    if !array.bytes().all(in_name) || array.starts_with(|first: char| first.is_ascii_digit()) {
        return Err(format!("`{array}` is not a name that C allows"));
    }
    let defines = defines.iter().map(|define| define.parse::<Define>());
    let defines: Result<_, _> = defines.collect();
    Ok(Recipe {
        array: (*array).to_owned(),
        source: (*source).to_owned(),
        target: target.parse::<Target>().map_err(|e| e.to_string())?,
        defines: defines.map_err(|e| e.to_string())?,
    })
}
