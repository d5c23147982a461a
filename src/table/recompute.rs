//! The step that every proof repeats: working a position's score out again from its moves.

use super::playable::Playable;
use super::source::Source;
use crate::random::Random;
use crate::rules::Scoring;
use crate::rules::node::Kind;
use crate::{Error, Game, Index, TableFile};

/// What a table says of a position, beside what its moves say.
#[derive(Clone, Copy, Debug)]
pub struct Recomputed {
    /// The score that the table gives.
    pub found: i64,
    /// The position's result, or the best of its moves.
    pub expected: i64,
    /// Whether the table stores a move that is not the first of the best.
    pub has_wrong_move: bool,
}

impl Recomputed {
    /// Looks one ply ahead from a position that has been accepted, and that is no throw.
    #[inline(always)]
    pub fn at<G: Playable>(game: &G, source: Source<'_>, at: &G::Position) -> Result<Self, Error> {
        let (scoring, mover) = (game.scoring(), game.mover(at));
        let (mut best, mut first_best) = (None, None);
        if scoring != Scoring::Puzzle || game.node(at).kind != Kind::Goal {
            for step in game.steps(at)? {
                let rest = game.look_up(source, &step.next)?;
                let for_mover = Some(mover.orient(scoring.through(step.score, rest)));
                if for_mover > best {
                    (best, first_best) = (for_mover, Some(step.action));
                }
            }
        }
        let stored = game.stored_best_action(source, at)?;
        Ok(Recomputed {
            found: game.look_up(source, at)?,
            expected: match best {
                Some(best) => mover.orient(best),
                None => scoring.of_result(game.node(at).result),
            },
            has_wrong_move: stored.is_some() && stored != first_best,
        })
    }

    /// Whether the table is right, given that it is right about the positions that follow.
    #[inline(always)]
    pub fn holds(self) -> bool {
        self.found == self.expected && !self.has_wrong_move
    }
}

/// Refuses the table of a game with an index if some of its values do not follow from the rules. That
/// notices most changes to rules that have kept their name.
pub(super) fn check_sample<G: Game>(game: &G, file: &TableFile<'_>) -> Result<(), Error> {
    const SAMPLES: u64 = 64;
    let (mut random, blocks) = (Random(0), game.blocks());
    let fails = |nth: u64| {
        // The blocks are evenly spread, and include the last, where games end.
        let block =
            (u128::from(nth) * u128::from(blocks.checked_sub(1)?) / u128::from(SAMPLES - 1)) as u64;
        let slot = random.below(Some(game.block_len(block)).filter(|&len| len > 0)?);
        let position = game.admit(game.position(Index { block, slot })).ok()?;
        Some(
            !Recomputed::at(game, Source::unchecked(file), &position)
                .ok()?
                .holds(),
        )
    };
    // Damage is left to the probes, which say where it is.
    match (0..SAMPLES).map(fails).any(|it| it == Some(true)) && file.verify().is_ok() {
        true => Err(Error::ChangedRules {
            game: file.header.game,
        }),
        false => Ok(()),
    }
}
