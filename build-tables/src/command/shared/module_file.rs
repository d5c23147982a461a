//! A WebAssembly module named on the command line.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use retrotab::Error;
use retrotab::any::printable;
use retrotab::module::Module;

/// Reads the value of `--set`.
pub fn setting(text: &str) -> Result<(String, i64), &'static str> {
    let parse =
        |(name, value): (&str, &str)| Some((name.trim().into(), value.trim().parse().ok()?));
    (text.split_once('=').and_then(parse)).ok_or("expected a name and a whole number, as in pits=4")
}

/// Loads a module, and sets some of its parameters by name.
pub fn with_settings(path: &Path, settings: &[(String, i64)]) -> Result<Module> {
    let settings = Vec::from_iter(settings.iter().map(|(name, value)| (&**name, *value)));
    load(path, |wasm| Module::new(wasm, &settings))
}

/// Loads a module, and sets all of its parameters in order.
pub fn with_parameters(path: &Path, values: &[i64]) -> Result<Module> {
    load(path, |wasm| Module::with_parameters(wasm, values))
}

fn load(path: &Path, new: impl FnOnce(&[u8]) -> Result<Module, Error>) -> Result<Module> {
    let read = || {
        // One byte past the limit is enough for the module to be refused.
        let (mut wasm, most) = (Vec::new(), Module::MOST_BYTES as u64 + 1);
        File::open(path)?.take(most).read_to_end(&mut wasm)?;
        new(&wasm)
    };
    read().with_context(|| printable(&path.to_string_lossy()))
}
