//! The functions that take bytes or text and touch no network or file.
//!
//! Bytes are copied before the call returns: JavaScript may then change, transfer or free its buffer at any time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use napi::Env;
use napi::bindgen_prelude::{Object, spawn_blocking};
use napi_derive::napi;

use super::reply::{Reply, from_json};
use crate::convert::{self, Converted, FocusOptions};
use crate::failure::Result;
use crate::options::{self, Declarable};
use crate::wechat::{page, paste};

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
    // Copying a page takes half as long as converting it. The work starts on the one script that it usually needs,
    // and the rest is copied meanwhile.
    let page = within_limit(page);
    let script = page.clone().map(|page| page::data_script(page).map(<[u8]>::to_vec));
    let whole: Arc<OnceLock<Vec<u8>>> = Arc::default();
    let copy = Arc::clone(&whole);
    let promise = answer(env, move || {
        let classify = |url: Option<&url::Url>| page::read_in_parts(script?.as_deref(), &|| whole.wait(), url);
        let converted = read(&options).and_then(|options| convert::convert(classify, &options));
        Reply::with_text(converted, |value| {
            if let Converted::Article(article) = value { Some(&mut article.body) } else { None }
        })
    });
    copy.get_or_init(|| page.unwrap_or_default().to_vec());
    promise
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
