//! The pages that WeChat sends, with status 200, in place of an article.

use scraper::Html;

use crate::document::html::line_of;
use crate::failure::{Code, Failure};
use crate::selector;
use crate::text::abridge;

/// Notices are under 40 KB. Healthy pages of any greater size hold alarming phrases in their scripts.
const SMALL_PAGE_BYTES: usize = 100_000;

struct Notice {
    code: Code,
    /// Phrases of the heading, in lower case and with 账号 for 帐号.
    headings: &'static [&'static str],
    /// Marks in the source, for the pages that have no heading until their script has run.
    marks: &'static [&'static str],
    message: &'static str,
}

const REFUSED: &str = "WeChat refused the request and asks for verification. Wait some minutes before trying again; what is saved is not fetched again. \
    If it keeps happening, raise minIntervalMs, set a cookie, or save the page from your browser and convert the file.";
const CLIENT_ONLY: &str = "This page opens only inside WeChat, and an account's history cannot be listed from outside it. Use a link to one of its albums (合集), or search with query.";

const NOTICES: &[Notice] = &[
    Notice {
        code: Code::ClientOnly,
        headings: &[
            "请在微信客户端打开",
            "请在微信中打开",
            "open in wechat",
            "open the link in wechat",
            "open this link in wechat",
        ],
        marks: &[],
        message: CLIENT_ONLY,
    },
    Notice {
        code: Code::Blocked,
        headings: &[
            "环境异常",
            "完成验证后",
            "过于频繁",
            "操作频繁",
            "environment abnormal",
            "abnormal environment",
            "too frequent",
        ],
        marks: &["secitptpage/verify", "id=\"js_verify\"", "你的访问过于频繁", ">访问过于频繁"],
        message: REFUSED,
    },
    Notice {
        code: Code::Deleted,
        headings: &["已被发布者删除", "内容已被删除", "been deleted"],
        marks: &[],
        message: "The publisher has deleted this article. Search for its title: another account may have reposted it.",
    },
    Notice {
        code: Code::AccountClosed,
        headings: &["账号已被屏蔽", "自主注销", "账号已注销", "账号已被封", "账号已冻结", "account has been"],
        marks: &[],
        message: "The account has been closed or banned, and its articles went with it. Search for the title: another account may have reposted it.",
    },
    Notice {
        code: Code::Violation,
        headings: &["违规无法查看", "涉嫌侵权", "发送失败无法查看", "第三方辟谣", "被多人投诉", "violat"],
        marks: &["page_rumor"],
        message: "WeChat has removed this article after a complaint or review, and it will not come back. Ask the author for a copy.",
    },
    Notice {
        code: Code::Migrating,
        headings: &["迁移流程中"],
        marks: &[],
        message: "The account is being moved, and its articles are offline meanwhile. Try again another day.",
    },
    Notice {
        code: Code::Migrated,
        headings: &["已迁移"],
        marks: &[],
        message: "The account has moved, and the page gives no usable new address. Search for the article's title.",
    },
    Notice {
        code: Code::Unavailable,
        headings: &["暂时无法查看", "temporarily unavailable"],
        marks: &[],
        message: "WeChat says that this article cannot be viewed for now. Try again another day.",
    },
    Notice {
        code: Code::Private,
        headings: &["作者隐私设置"],
        marks: &["/assets/private.", "/assets/private-legacy"],
        message: "The author has made this article private. Only the author can open it again; ask for a copy.",
    },
    Notice {
        code: Code::Expired,
        headings: &["链接已过期", "link expired", "link has expired"],
        marks: &[],
        message: "This temporary link has expired. Search again for a fresh one, or copy the permanent link from WeChat.",
    },
    Notice {
        code: Code::BadLink,
        headings: &["参数错误", "parameter error", "invalid parameter"],
        marks: &[],
        message: "WeChat does not know this link (参数错误); it is probably cut short or mistyped. Copy it again from WeChat.",
    },
    Notice {
        code: Code::SystemError,
        headings: &["系统出错", "未知错误", "系统繁忙", "system error", "unknown error"],
        marks: &[],
        message: "WeChat reported an error of its own. Try again later.",
    },
];

pub fn refused() -> Failure {
    Failure::new(Code::Blocked, REFUSED)
}

pub fn client_only() -> Failure {
    Failure::new(Code::ClientOnly, CLIENT_ONLY)
}

pub fn missing_chksm() -> Failure {
    Failure::new(
        Code::MissingChksm,
        "WeChat asks for verification on a long link that has no chksm. Open the article in WeChat, choose Copy Link (复制链接), and use that short link.",
    )
}

fn named_by(text: &str) -> Option<&'static Notice> {
    let text = text.to_lowercase().replace('帐', "账");
    NOTICES.iter().find(|notice| notice.headings.iter().any(|phrase| text.contains(phrase)))
}

/// The notice that the page's heading names, with the reason that it gives for a removal.
pub fn by_heading(dom: &Html) -> Option<Failure> {
    let notice = dom
        .select(selector!(".weui-msg__title, .mesg-block, .global_error_msg, .page_msg .title, .text_area .title"))
        .take(8)
        .find_map(|heading| named_by(&line_of(heading)))?;
    let reason = dom
        .select(selector!(".weui-msg__desc"))
        .next()
        .map(line_of)
        .filter(|reason| notice.code == Code::Violation && !reason.is_empty());
    let reason = reason.map(|reason| format!(" The page says: \"{}\"", abridge(&reason, 120))).unwrap_or_default();
    Some(Failure::new(notice.code, format!("{}{reason}", notice.message)))
}

/// The notice that a small page without a heading is, by its marks or by the little text that it shows.
pub fn by_marks(source: &str, shown: &str) -> Option<Failure> {
    let by_mark = || NOTICES.iter().find(|notice| notice.marks.iter().any(|mark| source.contains(mark)));
    let notice = (source.len() < SMALL_PAGE_BYTES)
        .then(|| named_by(shown).filter(|_| shown.chars().count() < 200).or_else(by_mark))??;
    Some(Failure::new(notice.code, notice.message))
}

pub fn is_small(source: &str) -> bool {
    source.len() < SMALL_PAGE_BYTES
}

/// For the callers that have no browser to turn to.
pub fn shell() -> Failure {
    Failure::new(
        Code::NeedsBrowser,
        "The page has an article's title but no body, which a browser must fill in. Give its link to wechat_scrape with renderer on auto, or save the page once it has fully loaded.",
    )
}
