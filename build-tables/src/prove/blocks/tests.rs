//! The proof must notice a table that agrees with the shapes but not with the rules or the index.

use retrotab::internal::Random;
use retrotab::internal::staircase::Split;
use retrotab::staircase::Profile;
use retrotab::{Cell, Side, TableFile};

use super::*;
use crate::Builder;

fn grid(rows: usize, columns: usize) -> Staircase<'static> {
    let mut random = Random(1);
    let scores = Vec::from_iter((0..2 * rows * columns).map(|_| random.below(100_000) as i64));
    let (first, second) = scores.split_at(rows * columns);
    Staircase::new(rows, columns, first, second).unwrap()
}

fn split_grid() -> Staircase<'static> {
    grid(6, 6).with_split(Split::Bits(6)).unwrap()
}

#[test]
fn every_block_of_the_built_in_games_has_its_shape() {
    let sizes = [(1, 1), (1, 9), (9, 1), (8, 8), (9, 7), (4, 30), (30, 4)];
    let mut games = Vec::from(sizes.map(|(rows, columns)| grid(rows, columns)));
    let splits = (2..=9).map(Split::Bits).chain((1..=4).map(Split::Ones));
    for split in splits {
        games.extend([grid(4, 6), grid(6, 4)].map(|it| it.with_split(split).unwrap()));
    }
    for game in games {
        let table = staircase::Table::from_vec(Builder::new().to_vec(&game).unwrap()).unwrap();
        let proved = Blocks::of_staircase(&table).prove_by_shapes(0..game.blocks());
        assert!(proved.unwrap(), "{:?}", game.layout());
    }
    for &rule in Rule::ALL {
        for (rows, columns, line) in [(1, 1, 1), (2, 2, 2), (3, 3, 3), (3, 4, 3)] {
            let game = TicTacToe::new(rows, columns, line, rule).unwrap();
            let table = tictactoe::Table::from_vec(Builder::new().to_vec(&game).unwrap()).unwrap();
            let blocks = Blocks::of_boards(&table).unwrap();
            assert!(
                blocks.prove_by_shapes(0..game.blocks()).unwrap(),
                "{game:?}"
            );
        }
    }
}

#[test]
fn a_wrong_value_is_found() {
    let game = split_grid();
    let bytes = Builder::new().to_vec(&game).unwrap();
    let right = staircase::Table::from_bytes(&bytes).unwrap();
    let all = (0..game.blocks()).flat_map(|it| game.positions_in(it, 0..game.block_len(it)));
    let (all, mut planted) = (Vec::from_iter(all), 0);
    for offset in (bytes.len() / 4..bytes.len() / 2).step_by(31) {
        let mut bytes = bytes.clone();
        bytes[offset] ^= 1;
        // The checksums are not consulted here, as if a forger had mended them.
        let Ok(table) = staircase::Table::from_bytes(&bytes) else {
            continue;
        };
        let is_wrong = (all.iter()).any(|&it| table.value(it).ok() != right.value(it).ok());
        let proved = Blocks::of_staircase(&table).prove(0..game.blocks());
        assert_eq!(proved.is_err(), is_wrong, "byte {offset}");
        planted += usize::from(is_wrong);
    }
    assert!(planted > 20, "{planted}");
}

#[test]
fn a_finished_position_cannot_pass_with_the_best_of_no_moves() {
    let game = Staircase::new(1, 1, &[5], &[0]).unwrap();
    let mut bytes = Builder::new().to_vec(&game).unwrap();
    // docs/format.md gives these offsets. Each of the two blocks has one value, which is its base.
    let directory = u64::from_le_bytes(bytes[80..88].try_into().unwrap()) as usize;
    for (block, value) in [5 - super::NO_MOVE, super::NO_MOVE].into_iter().enumerate() {
        bytes[directory + 16 * block + 8..][..8].copy_from_slice(&value.to_le_bytes());
    }
    let table = staircase::Table::from_bytes(&bytes).unwrap();
    assert_eq!(table.value(table.start()).unwrap(), 5 - super::NO_MOVE);
    assert!(Blocks::of_staircase(&table).prove(0..2).is_err());
}

