//! What a table of expected values stores, and what its proof catches.

use std::ops::ControlFlow;

use retrotab::internal::chunk::{self, Chunks};
use retrotab::rules::{Keyed, Played};
use retrotab::{Encoding, Side, Table, TableFile};
use retrotab_build::{BuildError, Builder, VerifyError, verify_deep, verify_sample};

use super::network::{Network, choice, end, throw, transient};
use super::{assert_value, build, error_of, prove, proved};
use crate::ur::Ur;

/// One cycle through so many spots, whose values are spread evenly from -1 to 1.
fn ring(len: usize) -> Network {
    let spot = |at: usize| {
        let wins = (at * 7919 % 1009) as i64;
        throw(&[
            (100, (at + 1) % len),
            (1 + wins, len),
            (1010 - wins, len + 1),
        ])
    };
    Network::of((0..len).map(spot).chain([end(1), end(-1)]))
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let game = Keyed(ring(40_000));
    let [one, three] = [1, 3].map(|threads| Builder::new().threads(threads).to_vec(&game).unwrap());
    assert!(one == three);
}

#[test]
fn a_value_takes_the_bits_that_the_tolerance_needs() {
    let game = Played::new(ring(30_000));
    let fine = proved(ring(30_000));
    for (tolerance, bits) in [(1e-2, 7.0), (2e-5, 16.0), (2e-7, 23.0)] {
        for encoding in [Encoding::Fast, Encoding::Tiny] {
            let mut builder = Builder::new().encoding(encoding).tolerance(tolerance);
            let bytes = builder.to_vec(&game).unwrap();
            // The keys of `fast` take three bits, and the trees of `tiny` about as much.
            let taken = bytes.len() as f64 * 8.0 / 30_000.0;
            assert!(taken < bits + 3.5, "{encoding}, {tolerance}: {taken}");
            let table = Table::new(TableFile::from_bytes(&bytes).unwrap(), game.clone()).unwrap();
            assert!(error_of(table.file()) <= tolerance);
            verify_deep(&table, |_| ControlFlow::Continue(())).unwrap();
            let value = table.value(table.start()).unwrap().real();
            assert!((value - fine.value(0).unwrap().real()).abs() <= tolerance + 2e-7);
        }
    }
}

#[test]
fn a_tolerance_that_cannot_be_met_is_refused() {
    for tolerance in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let error = build(Builder::new().tolerance(tolerance), ring(3)).map(drop);
        assert!(
            matches!(error, Err(BuildError::BadTolerance { .. })),
            "{error:?}"
        );
    }
    let error = build(Builder::new().tolerance(1e-30), ring(3)).map(drop);
    let Err(BuildError::ToleranceTooFine { least, .. }) = error else {
        panic!("{error:?}")
    };
    prove(&build(Builder::new().tolerance(2.0 * least), ring(3)).unwrap()).unwrap();
}

#[test]
fn transient_positions_are_not_stored() {
    let gamble = transient(throw(&[(1, 2), (3, 3)]));
    let table = proved(Network::of([
        gamble,
        choice(Side::Min, &[(2, 0), (0, 2)]),
        end(8),
        end(0),
    ]));
    assert_eq!(table.file().positions(), 3);
    assert_value(&table, 0, 2.0);
    assert_value(&table, 1, 4.0);
}

/// The fingerprint of the rules sees only what play from the first start reaches.
#[test]
fn a_sample_notices_changed_odds() {
    let network = |odds| Network::of([end(1), end(0), throw(&[(odds, 0), (1000, 1)])]);
    let bytes = Builder::new().to_vec(&Keyed(network(1000))).unwrap();
    let sample = |odds| {
        let table = Table::new(TableFile::from_bytes(&bytes).unwrap(), Keyed(network(odds)));
        verify_sample(&table.unwrap(), 100, |_| ControlFlow::Continue(()))
    };
    sample(1000).unwrap();
    assert!(matches!(
        sample(1001),
        Err(VerifyError::PastTheError { .. })
    ));
}

/// Gives the first chunk the checksum of its bytes.
fn reseal(bytes: &mut [u8], whole: &[u8]) {
    let len = bytes.len() as u64;
    let sum = |bytes: &[u8], start| {
        chunk::chunk_checksum(0, &bytes[start..len as usize - 8]).to_le_bytes()
    };
    let start = (0..whole.len() - 8)
        .find(|&start| whole.ends_with(&sum(whole, start)))
        .unwrap();
    assert_eq!(
        Chunks {
            start: start as u64,
            end: len - 8
        }
        .file_len(),
        Some(len)
    );
    let sum = sum(bytes, start);
    bytes[len as usize - 8..].copy_from_slice(&sum);
}

/// Whatever bit is flipped, the table is refused or all its values are still within its error.
#[test]
fn the_proof_catches_a_wrong_value_under_correct_checksums() {
    // From here the game lasts 1,000 throws, so a wrong value is very nearly what its moves give.
    let network = Network::of([throw(&[(2997, 0), (2, 1), (1, 2)]), end(1), end(-1)]);
    let whole = Builder::new().to_vec(&Keyed(network.clone())).unwrap();
    let mut caught = 0;
    for bit in 0..8 * (whole.len() - 8) {
        let mut bytes = whole.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        reseal(&mut bytes, &whole);
        let file = TableFile::from_bytes(&bytes);
        let Ok(table) = file.and_then(|file| Table::new(file, Keyed(network.clone()))) else {
            continue;
        };
        match prove(&table) {
            Ok(()) => assert_value(&table, 0, 1.0 / 3.0),
            Err(error) => caught += u32::from(matches!(error, VerifyError::PastTheError { .. })),
        }
    }
    assert!(
        caught >= 22,
        "each bit of the value matters, but {caught} were caught"
    );
}

#[test]
fn a_stopped_build_resumes_to_the_same_bytes() {
    let (game, folder) = (Keyed(Ur::new([2]).unwrap()), tempfile::tempdir().unwrap());
    let (path, whole) = (
        folder.path().join("ur.rtab"),
        Builder::new().to_vec(&game).unwrap(),
    );
    for calls in (0..).map(|nth| 7 * nth) {
        let mut left = 0..calls;
        let watcher = |_| {
            left.next()
                .map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        };
        match Builder::new().on_progress(watcher).to_file(&game, &path) {
            Err(BuildError::Stopped) => {}
            done => {
                done.unwrap();
                break;
            }
        }
    }
    assert!(std::fs::read(path).unwrap() == whole);
}
