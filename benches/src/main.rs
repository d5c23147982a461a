//! Prints the figures of docs/performance.md. `benches/run` builds what it needs and starts it.

mod bare;
mod boards;
mod build;
#[path = "../../examples/connect_four.rs"]
#[allow(dead_code, reason = "its main")]
mod connect_four;
mod dice;
mod five;
mod judge;
mod limits;
mod mirror_images;
mod opponent;
mod probe;
mod programs;
mod report;
mod rules;
mod scaling;
mod size;
mod solve;
mod timing;
#[path = "../../examples/yahtzee.rs"]
#[allow(dead_code, reason = "its main")]
mod yahtzee;

const SECTIONS: [(&str, fn()); 15] = [
    ("judge", judge::run),
    ("solve", solve::run),
    ("limits", limits::run),
    ("scaling", scaling::run),
    ("build", build::run),
    ("proof", build::run_proofs),
    ("probe", probe::run),
    ("batch", probe::run_batches),
    ("size", size::run),
    ("tiny-boards", boards::run),
    ("tiny-staircases", || {
        size::run_tiny();
        probe::run_tiny();
        build::run_tiny();
    }),
    ("rules", rules::run),
    ("dice", dice::run),
    ("opponent", opponent::run),
    ("large", build::run_large),
];
/// These need most of a machine, so they run only by name.
const HUGE: [(&str, fn()); 15] = [
    ("5x5", boards::run_five),
    ("5x5-proved", boards::run_five_with_proof),
    ("large-boards", boards::run_other_large),
    ("19x19", || build::run_huge(19)),
    ("20x20", || build::run_huge(20)),
    ("connect-four-7x4", || rules::run_seven_by_four(None)),
    ("connect-four-7x4-capped", || {
        rules::run_seven_by_four(Some("1G"))
    }),
    ("connect-four-5x7", rules::run_five_by_seven),
    ("dobutsu", rules::run_dobutsu),
    ("dobutsu-capped", rules::run_dobutsu_capped),
    ("gobblet", rules::run_gobblet),
    ("ur-5", dice::run_ur_five),
    ("ur-7", dice::run_ur_seven),
    ("ur-7-tiny", dice::run_ur_seven_tiny),
    ("yahtzee", dice::run_yahtzee),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for word in wanted.iter().filter(|&word| word != "kernels") {
        let is_known = SECTIONS.iter().chain(&HUGE).any(|(name, _)| name == word);
        assert!(is_known, "there is no section {word:?}");
    }
    for (nth, (name, run)) in SECTIONS.into_iter().chain(HUGE).enumerate() {
        if wanted.is_empty() && nth < SECTIONS.len() || wanted.iter().any(|word| word == name) {
            report::heading(name);
            run();
        }
    }
}
