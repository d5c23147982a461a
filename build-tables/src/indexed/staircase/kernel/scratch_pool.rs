//! Scratch buffers that pass from one task to the next, so that each is allocated and zeroed only
//! once.

use std::any::Any;
use std::sync::Mutex;

/// The buffers are boxed as `Any` because their type depends on the instruction set, and the
/// kernel's type does not.
#[derive(Default)]
pub struct ScratchPool(Mutex<Vec<Box<dyn Any + Send>>>);

impl ScratchPool {
    pub fn take<T: Any + Default>(&self) -> Box<T> {
        let spare = self.0.lock().expect("nothing panics with it").pop();
        spare.and_then(|it| it.downcast().ok()).unwrap_or_default()
    }

    pub fn keep(&self, spare: Box<dyn Any + Send>) {
        self.0.lock().expect("nothing panics with it").push(spare);
    }
}
