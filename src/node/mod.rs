//! The boundary to Node, and the only code that imports napi. It holds no decisions.
//!
//! Settings, arguments and values cross as JSON, so that each has one definition in Rust and a value is always exact JSON,
//! as dsh demands. `js/generated` has their types.

mod host_store;
mod pure;
mod reply;
mod services;

use napi::bindgen_prelude::create_custom_tokio_runtime;
use napi_derive::module_init;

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
