//! Building a game that has only its rules.

use retrotab::Encoding;
use retrotab::any::{self, AnyGame, Carried, Code};
use retrotab::internal::shards;
use retrotab::rules::{Keyed, Played, Rules, Scoring};

use super::buildable::Written;
use super::{Buildable, Builder};
use crate::audit::Audit;
use crate::context::BuildContext;
use crate::graph::{self, Goal, Job, Site};
use crate::output::{self, Journal, Nowhere, Sink, Spill, Writer};
use crate::progress::Watcher;
use crate::workers::Workers;
use crate::{BuildError, Cost, same_rules};

impl Buildable for dyn AnyGame + '_ {
    fn foreseen_cost(&self, builder: &Builder<'_>) -> Result<Cost, BuildError> {
        if let Some(tolerance) = builder
            .tolerance
            .filter(|&it| !(it.is_normal() && it > 0.0))
        {
            return Err(BuildError::BadTolerance { tolerance });
        }
        if builder.tolerance.is_some() && self.identity().scoring != Scoring::Expected {
            return Err(BuildError::NeedlessTolerance);
        }
        encoding(self, builder).map(|_| Cost::UNKNOWN)
    }

    fn likely_cost(
        &self,
        builder: &Builder<'_>,
        watcher: &mut Watcher<'_>,
    ) -> Result<Cost, BuildError> {
        self.foreseen_cost(builder)?;
        let (workers, encoding) = (workers(builder), encoding(self, builder)?);
        let (mut nowhere, mut cost) = (Nowhere(Spill::usual()), Cost::UNKNOWN);
        let mut writer = writer(self, encoding, &mut nowhere, None);
        let site = Site {
            context: BuildContext {
                workers: &workers,
                vectors: builder.vectors,
                watcher: &mut |progress| watcher(progress),
            },
            exchange: builder.exchange,
            memory: builder.memory,
            spill: Spill::usual(),
            force: builder.force,
            job: any::digest(&added_starts(builder)) as u64,
        };
        let job = Job {
            extra_starts: &builder.extra_starts,
            tolerance: builder.tolerance,
            keyed: &mut writer,
            goal: Goal::Cost(encoding, &mut cost),
        };
        graph::solve(self, job, site)?;
        Ok(cost)
    }

    fn write_table(
        &self,
        builder: &mut Builder<'_>,
        sink: &mut dyn Sink,
        journal: Option<Journal>,
    ) -> Result<Written, BuildError> {
        let (workers, encoding) = (workers(builder), encoding(self, builder)?);
        let (starts, spill) = (added_starts(builder), sink.spill());
        let mut audit = Audit::new(self, &builder.extra_starts);
        audit.before_solving()?;
        if let Some(module) = builder.module {
            same_rules::check(self, module)?;
        }
        // The fingerprint also notices a change in data that the rules load.
        let fingerprint = any::fingerprint(self)?;
        let tolerance = builder.tolerance.map(f64::to_bits);
        let digest = any::digest(&(fingerprint, &starts, tolerance)) as u64;
        let tied =
            |journal: Option<Journal>| journal.map(|it| tied_to_code(it, self).tied_to(digest));

        let is_keyless = encoding == Encoding::Tiny;
        let mut scratch = is_keyless.then(|| sink.scratch()).transpose()?;
        let mut scratch = (scratch.as_mut())
            .map(|(sink, journal)| writer(self, Encoding::Fast, &mut **sink, tied(journal.take())));
        let mut table = writer(self, encoding, sink, tied(journal));
        let (keyed, goal) = match &mut scratch {
            Some(scratch) => (scratch, Goal::Keyless(&mut table)),
            None => (&mut table, Goal::Keyed),
        };
        let job = Job {
            extra_starts: &builder.extra_starts,
            tolerance: builder.tolerance,
            keyed,
            goal,
        };
        let site = Site {
            context: BuildContext {
                workers: &workers,
                vectors: builder.vectors,
                watcher: &mut builder.watcher,
            },
            exchange: builder.exchange,
            memory: builder.memory,
            spill,
            force: builder.force,
            job: any::digest(&(digest, encoding as u32)) as u64,
        };
        let positions = graph::solve(self, job, site)?;
        audit.after_solving(positions)?;

        let carried = builder.module.unwrap_or(self).carried()?;
        let carried = carried.map(|carried| match carried {
            Carried::Module(bytes) => (shards::MODULE, bytes),
            Carried::Record(bytes) => (shards::RECORD, bytes),
        });
        let starts = (!starts.is_empty()).then_some((shards::STARTS, starts));
        let sample = Some((shards::SAMPLE, fingerprint.to_le_bytes().into()));
        for (name, bytes) in [sample, starts, carried].into_iter().flatten() {
            table.append(&bytes)?;
            table.end_section(name);
        }
        table.finish_sections(positions)?;
        Ok(Written {
            positions,
            resumed_bytes: table.resumed_bytes(),
        })
    }
}

