//! Why something could not be done: a stable code, and a message with the cause and the remedy.

use serde::{Deserialize, Serialize};

/// The codes are public API; `docs/failures.md` lists them and a test holds the two together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(
    test,
    derive(schemars::JsonSchema),
    schemars(rename = "FailureCode", description = "What went wrong; docs/failures.md has the remedies.")
)]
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
    Forwarded,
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

    /// A verdict on the link itself, which no other network, and no retry within the day, would change.
    pub fn is_lasting(self) -> bool {
        use Code::*;
        self.is_withdrawal()
            || matches!(
                self,
                BadFile
                    | MissingChksm
                    | Migrated
                    | Migrating
                    | Unavailable
                    | Expired
                    | ClientOnly
                    | Empty
                    | TooLarge
                    | AddressRefused
            )
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Cause"))]
pub struct Failure {
    pub code: Code,
    pub message: String,
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// The name that results and the log use.
impl std::fmt::Display for Code {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;
