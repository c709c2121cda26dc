//! Why a call leaves work pending.

use crate::fetch::Halt;

#[derive(Debug, Clone, PartialEq)]
pub enum Stop {
    /// It has fetched `maxArticles`, or listed as much as a result holds.
    Ceiling,
    /// Files cannot be written, so fetching on would be in vain.
    Unwritable,
    Halted(Halt),
}

impl Stop {
    /// None where simply going on is all there is to do.
    pub fn advice(&self) -> Option<String> {
        Some(match self {
            Self::Ceiling | Self::Halted(Halt::Cancelled | Halt::OutOfTime) => return None,
            Self::Unwritable => {
                "The call stopped because files cannot be written. Mend that before going on.".to_owned()
            }
            Self::Halted(Halt::CoolingDown) => {
                "Requests are held back for a cool-down after a refusal, so nothing more was asked.".to_owned()
            }
            Self::Halted(Halt::Refused) => {
                "Two requests were refused, so the call stopped rather than press on. Wait ten minutes or more \
                before going on. If refusals persist, raise minIntervalMs or set a cookie."
                    .to_owned()
            }
            Self::Halted(Halt::Failing(failure)) => format!(
                "One link after another failed as {}, so the call stopped. Check the connection and the proxy, and whether the network \
                asks for a login, before going on.",
                failure.code
            ),
        })
    }
}
