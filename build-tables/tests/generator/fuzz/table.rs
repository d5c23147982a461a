//! Whatever the bytes are, the reader neither panics nor hangs, and its probes agree with each other.

use retrotab::internal::chunk::{Chunks, checksum, chunk_checksum};
use retrotab::internal::{
    block::{Entry, StoredBlocks},
    header, section,
};
use retrotab::rules::KeyTable;
use retrotab::{AnyTable, Encoding, GridGame, Index, Table, TableFile};

// The header's fields, as docs/format.md places them.
const VERSION: usize = 8;
const ENCODING: usize = 12;
const ENTRIES: usize = 56;
const PARAMETERS: usize = 64;
const PARAMETERS_HASH: usize = 72;
const DIRECTORY: usize = 80;
const FILE_LEN: usize = 88;
const HEADER_HASH: usize = 96;

pub fn check(bytes: &[u8]) {
    probe_file(bytes);
    if let Some(bytes) = repaired(bytes) {
        probe_file(&bytes);
    }
}

/// The file with the length and the checksums that its header implies, so that damage gets past them.
pub fn repaired(bytes: &[u8]) -> Option<Vec<u8>> {
    let field = |at: usize| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let encoding = Encoding::ALL.get(usize::from(*bytes.get(ENCODING)?))?;
    let start = field(PARAMETERS)?
        .checked_mul(8)?
        .checked_add(header::LEN as u64)?;
    let directory_len = match (*bytes.get(VERSION)?, field(ENTRIES)?) {
        (1, blocks) => encoding
            .packed_blocks()
            .unwrap_or(StoredBlocks::Even)
            .entries(blocks)
            .checked_mul(Entry::LEN)?,
        (_, sections) => sections.checked_mul(section::ENTRY_LEN)?,
    };
    let end = field(DIRECTORY)?.checked_add(directory_len)?;
    if start > end || end > 1 << 17 {
        return None;
    }
    let (mut file, chunks) = (bytes.to_vec(), Chunks { start, end });
    file.resize(end as usize, 0);
    for number in chunks.numbers() {
        let span = chunks.span(number);
        let hash = chunk_checksum(number, &file[span.start as usize..span.end as usize]);
        file.extend(hash.to_le_bytes());
    }
    let set = |file: &mut [u8], at: usize, value: u64| {
        file[at..at + 8].copy_from_slice(&value.to_le_bytes());
    };
    let parameters_hash = checksum(&file[header::LEN..start as usize]);
    set(&mut file, PARAMETERS_HASH, parameters_hash);
    set(&mut file, FILE_LEN, chunks.file_len()?);
    let header_hash = checksum(&file[..HEADER_HASH]);
    set(&mut file, HEADER_HASH, header_hash);
    Some(file)
}

fn probe_file(bytes: &[u8]) {
    let Ok(file) = TableFile::from_bytes(bytes).map_err(|error| error.to_string()) else {
        return;
    };
    let is_intact = file.verify().map_err(|error| error.to_string()).is_ok();
    assert!(file.game_name().is_ascii() && file.parameters().count() < bytes.len());
    let open = || TableFile::from_bytes(bytes).and_then(AnyTable::try_from);
    let (Ok(plain), Ok(checked)) = (open(), open().map(AnyTable::checked)) else {
        return;
    };
    if let Ok(game) = plain.built_in() {
        retrotab::with_built_in!(game, game => {
            let [plain, checked] = [&plain, &checked].map(|it| it.typed(Clone::clone(game)).unwrap());
            probe_table(&plain, &checked, is_intact);
        });
    } else if let (Ok(plain), Ok(checked)) = (plain.by_key(), checked.by_key()) {
        probe_keys(&plain, &checked, is_intact);
    }
}

/// Small numbers, and words of the file, are likely to be its tiers and to lie among its keys.
fn probe_keys(plain: &KeyTable<'_>, checked: &KeyTable<'_>, is_intact: bool) {
    let bytes = plain.file().as_bytes();
    let words = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u64::from_le_bytes(word));
    let seed = u128::from(checksum(bytes));
    for (tier, nth) in (0..3).chain(words.rev().take(60)).zip(0..) {
        for key in [nth, seed >> nth, seed << nth, u128::MAX] {
            let [plain, checked] = [plain, checked].map(|it| it.value_of_reached(tier, key).ok());
            assert!(checked == plain || checked.is_none() && !is_intact);
        }
    }
}

fn probe_table<G: GridGame>(plain: &Table<'_, G>, checked: &Table<'_, G>, is_intact: bool) {
    let game = plain.game();
    let seed = checksum(plain.file().as_bytes());
    let mut positions = vec![plain.start()];
    for pick in (0..6).map(|turn| seed.rotate_left(11 * turn)) {
        let block = pick % game.blocks();
        let last = game.block_len(block).saturating_sub(1);
        positions
            .extend([pick % (last + 1), last].map(|slot| game.position(Index { block, slot })));
    }
    // A `tiny` board refuses most of those, so these come from play.
    let next = |&position: &G::Position| {
        let steps = Vec::from_iter(game.moves(position));
        Some(steps.get((seed as usize).checked_rem(steps.len())?)?.next)
    };
    positions.extend(std::iter::successors(Some(plain.start()), next).take(8));

    for table in [plain, checked] {
        let batch = table.values(positions.iter().copied());
        let singly = positions.iter().map(|&position| table.value(position));
        let number = |value: Result<G::Value, _>| value.ok().map(Into::into);
        assert!(batch.map(number).eq(singly.map(number)));
        for &position in &positions {
            probe_moves(table, position);
        }
        let line = table.best_line(table.start());
        assert!(line.take(2000).count() <= game.rows() * game.columns());
    }
    for position in positions {
        let (plain, checked) = (plain.score(position).ok(), checked.score(position).ok());
        assert!(checked == plain || checked.is_none() && !is_intact);
    }
}

fn probe_moves<G: GridGame>(table: &Table<'_, G>, position: G::Position) {
    let best = table
        .best_move(position)
        .map(|best| best.map(|best| best.action));
    let moves = table.moves(position).map(Iterator::collect::<Vec<_>>);
    let tied = table.best_moves(position).map(Iterator::count);
    let (Ok(best), Ok(moves), Ok(tied)) = (best, moves, tied) else {
        return;
    };
    // A stored move can be forged apart from the values, but it is always legal.
    let stored =
        retrotab::internal::Playable::stored_best_action(table.game(), table.source(), &position);
    match stored.unwrap() {
        Some(cell) => assert!(best == Some(cell) && table.game().play(position, cell).is_ok()),
        None => assert_eq!(best, moves.first().map(|first| first.action)),
    }
    assert_eq!(tied, moves.iter().filter(|each| each.best).count());
    assert_eq!(moves.len(), table.game().moves(position).count());
    for each in moves {
        assert_eq!(table.game().play(position, each.action), Ok(each.next));
        assert_eq!(table.parse(&each.next.to_string()), Ok(each.next));
    }
}
