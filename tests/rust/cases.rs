//! A case is `tests/cases/<name>.html`, an article's body, and `<name>.md` or `<name>.txt`, what it must become.

use std::fs;

use wechat_scrape::convert::{ConvertOptions, Converted, convert};
use wechat_scrape::document::Format;
use wechat_scrape::wechat::page;

use crate::support::pages::{older_post, post};

#[test]
fn each_case_becomes_what_its_twin_file_says() {
    let mut wrong = Vec::new();
    let files =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|path| path.extension().is_some_and(|extension| extension == "html")) {
        let twins = [(Format::Markdown, "md"), (Format::Text, "txt")]
            .map(|(format, extension)| (format, file.with_extension(extension)));
        assert!(twins.iter().any(|(_, twin)| twin.exists()), "{} has no twin", file.display());
        let body = fs::read_to_string(&file).unwrap();
        for (format, twin) in twins.into_iter().filter(|(_, twin)| twin.exists()) {
            let mut options = ConvertOptions {
                url: Some(format!("https://mp.weixin.qq.com/s/{:A>22}", 1)),
                format,
                ..ConvertOptions::default()
            };
            options.recipe.filter_ads = file.file_name().unwrap().to_string_lossy().starts_with("promo-");
            // Both ways to the body must end in the same text.
            for html in [post(1, &body), older_post(&body)] {
                let got = match convert(|url| page::read(html.as_bytes(), url), &options).unwrap() {
                    Converted::Article(article) => article.body + "\n",
                    other => format!("{other:?}"),
                };
                if got != fs::read_to_string(&twin).unwrap() {
                    wrong.push(format!("{} became:\n{got}", twin.display()));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
