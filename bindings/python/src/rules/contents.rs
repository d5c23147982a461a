//! Looking inside a state, which may be any object, to tell it from others that have its key.

use numpy::PyUntypedArray;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyFrozenSet, PyList, PyModule, PySet, PyTuple, PyType};
use retrotab::any::digest;

use super::{Object, keys};

/// A state may refer to anything, itself included, so only so much of it is read.
const MOST_PARTS: usize = 1 << 12;
const MOST_DEPTH: usize = 16;

/// What was found in a state.
pub struct Contents {
    /// It is the same for states with equal contents.
    pub digest: u128,
    /// Whether some part could not be read, so that states with one digest may still differ.
    pub is_partial: bool,
    /// The addresses of the parts that can be changed in place.
    pub mutable_parts: Vec<usize>,
    parts_read: usize,
}

impl Contents {
    /// A state that refers to its `rules` is not made of them.
    pub fn of(state: &Object<'_>, rules: &Object<'_>) -> PyResult<Contents> {
        let mut contents = Contents {
            digest: 0,
            is_partial: false,
            mutable_parts: Vec::new(),
            parts_read: 0,
        };
        contents.digest = contents.read(state, rules, 0)?;
        Ok(contents)
    }

    fn read(&mut self, part: &Object<'_>, rules: &Object<'_>, depth: usize) -> PyResult<u128> {
        self.parts_read += 1;
        if self.parts_read > MOST_PARTS || depth > MOST_DEPTH {
            self.is_partial = true;
            return Ok(0);
        }
        let is_ordered = part.is_instance_of::<PyTuple>() || part.is_instance_of::<PyList>();
        if is_ordered || part.is_instance_of::<PySet>() || part.is_instance_of::<PyFrozenSet>() {
            if part.is_instance_of::<PyList>() || part.is_instance_of::<PySet>() {
                self.mutable_parts.push(part.as_ptr().addr());
            }
            let items = part.try_iter()?.take(MOST_PARTS);
            let items = items.map(|item| self.read(&item?, rules, depth + 1));
            let mut items = PyResult::<Vec<_>>::from_iter(items)?;
            if !is_ordered {
                items.sort_unstable();
            }
            return Ok(digest(&items));
        }
        if let Ok(dict) = part.cast::<PyDict>() {
            self.mutable_parts.push(part.as_ptr().addr());
            return self.read_pairs(dict.iter().take(MOST_PARTS).collect(), rules, depth);
        }
        if let Some(number) = keys::of_scalar(part)? {
            return Ok(number);
        }
        if part.is(rules) || part.is_callable() || part.is_instance_of::<PyModule>() {
            return Ok(0);
        }
        self.read_object(part, rules, depth)
    }

    fn read_object(
        &mut self,
        part: &Object<'_>,
        rules: &Object<'_>,
        depth: usize,
    ) -> PyResult<u128> {
        let py = part.py();
        if part.is_instance_of::<PyByteArray>() || part.is_instance_of::<PyUntypedArray>() {
            self.mutable_parts.push(part.as_ptr().addr());
            let bytes = match part.cast::<PyByteArray>() {
                Ok(bytes) => bytes.to_vec(),
                Err(_) => part.call_method0(intern!(py, "tobytes"))?.extract()?,
            };
            return Ok(digest(&bytes));
        }
        let attributes = attributes(part)?;
        if !attributes.is_empty() {
            if !part.is_instance(&py.import("enum")?.getattr("Enum")?)? {
                self.mutable_parts.push(part.as_ptr().addr());
            }
            return self.read_pairs(attributes, rules, depth);
        }
        // An object from an extension shows only its text.
        self.is_partial |= !part.is_instance_of::<pyo3::types::PyFloat>();
        Ok(digest(&text(part)?))
    }

    fn read_pairs(
        &mut self,
        pairs: Vec<Pair<'_>>,
        rules: &Object<'_>,
        depth: usize,
    ) -> PyResult<u128> {
        let mut sum = 0_u128;
        for (name, value) in pairs {
            let name = self.read(&name, rules, depth + 1)?;
            sum = sum.wrapping_add(digest(&(name, self.read(&value, rules, depth + 1)?)));
        }
        Ok(sum)
    }
}

type Pair<'py> = (Object<'py>, Object<'py>);

/// The names and values of an object's attributes, whether it has a dictionary or slots.
fn attributes<'py>(object: &Object<'py>) -> PyResult<Vec<Pair<'py>>> {
    let (py, mut attributes) = (object.py(), Vec::new());
    if let Some(dict) = object.getattr_opt(intern!(py, "__dict__"))? {
        attributes.extend(dict.cast::<PyDict>().into_iter().flatten());
    }
    if let Some(slots) = object.getattr_opt(intern!(py, "__slots__"))? {
        for name in slots.try_iter()? {
            let name = name?;
            let value = object.getattr_opt(name.str()?)?;
            attributes.extend(value.map(|value| (name, value)));
        }
    }
    Ok(attributes)
}

/// `str(object)`, unless that is only its address. Then it is the class and the attributes.
pub fn text(object: &Object<'_>) -> PyResult<String> {
    let (class, base) = (object.get_type(), PyType::new::<PyAny>(object.py()));
    let inherits = |method| PyResult::Ok(class.getattr(method)?.is(base.getattr(method)?));
    if !(inherits("__str__")? && inherits("__repr__")?) {
        return Ok(object.str()?.to_string());
    }
    let pairs = attributes(object)?.into_iter();
    let pairs = Vec::from_iter(pairs.map(|(name, value)| format!("{name}={value:?}")));
    Ok(format!("{}({})", class.name()?, pairs.join(", ")))
}
