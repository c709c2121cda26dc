//! The product's view of web pages, for `pages.py`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};
use wechat_scrape::document::html;
use wechat_scrape::model::Features;
use wechat_scrape::web::content::clues::Clues;
use wechat_scrape::web::content::features::{Scene, names_of, words_of};
use wechat_scrape::web::content::passages::Layout;
use wechat_scrape::web::content::verdicts;

pub struct Page(Layout<'static>, Clues);

/// The reply has the features of the passages that are rated, or with `ratings` the verdicts.
#[derive(Deserialize)]
pub struct Question {
    page: usize,
    words: Vec<f32>,
    names: Vec<f32>,
    ratings: Option<Vec<f32>>,
}

pub fn bag(hashes: impl FnOnce(&mut dyn FnMut(usize))) -> Vec<usize> {
    let mut bag = Vec::new();
    hashes(&mut |hash| bag.push(hash));
    bag
}

pub fn read(markup: &str, pages: &mut Vec<Page>) -> Value {
    let dom =
        Box::leak(Box::new(html::parse_without_scripts(markup).unwrap_or_else(|_| scraper::Html::parse_document(""))));
    let layout = Layout::of(dom.root_element(), None);
    let reply = json!({
        "texts": layout.passages.iter().map(|passage| &passage.text).collect::<Vec<_>>(),
        "words": layout.passages.iter().map(|passage| bag(|visit| words_of(passage, visit))).collect::<Vec<_>>(),
        "names": layout.holders.iter().map(|holder| bag(|visit| names_of(holder.element, visit))).collect::<Vec<_>>(),
        "spans": layout.holders.iter().map(|holder| [holder.passages.start, holder.passages.end]).collect::<Vec<_>>(),
    });
    pages.push(Page(layout, Clues::of(dom)));
    reply
}

pub fn answer(Question { page, words, names, ratings }: Question, pages: &[Page]) -> Value {
    let Page(layout, clues) = &pages[page];
    let (scene, mut features) = (Scene::new(layout, clues, words, names), Features::default());
    if let Some(ratings) = ratings {
        return json!(verdicts::judge(&scene, &ratings));
    }
    scene.rated().for_each(|at| scene.describe(at, &mut features));
    json!(STANDARD.encode(features.0.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>()))
}