impl<R: Rules> Buildable for Keyed<R> {
    fn foreseen_cost(&self, builder: &Builder<'_>) -> Result<Cost, BuildError> {
        erased(&self.0)?.foreseen_cost(builder)
    }

    fn likely_cost(
        &self,
        builder: &Builder<'_>,
        watcher: &mut Watcher<'_>,
    ) -> Result<Cost, BuildError> {
        erased(&self.0)?.likely_cost(builder, watcher)
    }

    fn write_table(
        &self,
        builder: &mut Builder<'_>,
        sink: &mut dyn Sink,
        journal: Option<Journal>,
    ) -> Result<Written, BuildError> {
        erased(&self.0)?.write_table(builder, sink, journal)
    }
}

impl<R: Rules> Buildable for Played<R> {
    fn foreseen_cost(&self, builder: &Builder<'_>) -> Result<Cost, BuildError> {
        erased(self.rules())?.foreseen_cost(builder)
    }

    fn likely_cost(
        &self,
        builder: &Builder<'_>,
        watcher: &mut Watcher<'_>,
    ) -> Result<Cost, BuildError> {
        erased(self.rules())?.likely_cost(builder, watcher)
    }

    fn write_table(
        &self,
        builder: &mut Builder<'_>,
        sink: &mut dyn Sink,
        journal: Option<Journal>,
    ) -> Result<Written, BuildError> {
        erased(self.rules())?.write_table(builder, sink, journal)
    }
}

fn erased<R: Rules>(rules: &R) -> Result<Box<dyn AnyGame + '_>, BuildError> {
    let game = any::from_bare_rules(rules).or(Err(BuildError::BadName { name: R::NAME }))?;
    Ok(Box::new(game))
}

fn encoding(game: &dyn AnyGame, builder: &Builder<'_>) -> Result<Encoding, BuildError> {
    match builder.encoding.unwrap_or(Encoding::Fast) {
        encoding @ (Encoding::Fast | Encoding::Tiny) => Ok(encoding),
        encoding => Err(BuildError::UnsuitedEncoding {
            game: game.identity().name.to_string(),
            encoding,
            instead: Encoding::Tiny,
        }),
    }
}

fn writer<'w>(
    game: &dyn AnyGame,
    encoding: Encoding,
    sink: &'w mut dyn Sink,
    journal: Option<Journal>,
) -> Writer<'w> {
    let identity = game.identity();
    let parameters = identity.parameters.iter().copied();
    Writer::new(identity.name, parameters, encoding, sink, journal)
}

/// Rules are often mended after a build has stopped, and seldom renamed then.
fn tied_to_code(journal: Journal, game: &dyn AnyGame) -> Journal {
    match game.identity().code {
        Code::Program(type_name) => journal.tied_to_type(type_name),
        Code::Hashed(hash) => journal.written_by(output::Code::Hashed(Some(hash))),
        Code::Unknown => journal.written_by(output::Code::Hashed(None)),
    }
}

fn workers(builder: &Builder<'_>) -> Workers {
    graph::workers(builder.threads, builder.memory)
}

/// Their keys, as the table stores them.
fn added_starts(builder: &Builder<'_>) -> Vec<u8> {
    let keys = builder.extra_starts.iter().map(|start| start.node().key);
    keys.flat_map(u128::to_le_bytes).collect()
}
