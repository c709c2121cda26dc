//! Seeded properties of the parsers and writers that we wrote ourselves.

use crate::support::properties::{seeded, text_of};
use proptest::prelude::*;
use serde_json::{Value as Json, json};
use wechat_scrape::archive::name::{MAX_NAME_BYTES, Place};
use wechat_scrape::archive::record::{ListedImage, Record};
use wechat_scrape::document::{focus::focus, html};
use wechat_scrape::text::one_line;
use wechat_scrape::wechat::link::Link;
use wechat_scrape::wechat::paste::find_links;
use wechat_scrape::wechat::script::Value;

const MARKUP: &[&str] = &[
    "<p>",
    "</p>",
    "<B>",
    "</b>",
    "<section class=a>",
    "</section>",
    "<table>",
    "<tr>",
    "<td colspan='2'>",
    "</table>",
    "<li>",
    "<br/>",
    "<svg>",
    "<g/>",
    "</svg>",
    "<pre>",
    "\n",
    "\r\n",
    "<a href=\"?a&amp;b&copy=1\"",
    "<img alt=>",
    " x",
    " x = 'y>'",
    "=",
    ">",
    "<",
    "</",
    "/",
    "\"",
    "茶",
    "&amp;",
    "&lt",
    "&#x4e2d;",
    "&",
    " ",
    "<script>",
    "</script >",
    "<title>",
    "</title>",
    "<textarea>",
    "<?x>",
    "<!--",
    "-->",
    "--!>",
    "-",
    "<!",
    "<![CDATA[",
    "]]>",
];
const TEXT: &[&str] = &[
    "茶",
    "a",
    "CON",
    "nul.",
    "😀",
    " ",
    ".",
    "/",
    "\\",
    ":",
    "\"",
    "'",
    "#",
    "-",
    "---",
    "\n",
    "\r\n",
    "\u{0}",
    "\u{7f}",
    "\u{85}",
    "\u{200b}",
    "\u{2028}",
    "\u{ffff}",
    "。",
    "true",
    "12",
    "\\x26",
    "</script>",
];

fn script_value() -> impl Strategy<Value = Json> {
    text_of(TEXT, 1..6).prop_map(Json::from).prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::btree_map("[a-z_]{1,5}", inner, 0..4).prop_map(|fields| json!(fields))
        ]
    })
}

/// As WeChat's templates write a value.
fn as_script(value: &Json) -> String {
    match value {
        Json::Array(items) => format!("[ {}]", items.iter().map(|item| as_script(item) + ", ").collect::<String>()),
        Json::Object(fields) => format!(
            "{{ // a comment\n{}}}",
            fields.iter().map(|(key, item)| format!("{key}: {},\n", as_script(item))).collect::<String>()
        ),
        _ => {
            let escape =
                |c: char| if "\n\r\"&'<>\\".contains(c) { format!("\\x{:02x}", u32::from(c)) } else { c.to_string() };
            format!("'' || JsDecode('{}')", value.as_str().unwrap().chars().map(escape).collect::<String>())
        }
    }
}

fn as_json(value: &Value<'_>) -> Json {
    match value {
        Value::Array(items) => items.iter().map(as_json).collect(),
        Value::Object(fields) => fields.iter().map(|(key, item)| (*key, as_json(item))).collect(),
        _ => json!(value.string()),
    }
}

/// The tree as HTML, without comments, whose text our scanner leaves out.
fn serialised(mut dom: scraper::Html) -> String {
    let comments: Vec<_> = dom.tree.nodes().filter(|node| node.value().is_comment()).map(|node| node.id()).collect();
    comments.into_iter().for_each(|id| dom.tree.get_mut(id).unwrap().detach());
    dom.root_element().html().replace('\n', "")
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn our_scanner_builds_the_tree_that_html5ever_builds(markup in text_of(MARKUP, 0..24)) {
        let page = format!("<!DOCTYPE html>{markup}");
        prop_assert_eq!(serialised(html::parse(&page).unwrap()), serialised(scraper::Html::parse_document(&page)));
    }

    #[test]
    fn script_data_is_read_back_as_it_was_written(value in script_value()) {
        for source in [as_script(&value) + ";", value.to_string()] {
            prop_assert_eq!(&as_json(&Value::parse(&source).unwrap()), &value);
        }
    }

    #[test]
    fn script_data_that_is_cut_off_is_not_taken_for_whole(value in script_value(), share in 0.0..1.0) {
        let source = as_script(&json!({ "data": value }));
        let cut = source.floor_char_boundary((source.len() as f64 * share) as usize);
        prop_assert_eq!(Value::parse(&source[..cut]), None);
    }

    #[test]
    fn a_pasted_link_is_the_clean_link(
        before in prop::sample::select(&["", "看：", "<", "\"", "[题](", "1.\t"][..]),
        scheme in prop::sample::select(&["", "http://", "https://"][..]),
        and in prop::sample::select(&["&", "&amp;", "\\&", "\\x26amp;", "&amp;amp;"][..]),
        parameters in Just(vec!["__biz=MzA=", "mid=5", "idx=2", "sn=ab", "chksm=cd", "key=SECRET", "scene=1"]).prop_shuffle(),
        after in prop::sample::select(&["", "#rd", "。好", ">", "\",3", ")", ".", "\r\n"][..]),
    ) {
        let links = find_links(&format!("{before}{scheme}mp.weixin.qq.com/s?{}{after}", parameters.join(and)));
        prop_assert_eq!(links.len(), 1);
        prop_assert_eq!(Link::parse(&links[0]).unwrap().url.to_string(), "https://mp.weixin.qq.com/s?__biz=MzA=&mid=5&idx=2&sn=ab&chksm=cd");
    }

    #[test]
    fn a_file_name_is_legal_everywhere(title in text_of(TEXT, 0..120), max_chars in 1_usize..100, number in 1_usize..2000) {
        let name = Place { folder: String::new(), title, fallback: "1-2-3".into(), max_chars }.path(number);
        let first = name.split('.').next().unwrap().trim_end().to_uppercase();
        prop_assert!(name.len() <= MAX_NAME_BYTES && !name.starts_with(['.', ' ']) && first != "CON" && first != "NUL");
        prop_assert!(!name.contains(|c: char| c.is_control() || "<>:\"/\\|?*\u{200b}".contains(c)), "{name:?}");
    }

    #[test]
    fn a_record_is_read_back_whole_and_an_edit_shows(title in text_of(TEXT, 0..8), body in text_of(&["茶", "\n", "---", "\n\n## 图片列表 Images\n\n", "1. <a>", " "], 0..8), images in 0_usize..3) {
        let image = |number| ListedImage { url: format!("https://a.cn/{number}"), file: (number > 0).then(|| "images/a b.png".to_owned()) };
        let mut record = Record { body: body.trim().to_owned(), images: (0..images).map(image).collect(), ..Record::default() };
        (record.fields.title, record.fields.id) = (title, Some("3000000001-1-1".to_owned()));
        let text = record.render();
        let parsed = Record::parse(text.replace('\n', "\r\n").as_bytes()).unwrap();
        prop_assert!(parsed.is_pristine);
        record.fields.title = one_line(&record.fields.title);
        prop_assert_eq!(parsed.record, record);
        prop_assert!(!Record::parse((text + "注").as_bytes()).unwrap().is_pristine);
    }

    #[test]
    fn a_digest_stays_within_its_budget(text in text_of(TEXT, 0..200), query in text_of(TEXT, 0..4), budget in 0_usize..120) {
        let digest = focus(&text, &query, Some(budget));
        prop_assert!(digest.content.chars().count() <= budget && digest.kept <= digest.total);
    }
}
