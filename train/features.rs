//! Serves `train.py` with the product's own features and verdicts. Each line of input is a JSON request, and gets one in reply.

mod pages;

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, BufRead, Write};

use serde::Deserialize;
use serde_json::{Value, json};
use wechat_scrape::document::{Block, html, typed_lists};
use wechat_scrape::wechat::markup::WeChat;
use wechat_scrape::wechat::material::Body;
use wechat_scrape::wechat::outline::features::Survey;
use wechat_scrape::wechat::post::Post;
use wechat_scrape::wechat::promo::features::Scene;
use wechat_scrape::wechat::promo::habits::{Edges, Habits};
use wechat_scrape::wechat::promo::{Filter, Patterns, lines, verdicts};
use wechat_scrape::wechat::{Facts, outline};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
enum Request {
    /// Articles are numbered from 0 as they come.
    Read {
        account: String,
        title: String,
        html: String,
    },
    Grams {
        text: String,
    },
    /// With `ratings`, one for each row of features, the reply has the verdicts too.
    Promo {
        article: usize,
        in_folder: bool,
        scores: HashMap<String, f32>,
        ratings: Option<Vec<f32>>,
    },
    Words {
        text: String,
    },
    /// Web pages are numbered from 0 as they come.
    Page {
        html: String,
    },
    Passages(pages::Question),
    Outline {
        article: usize,
        scores: HashMap<String, f32>,
        ratings: Option<Vec<f32>>,
    },
}

struct Article {
    /// Before its outline is recovered.
    blocks: Vec<Block>,
    post: Post,
    edges: Edges,
}

fn one_by_one(ratings: Vec<f32>) -> impl Fn(&[f32]) -> f32 {
    let ratings = RefCell::new(ratings.into_iter());
    move |_| ratings.borrow_mut().next().expect("a rating for each row")
}

fn answer(request: Request, articles: &mut Vec<Article>, pages: &mut Vec<pages::Page>) -> Value {
    let mut rows = Vec::new();
    match request {
        Request::Read { account, title, html } => {
            let dom = html::parse(&html).expect("a body");
            let blocks = html::read_as_tagged(dom.root_element(), None, &WeChat::default());
            let facts = Facts { title, account: Some(account), ..Facts::default() };
            let post = Post::from(
                facts,
                Body { blocks: typed_lists::join(outline::recover(blocks.clone())), ..Body::default() },
            );
            articles.push(Article { edges: Edges::of(&post), blocks, post });
            Value::Null
        }
        Request::Grams { text } => json!(pages::bag(|visit| wechat_scrape::model::grams(&text, visit))),
        Request::Words { text } => json!(pages::bag(|visit| wechat_scrape::model::words(&text, visit))),
        Request::Page { html } => pages::read(&html, pages),
        Request::Passages(question) => pages::answer(question, pages),
        Request::Promo { article, in_folder, scores, ratings } => {
            let Post { facts, blocks, .. } = &articles[article].post;
            let mut habits = Habits::default();
            let same_account = articles.iter().filter(|other| in_folder && other.post.facts.account == facts.account);
            same_account.for_each(|other| habits.add(other.edges.clone()));
            let lines = lines::of(blocks, facts);
            let scene = Scene::new(&lines, facts, &habits, |text| scores.get(text).copied().unwrap_or(0.0));
            let filter = Filter { max_chars: 200, patterns: Patterns::default() };
            let verdicts = ratings.map(|ratings| verdicts::judge(&scene, &filter, one_by_one(ratings)));
            if verdicts.is_none() {
                scene.rate(|at, features| rows.push(json!([at, features])));
            }
            let texts: Vec<_> = lines.iter().map(|line| json!([line.text(), line.role == lines::Role::Link])).collect();
            json!({ "lines": texts, "rows": rows, "verdicts": verdicts })
        }
        Request::Outline { article, scores, ratings } => {
            let survey = Survey::new(&articles[article].blocks, |text| scores.get(text).copied().unwrap_or(0.0));
            survey.rate(|at, features| rows.push(json!([at, features])));
            let texts: Vec<_> = survey.candidates.iter().map(|line| json!([line.text, false])).collect();
            json!({ "lines": texts, "rows": rows, "verdicts": ratings.map(|ratings| outline::judge(&survey, one_by_one(ratings))) })
        }
    }
}

fn main() -> io::Result<()> {
    let (mut articles, mut pages, mut out) = (Vec::new(), Vec::new(), io::stdout().lock());
    for line in io::stdin().lock().lines() {
        let reply = answer(serde_json::from_str(&line?)?, &mut articles, &mut pages).to_string();
        writeln!(out, "{reply}")?;
    }
    Ok(())
}