/// A way for a game to depart, in one place, from what the kernel took it to be.
#[derive(Clone, Copy, Debug)]
enum Quirk {
    None,
    /// Slots 1 and 2 of the block are exchanged.
    SwappedSlots(u64),
    /// The position has no moves.
    DeadEnd(Profile),
    /// Every move from the block scores one more.
    Bonus(u64),
}

#[derive(Clone)]
struct Quirky(Staircase<'static>, Quirk);

impl Quirky {
    fn swap(&self, index: Index) -> Index {
        match (self.1, index.slot) {
            (Quirk::SwappedSlots(block), slot @ (1 | 2)) if block == index.block => {
                let slot = 3 - slot;
                Index { block, slot }
            }
            _ => index,
        }
    }
}

impl Game for Quirky {
    type Position = Profile;
    type Action = Cell;
    type Value = i64;
    const NAME: &'static str = Staircase::NAME;
    /// As in a built-in game, opening then leaves it to the proof to compare the values with the rules.
    const HAS_TINY: bool = true;

    fn parameters(&self) -> impl Iterator<Item = i64> {
        self.0.parameters()
    }
    fn to_move(&self, profile: Profile) -> Side {
        profile.to_move()
    }
    fn moves(&self, profile: Profile) -> impl Iterator<Item = Step<Cell, Profile>> {
        let bonus = matches!(self.1, Quirk::Bonus(block) if block == self.index(profile).block);
        let moves = self.0.moves(profile);
        let moves = moves.filter(move |_| self.open_places(profile) != 0);
        moves.map(move |step| Step {
            score: step.score + i64::from(bonus),
            ..step
        })
    }
    fn final_score(&self, _: Profile) -> i64 {
        0
    }
    fn value(&self, _: Profile, score: i64) -> i64 {
        score
    }
    fn levels(&self) -> u64 {
        self.0.levels()
    }
    fn blocks(&self) -> u64 {
        self.0.blocks()
    }
    fn block_len(&self, block: u64) -> u64 {
        self.0.block_len(block)
    }
    fn index(&self, profile: Profile) -> Index {
        self.swap(self.0.index(profile))
    }
    fn position(&self, index: Index) -> Profile {
        self.0.position(self.swap(index))
    }
}

impl BitPatterns for Quirky {
    fn pattern(&self, profile: Profile) -> u64 {
        self.0.pattern(profile)
    }
    fn with_pattern(&self, pattern: u64) -> Option<Profile> {
        self.0.with_pattern(pattern)
    }
    fn open_places(&self, profile: Profile) -> u64 {
        match self.1 {
            Quirk::DeadEnd(end) if end == profile => 0,
            _ => self.0.open_places(profile),
        }
    }
    fn pass_turn(pattern: u64) -> u64 {
        pattern
    }
}

#[test]
fn a_table_that_fits_the_shapes_but_not_the_game_is_refused() {
    let game = split_grid();
    let bytes = Builder::new().to_vec(&game).unwrap();
    let prove = |quirk| {
        let quirky = Quirky(game.clone(), quirk);
        let table = Table::new(TableFile::from_bytes(&bytes).unwrap(), quirky.clone()).unwrap();
        let blocks = Blocks {
            table: &table,
            unending: quirky,
            early_ending: None,
            shape_number: |game, block| staircase_shape(&game.0, block),
            shapes: unknown_shapes(staircase_shapes(&game)),
        };
        blocks.prove(0..game.blocks())
    };
    prove(Quirk::None).unwrap();
    for block in (0..game.blocks()).filter(|&block| game.block_len(block) > 3) {
        let profile = game.position(Index { block, slot: 2 });
        for quirk in [
            Quirk::SwappedSlots(block),
            Quirk::DeadEnd(profile),
            Quirk::Bonus(block),
        ] {
            let is_refused = matches!(prove(quirk), Err(VerifyError::WrongValue { .. }));
            assert!(is_refused, "{quirk:?}");
        }
    }
}
