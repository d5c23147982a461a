//! Building a game that has only its rules.

use retrotab::rules::{Keyed, Played, Rules};
use retrotab::{Encoding, GameName};

use super::buildable::Written;
use super::{Buildable, Builder};
use crate::context::BuildContext;
use crate::graph::{self, AnyGraph, Exchange, Goal, Site};
use crate::output::{Journal, Nowhere, Sink, Writer};
use crate::progress::Watcher;
use crate::workers::Workers;
use crate::{BuildError, Cost};

impl<R: Rules + Sync> Buildable for Keyed<R> {
    fn foreseen_cost(&self, builder: &Builder<'_>) -> Result<Cost, BuildError> {
        Unindexed::of(self, builder).map(|_| Cost::UNKNOWN)
    }

    fn likely_cost(
        &self,
        builder: &Builder<'_>,
        watcher: &mut Watcher<'_>,
    ) -> Result<Cost, BuildError> {
        Unindexed::of(self, builder)?.cost(builder, watcher)
    }

    fn write_table(
        &self,
        builder: &mut Builder<'_>,
        sink: &mut dyn Sink,
        journal: Option<Journal>,
    ) -> Result<Written, BuildError> {
        Unindexed::of(self, builder)?.write(builder, sink, journal)
    }
}

impl<R: Rules + Sync> Buildable for Played<R> {
    fn foreseen_cost(&self, builder: &Builder<'_>) -> Result<Cost, BuildError> {
        self.keyed().foreseen_cost(builder)
    }

    fn likely_cost(
        &self,
        builder: &Builder<'_>,
        watcher: &mut Watcher<'_>,
    ) -> Result<Cost, BuildError> {
        self.keyed().likely_cost(builder, watcher)
    }

    fn write_table(
        &self,
        builder: &mut Builder<'_>,
        sink: &mut dyn Sink,
        journal: Option<Journal>,
    ) -> Result<Written, BuildError> {
        self.keyed().write_table(builder, sink, journal)
    }
}

/// A game with its type erased, and the table that is wanted of it.
struct Unindexed<'g> {
    graph: AnyGraph<'g>,
    name: GameName,
    parameters: Vec<i64>,
    encoding: Encoding,
    type_name: &'static str,
}

impl<'g> Unindexed<'g> {
    fn of<R: Rules + Sync>(game: &'g Keyed<R>, builder: &Builder<'_>) -> Result<Self, BuildError> {
        let encoding = builder.encoding.unwrap_or(Encoding::Fast);
        if !matches!(encoding, Encoding::Fast | Encoding::Tiny) {
            return Err(BuildError::UnsuitedEncoding {
                game: R::NAME,
                encoding,
                instead: Encoding::Tiny,
            });
        }
        Ok(Unindexed {
            graph: AnyGraph::of(game),
            name: GameName::new(game.0.name_at_run_time())
                .ok_or(BuildError::BadName { name: R::NAME })?,
            parameters: game.0.parameters().collect(),
            encoding,
            type_name: std::any::type_name::<R>(),
        })
    }

    fn cost(&self, builder: &Builder<'_>, watcher: &mut Watcher<'_>) -> Result<Cost, BuildError> {
        let (workers, mut nowhere, mut cost) = (workers(builder), Nowhere, Cost::UNKNOWN);
        let mut writer = self.writer(self.encoding, &mut nowhere, None);
        let context = BuildContext {
            workers: &workers,
            vectors: builder.vectors,
            watcher: &mut |progress| watcher(progress),
        };
        let goal = Goal::Cost(&mut writer, self.encoding, &mut cost);
        self.solve(goal, builder.force, builder.exchange, context)?;
        Ok(cost)
    }

    fn write(
        &self,
        builder: &mut Builder<'_>,
        sink: &mut dyn Sink,
        journal: Option<Journal>,
    ) -> Result<Written, BuildError> {
        let (workers, force, exchange) = (workers(builder), builder.force, builder.exchange);
        let is_keyless = self.encoding == Encoding::Tiny;
        let mut scratch = is_keyless.then(|| sink.scratch()).transpose()?;
        let mut scratch = (scratch.as_mut())
            .map(|(sink, journal)| self.writer(Encoding::Fast, &mut **sink, journal.take()));
        let mut table = self.writer(self.encoding, sink, journal);
        let goal = match &mut scratch {
            Some(scratch) => Goal::Keyless {
                table: &mut table,
                scratch,
            },
            None => Goal::Keyed(&mut table),
        };
        Ok(Written {
            positions: self.solve(goal, force, exchange, builder.context(&workers))?,
            resumed_bytes: table.resumed_bytes(),
        })
    }

    fn writer<'w>(
        &self,
        encoding: Encoding,
        sink: &'w mut dyn Sink,
        journal: Option<Journal>,
    ) -> Writer<'w> {
        // The journal is tied to the program. The fingerprint also notices data that the rules load.
        let journal = journal.map(|journal| {
            journal
                .tied_to_type(self.type_name)
                .tied_to(self.graph.fingerprint())
        });
        let parameters = self.parameters.iter().copied();
        Writer::new(self.name, parameters, encoding, sink, journal)
    }

    fn solve(
        &self,
        goal: Goal<'_, '_>,
        force: bool,
        exchange: &dyn Exchange,
        mut context: BuildContext<'_>,
    ) -> Result<u64, BuildError> {
        let site = Site {
            context: context.lend(),
            exchange,
            force,
        };
        graph::solve(self.graph, goal, site)
    }
}

fn workers(builder: &Builder<'_>) -> Workers {
    Workers::fitting(Workers::wanted(builder.threads), graph::memory_of_threads)
}
