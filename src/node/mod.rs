//! The boundary to Node, and the only code that imports napi. It holds no decisions.
//!
//! Settings, arguments and values cross as JSON, so that each has one definition in Rust and a value is
//! always exact JSON, as dsh demands. Pages cross as bytes and are never copied.

mod host_store;
mod pure;
mod services;

use napi::bindgen_prelude::{Utf16String, create_custom_tokio_runtime};
use napi_derive::{module_init, napi};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::{Code, Failure, Result};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Network work is light; parsing and disk work run on the blocking threads.
#[module_init]
fn configure_runtime() {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    if let Ok(runtime) = builder
        .enable_all()
        .worker_threads(2)
        .max_blocking_threads(12)
        .thread_stack_size(crate::STACK_BYTES)
        .thread_name("wechat-scrape")
        .build()
    {
        create_custom_tokio_runtime(runtime);
    }
}

/// The answer to a call. An expected failure is part of it, not a throw.
#[napi(object)]
pub struct Reply {
    /// The value, or else the failure's `code` and `message`, as JSON.
    pub json: String,
    pub failed: bool,
    /// A long text of the value, which is spared being escaped, and being recoded on the main thread.
    pub text: Option<Utf16String>,
}

impl Reply {
    fn of(result: Result<(impl Serialize, Option<String>)>) -> Self {
        match result {
            Ok((value, text)) => Self { json: to_json(&value), failed: false, text: text.map(|text| to_utf16(&text)) },
            Err(failure) => Self { json: to_json(&failure), failed: true, text: None },
        }
    }
}

fn to_utf16(text: &str) -> Utf16String {
    let mut units = vec![0; text.len()];
    let length = encoding_rs::mem::convert_str_to_utf16(text, &mut units);
    units.truncate(length);
    units.into()
}

/// Absent facts are left out.
fn to_json(value: &impl Serialize) -> String {
    fn drop_nulls(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|_, field| !field.is_null());
                fields.values_mut().for_each(drop_nulls);
            }
            Value::Array(items) => items.iter_mut().for_each(drop_nulls),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(value).unwrap_or_default();
    drop_nulls(&mut value);
    value.to_string()
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| {
        Failure::new(Code::BadArgument, format!("An argument is not valid ({error}). Correct it and call again."))
    })
}
