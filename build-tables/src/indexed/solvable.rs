//! Gives each game its kernel and its encodings.

use retrotab::internal::staircase::Split;
use retrotab::staircase::Staircase;
use retrotab::tictactoe::TicTacToe;
use retrotab::{Encoding, Game};

use crate::BuildError;
use crate::cost::Forecast;
use crate::indexed::Tiny;
use crate::indexed::board::kernel as tictactoe;
use crate::indexed::engine::Job;
use crate::indexed::staircase::kernel as staircase;
use crate::indexed::{audit, general};

/// A game that [`Builder`](crate::Builder) can solve. For a game of your own the whole
/// implementation is `impl Solvable for MyGame {}`. The built-in games bring faster kernels.
pub trait Solvable: Game + Sync + Sized {
    /// The rules of a built-in game change only with the release.
    #[doc(hidden)]
    const IS_BUILT_IN: bool = false;

    #[doc(hidden)]
    fn forecast(&self) -> Result<Forecast, BuildError> {
        general::forecast(self)
    }

    #[doc(hidden)]
    fn run(&self, job: Job<'_, '_>) -> Result<(), BuildError> {
        let wording = job.wording;
        job.run(self, &general::GeneralKernel::new(self, wording))?;
        audit::check(self, wording)
    }

    #[doc(hidden)]
    fn tiny(&self) -> Option<&dyn Tiny> {
        None
    }

    /// The encoding to use when the caller does not choose one.
    #[doc(hidden)]
    fn usual_encoding(&self) -> Encoding {
        Encoding::Fast
    }

    /// The same game under an index that would make a larger file but is quicker to solve.
    #[doc(hidden)]
    fn reindexed_for_speed(&self) -> Option<Self> {
        None
    }
}

impl Solvable for TicTacToe {
    const IS_BUILT_IN: bool = true;

    fn forecast(&self) -> Result<Forecast, BuildError> {
        match self.usual_encoding() {
            Encoding::Tiny => Err(BuildError::OnlyTiny),
            _ => Ok(tictactoe::forecast(self)),
        }
    }

    fn run(&self, job: Job<'_, '_>) -> Result<(), BuildError> {
        job.run(self, &tictactoe::BoardKernel::new(self))
    }

    fn tiny(&self) -> Option<&dyn Tiny> {
        Some(self)
    }

    fn usual_encoding(&self) -> Encoding {
        match self.layout().cells > tictactoe::MOST_CELLS {
            true => Encoding::Tiny,
            false => Encoding::Fast,
        }
    }
}

impl Solvable for Staircase<'_> {
    const IS_BUILT_IN: bool = true;

    fn forecast(&self) -> Result<Forecast, BuildError> {
        Ok(staircase::forecast(self))
    }

    fn run(&self, job: Job<'_, '_>) -> Result<(), BuildError> {
        use staircase::StaircaseKernel as Kernel;
        match staircase::lane_bytes(self, 0) {
            2 => job.run(self, &Kernel::<i16>::new(self)),
            4 => job.run(self, &Kernel::<i32>::new(self)),
            _ => job.run(self, &Kernel::<i64>::new(self)),
        }
    }

    fn tiny(&self) -> Option<&dyn Tiny> {
        Some(self)
    }

    /// A small grid has too few bands to fill the lanes, unless it is split in the middle.
    fn reindexed_for_speed(&self) -> Option<Self> {
        let layout = self.layout();
        let middle = layout.bits / 2;
        let is_small = matches!(layout.split, Split::Bits(width) if width > middle);
        is_small.then(|| self.clone().with_split(Split::Bits(middle)))?
    }
}
