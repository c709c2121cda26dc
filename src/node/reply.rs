//! JSON in and out.

use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::budget::to_json;
use crate::failure::{Code, Failure, Result};

/// The answer to a call. An expected failure is part of it, not a throw.
#[napi(object)]
pub struct Reply {
    /// The value, or else the failure's `code` and `message`, as JSON.
    pub json: String,
    pub failed: bool,
    /// A long text taken out of the value, which is spared being escaped, and being recoded on the main thread.
    pub text: Option<Utf16String>,
}

impl Reply {
    pub fn of(result: Result<impl Serialize>) -> Self {
        Self {
            failed: result.is_err(),
            json: result.map_or_else(|failure| to_json(&failure), |value| to_json(&value)),
            text: None,
        }
    }

    /// `long_text` finds the text that crosses beside the value.
    pub fn with_text<T: Serialize>(mut result: Result<T>, long_text: fn(&mut T) -> Option<&mut String>) -> Self {
        let text = result.as_mut().ok().and_then(long_text).map(|text| to_utf16(&std::mem::take(text)));
        Self { text, ..Self::of(result) }
    }
}

fn to_utf16(text: &str) -> Utf16String {
    let mut units = vec![0; text.len()];
    let length = encoding_rs::mem::convert_str_to_utf16(text, &mut units);
    units.truncate(length);
    units.into()
}

/// The parser's own message is not repeated: it may quote a cookie.
pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|_| Failure::new(Code::BadArgument, "Settings, options and arguments must each be a plain object."))
}

/// For a constructor, which can only throw. The message is the failure's JSON, so that its code is not lost.
pub fn thrown(failure: Failure) -> napi::Error {
    napi::Error::from_reason(to_json(&failure))
}
