//! Why something could not be done: a stable code, and a message with the cause and the remedy.

use serde::{Deserialize, Serialize};

/// The codes are public API; `docs/failures.md` lists them and a test holds the two together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadArgument,
    BadLink,
    BadFile,
    Blocked,
    MissingChksm,
    Deleted,
    Violation,
    AccountClosed,
    Migrated,
    Migrating,
    Unavailable,
    Private,
    Expired,
    SystemError,
    ClientOnly,
    Empty,
    Incomplete,
    NeedsBrowser,
    BrowserFailed,
    Unrecognised,
    ListIncomplete,
    SearchBlocked,
    AddressRefused,
    RateLimited,
    HttpError,
    Network,
    Timeout,
    TooManyRedirects,
    TooLarge,
    UnsupportedType,
    WriteFailed,
    Internal,
}

impl Code {
    /// The article is gone for good, so asking again would only spend the pace.
    pub fn is_withdrawal(self) -> bool {
        matches!(self, Self::Deleted | Self::Violation | Self::AccountClosed | Self::Private)
    }

    /// The same request may well succeed a little later.
    pub fn is_transient(self) -> bool {
        use Code::*;
        matches!(
            self,
            Blocked
                | SearchBlocked
                | RateLimited
                | HttpError
                | Network
                | Timeout
                | Incomplete
                | SystemError
                | BrowserFailed
                | WriteFailed
        )
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub code: Code,
    pub message: String,
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;
