//! The functions that take bytes or text and touch no network or file.
//!
//! Bytes are copied before the call returns: JavaScript may then change, transfer or free its buffer at any time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use napi::Env;
use napi::bindgen_prelude::{Object, spawn_blocking};
use napi_derive::napi;

use super::reply::{Reply, from_json};
use crate::convert::{self, Converted, FocusOptions};
use crate::failure::Result;
use crate::options::{self, Declarable};
use crate::wechat::{page, paste};

const COPY_STEP_BYTES: usize = 128 << 10;

/// Runs `work` on one other thread, with no stop on the runtime between: each hand-over costs a tenth of a conversion.
fn answer(env: &Env, work: impl FnOnce() -> Reply + Send + 'static) -> napi::Result<Object<'_>> {
    let (deferred, promise) = env.create_deferred()?;
    spawn_blocking(move || {
        let reply = catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|_| Reply::of(Err::<(), _>(crate::internal("a panic"))));
        deferred.resolve(move |_| Ok(reply));
    });
    Ok(promise)
}

fn within_limit(bytes: &[u8]) -> Result<&[u8]> {
    page::check_size(bytes.len()).map(|()| bytes)
}

fn read<T: Declarable + Default>(json: &str) -> Result<T> {
    options::read(&from_json(json)?)
}

/// Classifies a WeChat page and converts it. The article's body is the reply's `text`.
#[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
pub fn convert<'env>(env: &'env Env, page: &[u8], options: String) -> napi::Result<Object<'env>> {
    // Waking a thread and copying a page each take a good part of a conversion. So the thread is woken first, starts on
    // the one script that it usually needs, and has the rest copied for it meanwhile.
    let (page, parts) = (within_limit(page), Arc::<Parts>::default());
    let (size_check, copy) = (page.clone().map(drop), Arc::clone(&parts));
    let promise = answer(env, move || {
        let classify = |url: Option<&url::Url>| {
            size_check.and_then(|()| {
                let page = page::read_in_parts(soon(&parts.script).as_deref(), &|| soon(&parts.whole).as_slice(), url);
                parts.is_read.store(true, Ordering::Relaxed);
                page
            })
        };
        let converted = read(&options).and_then(|options| convert::convert(classify, &options));
        Reply::with_text(converted, |value| {
            if let Converted::Article(article) = value { Some(&mut article.body) } else { None }
        })
    });
    let page = page.unwrap_or_default();
    copy.script.get_or_init(|| page::data_script(page).map(<[u8]>::to_vec));
    let mut whole = Vec::with_capacity(page.len());
    let needed = page.chunks(COPY_STEP_BYTES).take_while(|_| !copy.is_read.load(Ordering::Relaxed));
    needed.for_each(|chunk| whole.extend_from_slice(chunk));
    copy.whole.get_or_init(|| whole);
    promise
}

#[derive(Default)]
struct Parts {
    script: OnceLock<Option<Vec<u8>>>,
    whole: OnceLock<Vec<u8>>,
    /// The script was enough, so the rest need not be copied.
    is_read: AtomicBool,
}

/// Waits for what the main thread is already at work on. Going to sleep for it would take longer than it does.
fn soon<T>(part: &OnceLock<T>) -> &T {
    (0..500).take_while(|_| part.get().is_none()).for_each(|_| std::thread::yield_now());
    part.wait()
}

/// The main content of any page, as the reply's `text`.
#[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
pub fn extract<'env>(env: &'env Env, page: &[u8], options: String) -> napi::Result<Object<'env>> {
    let page = within_limit(page).map(<[u8]>::to_vec);
    answer(env, move || {
        Reply::with_text(page.and_then(|page| convert::extract(&page, &read(&options)?)), |value| Some(&mut value.text))
    })
}

/// The sentences of `text` that answer `query`.
#[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
pub fn focus(env: &Env, text: String, query: String, options: String) -> napi::Result<Object<'_>> {
    answer(env, move || {
        let options = page::check_size(text.len()).and_then(|()| read(&options));
        Reply::of(options.map(|FocusOptions { max_chars }| crate::document::focus::focus(&text, &query, max_chars)))
    })
}

/// The links in a text file of any encoding.
#[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
pub fn find_links<'env>(env: &'env Env, file: &[u8]) -> napi::Result<Object<'env>> {
    let file = within_limit(file).map(<[u8]>::to_vec);
    answer(env, move || Reply::of(file.map(|file| paste::find_links(&crate::text::decode(&file, None).0))))
}

/// The language of the system's own interface, such as `zh-CN`.
#[napi(catch_unwind)]
pub fn system_language() -> Option<String> {
    sys_locale::get_locale()
}
