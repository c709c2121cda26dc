//! The functions that take bytes or text and touch no network or file.

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::Env;
use napi::bindgen_prelude::{Object, Uint8Array, spawn_blocking};
use napi_derive::napi;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Reply, from_json};
use crate::document::{self, Format};
use crate::failure::{Code, Failure, Result};
use crate::wechat::article::{Recipe, RecipeSettings};
use crate::wechat::link::Link;
use crate::wechat::page::{self, MAX_PAGE_BYTES, Page};
use crate::wechat::{notice, paste};

type Answer = Result<(Value, Option<String>)>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageOptions {
    url: Option<String>,
    content_type: Option<String>,
    format: Format,
    #[serde(flatten)]
    recipe: RecipeSettings,
}

impl PageOptions {
    fn url(&self) -> Option<Url> {
        Link::parse(self.url.as_ref()?).ok().map(|link| link.url)
    }
}

/// Runs `work` on one other thread, with no stop on the runtime between: each hand-over costs a tenth of a conversion.
fn answer<'env, T: AsRef<[u8]> + Send + 'static>(
    env: &'env Env,
    input: T,
    work: impl FnOnce(&T) -> Answer + Send + 'static,
) -> napi::Result<Object<'env>> {
    let (deferred, promise) = env.create_deferred()?;
    spawn_blocking(move || {
        let result = if input.as_ref().len() > MAX_PAGE_BYTES {
            Err(Failure::new(
                Code::TooLarge,
                "The input is over 32 MB, eight times a real article. Check that it is the right one.",
            ))
        } else {
            catch_unwind(AssertUnwindSafe(|| work(&input))).unwrap_or_else(|_| Err(crate::internal("a panic")))
        };
        let reply = Reply::of(result);
        // The input goes back to be released on the thread that owns it.
        deferred.resolve(move |_| {
            drop(input);
            Ok(reply)
        });
    });
    Ok(promise)
}

/// Classifies a WeChat page and converts it. The article's body is the reply's `text`.
#[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
pub fn convert(env: &Env, page: Uint8Array, options: String) -> napi::Result<Object<'_>> {
    answer(env, page, move |bytes| {
        let options: PageOptions = from_json(&options)?;
        let recipe = Recipe::new(&options.recipe)?;
        match page::read(bytes, options.url().as_ref())? {
            Page::Post(post) => {
                let article = recipe.apply(*post, options.format)?;
                let mut value = json!(article);
                value["kind"] = "article".into();
                Ok((value, Some(article.body)))
            }
            Page::List(list) => Ok((
                json!({ "kind": "list", "title": list.title, "total": list.total, "links": list.items.iter().map(|item| &item.url).collect::<Vec<_>>() }),
                None,
            )),
            Page::Moved(target) => Err(Failure::new(
                Code::Migrated,
                format!("The page only forwards to another. Fetch that one: {}", target.url),
            )),
            Page::Shell => Err(notice::shell()),
        }
    })
}

/// The main content of any page, as the reply's `text`.
#[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
pub fn extract(env: &Env, page: Uint8Array, options: String) -> napi::Result<Object<'_>> {
    answer(env, page, move |bytes| {
        let options: PageOptions = from_json(&options)?;
        let content = crate::read::main_content(
            bytes,
            options.url().as_ref(),
            options.content_type.as_deref(),
            &Recipe::new(&options.recipe)?,
        )?;
        let value = json!({ "title": content.title, "siteName": content.site_name, "author": content.author, "lang": content.lang, "charset": content.charset, "needsBrowser": content.needs_browser });
        Ok((value, Some(options.format.write(&content.blocks))))
    })
}

/// The sentences of `text` that answer `query`.
#[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
pub fn focus(env: &Env, text: String, query: String, max_chars: Option<u32>) -> napi::Result<Object<'_>> {
    answer(env, text, move |text| {
        Ok((json!(document::focus::focus(text, &query, max_chars.map(|chars| chars as usize))), None))
    })
}

/// The links in a text file of any encoding.
#[napi(catch_unwind, ts_return_type = "Promise<Reply>")]
pub fn find_links(env: &Env, file: Uint8Array) -> napi::Result<Object<'_>> {
    answer(env, file, |bytes| Ok((json!(paste::find_links(&crate::text::decode(bytes, None).0)), None)))
}

/// Why one of the patterns cannot be used, if so.
#[napi(catch_unwind)]
pub fn pattern_problem(patterns: Vec<String>) -> Option<String> {
    document::promo::Patterns::compile(&patterns).err().map(|failure| failure.message)
}
