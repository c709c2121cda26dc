//! Why no page came.

use std::sync::Arc;

use url::Url;

use crate::failure::Failure;

/// Why a call asks for nothing more.
#[derive(Debug, Clone, PartialEq)]
pub enum Halt {
    Cancelled,
    OutOfTime,
    /// The site's cool-down outlasts the call's time.
    CoolingDown,
    /// Twice, so the cool-down did not help.
    Refused,
    /// One link after another has failed in this way.
    Failing(Failure),
}

#[derive(Debug, Clone)]
pub struct Failed {
    pub failure: Failure,
    /// The address, if the failure is its site's refusal.
    pub refused_at: Option<Url>,
    /// A page of WeChat's that we did not recognise, without its secrets.
    pub specimen: Option<Arc<str>>,
}

#[derive(Debug, Clone)]
pub enum Miss {
    Failed(Box<Failed>),
    /// Nothing is known about the link; it is still to be asked for.
    Halted(Halt),
}

impl Miss {
    pub fn refusal(failure: Failure, url: &Url) -> Self {
        Self::Failed(Box::new(Failed { failure, refused_at: Some(url.clone()), specimen: None }))
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let Self::Failed(failed) = self { Some(&failed.failure) } else { None }
    }
}

impl From<Failure> for Miss {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(Failed { failure, refused_at: None, specimen: None }))
    }
}
