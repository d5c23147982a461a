//! Runs a module that may be hostile: with no imports, and with bounded memory, stack and time.
//!
//! The interpreter and the compiler of the feature `jit` have nearly the same API.

use alloc::format;
use alloc::string::{String, ToString};

#[cfg(not(feature = "jit"))]
use wasmi::{self as engine, TrapCode as Trap};
#[cfg(feature = "jit")]
use wasmtime::{self as engine, Trap};

use engine::{Memory, Store, StoreLimits, StoreLimitsBuilder, TypedFunc};

use super::fault::{Fault, Stop};
use super::interface::{INPUT_LEN, Question, VERSION};
use crate::any::{printable, quoted};

/// The most bytes in a module.
pub const MOST_BYTES: usize = 16 << 20;
const MOST_MEMORY_MIB: usize = 64;
const MOST_TABLE_ELEMENTS: usize = 1 << 16;
/// About the instructions that one call may run, which an interpreter does in a second or two.
const FUEL: u64 = 1_000_000_000;

/// A module that is valid and imports nothing.
pub struct Program(engine::Module);

impl Program {
    pub fn new(wasm: &[u8]) -> Result<Program, Fault> {
        if !wasm.starts_with(b"\0asm") {
            return Err(Fault::NotAModule);
        }
        if wasm.len() > MOST_BYTES {
            return Err(Fault::TooLarge { most: MOST_BYTES });
        }
        let module = compile(wasm).map_err(|error| Fault::Invalid(words_of(&error)))?;
        if let Some(import) = module.imports().next() {
            let name = format!("{}.{}", import.module(), import.name());
            return Err(Fault::Imports(quoted(&name)));
        }
        Ok(Program(module))
    }

    pub fn instantiate(&self) -> Result<Instance, Fault> {
        let limits = StoreLimitsBuilder::new()
            .memories(1)
            .memory_size(MOST_MEMORY_MIB << 20)
            .tables(1)
            .table_elements(MOST_TABLE_ELEMENTS)
            .trap_on_grow_failure(true);
        let mut store = Store::new(self.0.engine(), limits.build());
        store.limiter(|limits| limits);
        let loading = |error| Fault::Loading(stop_of(&error));
        store.set_fuel(FUEL).map_err(loading)?;
        let instance = engine::Instance::new(&mut store, &self.0, &[]).map_err(loading)?;
        let mut constant = |name| {
            let function = instance.get_typed_func::<(), u32>(&mut store, name);
            let function = function.or(Err(Fault::Export(name)))?;
            function.call(&mut store, ()).map_err(loading)
        };
        match constant("retrotab_version")? {
            VERSION => {}
            other => return Err(Fault::Version(other)),
        }
        let input = constant("retrotab_input")? as usize;
        let ask = instance.get_typed_func(&mut store, "retrotab_ask");
        let ask = ask.or(Err(Fault::Export("retrotab_ask")))?;
        let memory = instance.get_memory(&mut store, "memory");
        let memory = memory.ok_or(Fault::Export("memory"))?;
        if memory.data_size(&store).saturating_sub(input) < INPUT_LEN {
            return Err(Fault::Export("retrotab_input"));
        }
        Ok(Instance {
            store,
            memory,
            input,
            ask,
        })
    }
}

/// A module with a memory of its own. After a fault it must not be used again.
pub struct Instance {
    store: Store<StoreLimits>,
    memory: Memory,
    /// The address of `INPUT_LEN` bytes.
    input: usize,
    ask: TypedFunc<(u32, u32), u64>,
}

impl Instance {
    /// The answer to a question whose input has at most `INPUT_LEN` bytes.
    pub fn ask(&mut self, question: Question, input: &[u8]) -> Result<&[u8], Fault> {
        let memory = self.memory.data_mut(&mut self.store);
        memory[self.input..][..input.len()].copy_from_slice(input);
        let stopped = |error| Fault::Stopped {
            question,
            stop: stop_of(&error),
        };
        self.store.set_fuel(FUEL).map_err(stopped)?;
        let arguments = (question as u32, input.len() as u32);
        let place = self.ask.call(&mut self.store, arguments).map_err(stopped)?;
        let rest = self.memory.data(&self.store).get(place as u32 as usize..);
        let answer = rest.and_then(|rest| rest.get(..(place >> 32) as usize));
        answer.ok_or_else(|| Fault::Nonsense {
            question,
            what: "an answer that lies outside its memory".into(),
        })
    }
}

fn interpreter() -> wasmi::Engine {
    let mut config = wasmi::Config::default();
    config.consume_fuel(true).ignore_custom_sections(true);
    // Lazy translation would charge its fuel to whichever call came first.
    config.compilation_mode(wasmi::CompilationMode::Eager);
    config.set_max_cached_stacks(1024);
    wasmi::Engine::new(&config)
}

#[cfg(not(feature = "jit"))]
fn compile(wasm: &[u8]) -> Result<engine::Module, engine::Error> {
    engine::Module::new(&interpreter(), wasm)
}

#[cfg(feature = "jit")]
fn compile(wasm: &[u8]) -> Result<engine::Module, engine::Error> {
    // A table must also open where there is only the interpreter, which has fewer instructions.
    wasmi::Module::new(&interpreter(), wasm)?;
    let mut config = engine::Config::new();
    config.consume_fuel(true);
    config.cranelift_nan_canonicalization(true);
    engine::Module::new(&engine::Engine::new(&config)?, wasm)
}

fn stop_of(error: &engine::Error) -> Stop {
    #[cfg(not(feature = "jit"))]
    let trap = error.as_trap_code();
    #[cfg(feature = "jit")]
    let trap = error.downcast_ref::<Trap>().copied();
    match trap {
        Some(Trap::OutOfFuel) => Stop::OutOfFuel(FUEL),
        #[cfg(not(feature = "jit"))]
        Some(Trap::GrowthOperationLimited) => Stop::OutOfMemory(MOST_MEMORY_MIB),
        Some(trap) => Stop::Trap(trap.to_string()),
        None => Stop::Trap(words_of(error)),
    }
}

/// An engine's message may quote names from the module.
fn words_of(error: &engine::Error) -> String {
    printable(&format!("{error:#}"))
}
