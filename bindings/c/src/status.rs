//! The boundary: errors and panics become a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use retrotab::built_in::Refusal;
use retrotab::{Error, PositionError};

/// How a call ended. Take any number that is not listed here for a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    /// It succeeded.
    RetrotabOk = 0,
    /// A pointer is null, a length is more than memory holds, or a level is unknown.
    RetrotabBadArgument = 1,
    /// The file could not be opened or read.
    RetrotabIoError = 2,
    /// The file is empty or of another kind.
    RetrotabNotATable = 3,
    /// The table needs a later release, or the call needs a feature that was left out.
    RetrotabUnsupported = 4,
    /// The table is truncated, extended or changed.
    RetrotabDamaged = 5,
    /// The table's game is not one that the call is for. It can still be described and verified.
    RetrotabWrongGame = 6,
    /// The position is malformed, breaks a rule, or is not one that the table holds.
    RetrotabBadPosition = 7,
    /// The rules do not allow that move.
    RetrotabIllegalMove = 8,
    /// There is no best move, because the game is over.
    RetrotabGameOver = 9,
    /// The answer is longer than the caller's array.
    RetrotabBufferTooSmall = 10,
    /// A fault in the library.
    RetrotabInternalError = 11,
    /// The rules that the table carries trapped, ran too long or gave nonsense.
    RetrotabRulesFailed = 12,
    /// The proof found a value that does not follow from the rules.
    RetrotabWrongValue = 13,
    /// There was not enough memory for the proof.
    RetrotabOutOfMemory = 14,
}

#[derive(Debug)]
pub(crate) struct Failure {
    status: Status,
    message: String,
}

impl Failure {
    #[cold]
    pub(crate) fn new(status: Status, message: impl Display) -> Failure {
        let message = message.to_string();
        Failure { status, message }
    }

    /// Starts the message with where the failure was.
    pub(crate) fn at(self, place: impl Display) -> Failure {
        Failure::new(self.status, format_args!("{place}: {}", self.message))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let status = match error {
            Error::Io(_) => Status::RetrotabIoError,
            Error::Empty | Error::NotATable => Status::RetrotabNotATable,
            Error::NewerVersion { .. } | Error::Unsupported | Error::NoEngine { .. } => {
                Status::RetrotabUnsupported
            }
            Error::Truncated { .. }
            | Error::Extended { .. }
            | Error::Damaged { .. }
            | Error::Changed => Status::RetrotabDamaged,
            Error::WrongGame { .. }
            | Error::WrongParameters { .. }
            | Error::NotBuiltIn { .. }
            | Error::NotByKey { .. }
            | Error::NoRules { .. }
            | Error::ChangedRules { .. }
            | Error::OtherRules { .. } => Status::RetrotabWrongGame,
            Error::Position(_) | Error::NoKeys | Error::Text(_) => Status::RetrotabBadPosition,
            Error::Rules(_) => Status::RetrotabRulesFailed,
            _ => Status::RetrotabInternalError,
        };
        Failure::new(status, error)
    }
}

#[cfg(feature = "proof")]
impl From<retrotab_build::VerifyError> for Failure {
    fn from(error: retrotab_build::VerifyError) -> Failure {
        use retrotab_build::VerifyError::{NotEnoughMemory, Table};
        match error {
            Table(error) => error.into(),
            NotEnoughMemory { .. } => Failure::new(Status::RetrotabOutOfMemory, error),
            _ => Failure::new(Status::RetrotabWrongValue, error),
        }
    }
}

impl From<PositionError> for Failure {
    fn from(error: PositionError) -> Failure {
        Error::from(error).into()
    }
}

impl From<Refusal> for Failure {
    #[cold]
    fn from(refusal: Refusal) -> Failure {
        match refusal {
            Refusal::Illegal(error) => error.into(),
            Refusal::Misread { .. } => Failure::new(Status::RetrotabBadPosition, refusal),
            Refusal::BadSide { .. } => PositionError::BadSide.into(),
            Refusal::BadCell { at, found } => {
                let message = format_args!("expected 1, -1 or 0 in grid[{at}], found {found}");
                Failure::new(Status::RetrotabBadPosition, message)
            }
        }
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> Status {
    // Tables are immutable, so a panic leaves none of them half changed.
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return Status::RetrotabOk,
        Ok(Err(failure)) => failure,
        Err(_) => Failure::new(
            Status::RetrotabInternalError,
            "a fault in retrotab: standard error has the details",
        ),
    };
    // A thread that is exiting may have nowhere left to keep a message.
    let _ =
        MESSAGE.try_with(|kept| kept.replace(CString::new(failure.message).unwrap_or_default()));
    failure.status
}

/// Why the last failed call on this thread failed, in UTF-8; empty if none has. The text lasts
/// until this thread's next failure, or its end.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_message() -> *const c_char {
    let kept = MESSAGE.try_with(|kept| kept.borrow().as_ptr());
    kept.unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard(|| panic!()), Status::RetrotabInternalError);
        let message = MESSAGE.take().into_string().unwrap();
        assert!(message.contains("a fault in retrotab"), "{message}");
    }
}
