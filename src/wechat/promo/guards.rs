//! What stays, whatever the model makes of it.

use super::features::Scene;
use super::lines::{Line, Role, Setting};
use crate::model::Wording;

/// Credits, disclosures and references start so.
const CREDIT_STARTS: &str = "来源 作者 编辑 责编 责任编辑 本期编辑 微信编辑 校对 审核 监制 策划 撰文 撰稿 记者 摄影 排版 译者 翻译 供稿 校稿 推送: 推送| figure 封面 题图 插图 图源 参考 \
    原标题 原文链接 原文地址 版权 声明 免责 特别说明 注释 引用 脚注 鸣谢 致谢 references source via author copyright doi";
const CREDITS: &str = "来源: 来源于 来源| 来源自 转载自 转自 转载于 授权转载 授权发布 本文来自 内容来自 图片来自 节选 出自 摘自 选自 出处 首发 禁止转载 如需转载 转载请 本文系 文章为 投稿作品 版权归 侵权 侵删 \
    广告内容 本文为推广 本文为广告 本文含 本文包含 广告主 品牌商提供 品牌方提供 赞助 合作伙伴 不构成 仅供参考 不代表 利益相关 声明 侵犯 所有权 商业用途 学习交流 均来自 不能作为 文章链接 论文链接 参考资料 参考文献 编写 © rightsreserved sponsored";
/// A reader needs these to act on the article.
const FACTS: &str = "提取码 密码: 时间: 地点: 地址: 电话 热线 日期: 截止 报名 申报 办理 预约 申请 问卷 表单 简历 官网 菜单 订单 购买页 日程 客服: 存放位置 参赛 00000-00000 github gitee.com doi.org arxiv.org /articles/";
const NOTICE_TITLES: &str =
    "通知 公告 通告 招聘 招募 诚聘 招生 报名 申办 申报 办理 申请 征稿 征文 征集 须知 招标 邀请函 启事 训练营 订阅 提醒";
const INDEX_TITLES: &str = "目录 索引 导航 合集 汇总 合辑 盘点 文章精选 文章列表 推文 月报 周刊";
/// Beside this little text, links are what the article is.
const INDEX_CHARS: usize = 120;
const LABEL_CHARS: usize = 10;
/// The log-odds below which a wording is not that of a prompt.
const PLAIN_SCORE: f32 = 1.0;
const CALL_CHARS: usize = 40;

fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    plain.extend(text.chars().filter(|c| !c.is_whitespace()).map(Wording::plain));
    plain
}

/// `words` are separated by spaces.
pub fn mentions(text: &str, words: &str) -> bool {
    let text = plain(text);
    // A search costs more to set up than to run on a line, so the pairs of bytes that the line has rule most words out first.
    let bit = |pair: &[u8]| (usize::from(pair[0]) * 31 + usize::from(pair[1])) % 512;
    let mut pairs = [false; 512];
    text.as_bytes().windows(2).for_each(|pair| pairs[bit(pair)] = true);
    let mut words = words.as_bytes().split(|&byte| byte == b' ');
    words.any(|word| {
        word.windows(2).all(|pair| pairs[bit(pair)]) && memchr::memmem::find(text.as_bytes(), word).is_some()
    })
}

/// What kind of article it is, going by its title and its share of links.
#[derive(Clone, Copy)]
pub struct Genre {
    pub is_notice: bool,
    pub is_index: bool,
}

impl Genre {
    pub fn of(title: &str, lines: &[Line<'_>]) -> Self {
        let (own, linked) =
            lines.iter().fold((0, 0), |(own, linked), line| (own + line.own_chars(), linked + line.linked));
        let has_image = lines.iter().any(|line| line.role == Role::Image);
        let is_index = linked > 0
            && ((own < INDEX_CHARS && linked > own && !has_image)
                || (linked * 2 > own && mentions(title, INDEX_TITLES)));
        Self { is_notice: mentions(title, NOTICE_TITLES), is_index }
    }
}

/// The only prompt that is looked for in the middle of an article.
pub fn may_be_call_to_follow(line: &Line<'_>) -> bool {
    line.chars <= CALL_CHARS
        && matches!(line.setting, Setting::Plain | Setting::Centered | Setting::Heading)
        && line.text().contains('注')
}

pub fn is_numbered(text: &str) -> bool {
    let text = text.trim_start_matches(['(', '（']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < text.len() && rest.starts_with(['.', '、', ')', '）', '，', '．']))
        || text.starts_with(|c| ('①'..='⑳').contains(&c))
}

/// Whether the line at `at` must stay. It is asked only of lines that would otherwise go.
pub fn protect(scene: &Scene<'_>, at: usize) -> bool {
    let (line, text) = (&scene.lines[at], scene.lines[at].text());
    if line.role == Role::Link {
        return scene.genre.is_index
            || is_reference(text)
            || is_under_credit(scene, at)
            || scene.text_beside(at, -1).is_some_and(|above| leads_on(scene, above));
    }
    // What an account says under every article is no fact of this one.
    let is_own_to_article = scene.repeats[at] < 2;
    let has_fact =
        || mentions(text, FACTS) || (scene.genre.is_notice && (text.contains('@') || plain(text).contains("0000000")));
    let is_part_of_credit = || scene.scores[at] < Some(1.0) && is_under_credit(scene, at);
    is_credit(text)
        || is_part_of_credit()
        || (is_own_to_article
            && (has_fact()
                || is_statement(line, text)
                || tells_how_to_get_it(scene, at)
                || (scene.genre.is_notice && line.chars > CALL_CHARS)
                || is_step(scene, at)))
        || is_quoted_speech(line, text)
        || (scene.repeats[at] == 0
            && (is_quotation(scene, at)
                || speaks_of_article(scene, at)
                || leads_on(scene, at)
                || (text.starts_with('《') && line.linked == 0)))
}

/// Many articles give their full text, their code or a download only by a keyword, behind 阅读原文, or by an address at their end.
fn tells_how_to_get_it(scene: &Scene<'_>, at: usize) -> bool {
    let (line, text) = (&scene.lines[at], scene.lines[at].text());
    let is_address = crate::text::prefix(text, LABEL_CHARS).contains("http") && !line.leads_to_wechat();
    let names_it = || mentions(text, "全文 完整 英文原文 直达文献 解答 答案 代码 源码 获取链接 获取资源");
    let is_keyword_of_it = || scene.overlap(at).in_title > 0 || mentions(text, "本文 文中 本期 下载 000");
    is_address
        || (mentions(text, "回复 发送 输入关键") && (names_it() || is_keyword_of_it()))
        || (mentions(text, "阅读原文 获取") && names_it())
}

/// It opens or sums up this very article, or takes up its title, and asks for nothing.
fn speaks_of_article(scene: &Scene<'_>, at: usize) -> bool {
    scene.cues[at][..2] == [0; 2]
        && scene.scores[at] < Some(PLAIN_SCORE)
        && ((scene.overlap(at).in_title >= 2 && scene.lines[at].own_chars() > 2 * LABEL_CHARS)
            || mentions(scene.lines[at].text(), "本文 本期 今天 以上 上面 前面 本次 大家好"))
}

/// A sentence of this article's own that ends in a colon, so that what follows is part of it.
fn leads_on(scene: &Scene<'_>, at: usize) -> bool {
    let line = &scene.lines[at];
    line.role == Role::Words
        && line.chars > 2 * LABEL_CHARS
        && line.text().ends_with([':', '：'])
        && (scene.repeats[at], scene.cues[at]) == (0, [0; 3])
        && scene.scores[at] < Some(0.0)
}

/// A short sentence that uses a prompt's words, but asks nothing of the reader.
fn is_statement(line: &Line<'_>, text: &str) -> bool {
    let addresses_reader = || {
        mentions(
            text,
            "请 欢迎 你 您 大家 我 记得 即可 感谢 谢谢 支持 点击 下方 上方 二维码 公众号 微信 在看 回复 更多",
        )
    };
    line.linked == 0 && line.chars <= CALL_CHARS && text.ends_with('。') && !addresses_reader()
}

fn is_reference(text: &str) -> bool {
    text.strip_prefix('[').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

pub fn starts_as_credit(text: &str) -> bool {
    let start = plain(crate::text::prefix(text.trim_start_matches(|c: char| !c.is_alphanumeric()), 16));
    CREDIT_STARTS.as_bytes().split(|&byte| byte == b' ').any(|word| start.as_bytes().starts_with(word))
}

pub fn is_credit(text: &str) -> bool {
    let plain = plain(text);
    if plain.contains("往期") {
        return false;
    }
    let bare = plain.trim_matches(|c: char| !c.is_alphanumeric());
    let is_advert_label = bare.ends_with("广告") && bare.chars().count() <= 6;
    is_reference(text) || is_advert_label || starts_as_credit(text) || mentions(text, CREDITS)
}

/// Under a heading such as 参考资料 or 免责声明, with no other heading or prompt between.
fn is_under_credit(scene: &Scene<'_>, at: usize) -> bool {
    let is_label =
        |line: &Line<'_>| line.role == Role::Words && (line.chars <= LABEL_CHARS || line.text().ends_with([':', '：']));
    let is_link = scene.lines[at].role == Role::Link;
    let ends_search = |&other: &usize| {
        let line = &scene.lines[other];
        is_label(line) || (line.role == Role::Words && (is_link || scene.scores[other] > Some(1.0)))
    };
    let above = (0..at).rev().take(if is_link { 40 } else { 8 }).find(ends_search).map(|other| &scene.lines[other]);
    let is_section =
        |line: &Line<'_>| line.chars <= 3 * LABEL_CHARS && mentions(line.text(), "参考 引用 声明 论文链接 references");
    !is_label(&scene.lines[at]) && above.is_some_and(|line| is_label(line) && is_section(line))
}

/// One of some numbered or bulleted instructions, in a notice or beside a step that is worded as no promotion.
fn is_step(scene: &Scene<'_>, at: usize) -> bool {
    let is_item = |at: usize| {
        let (line, text) = (&scene.lines[at], scene.lines[at].text());
        line.role == Role::Words && (line.setting == Setting::Item || is_numbered(text) || text.starts_with(['●', '•']))
    };
    // Such as 安卓：… and iOS：…
    let is_case = |at: usize| {
        let text = scene.lines[at].text();
        scene.lines[at].chars > 2 * LABEL_CHARS
            && text.ends_with('。')
            && crate::text::prefix(text, 6).contains([':', '：'])
    };
    if is_case(at) && [-1, 1].into_iter().filter_map(|steps| scene.text_beside(at, steps)).any(is_case) {
        return true;
    }
    let siblings =
        || [-1, 1].into_iter().filter_map(|steps| scene.text_beside(at, steps)).filter(|&other| is_item(other));
    is_item(at)
        && (scene.genre.is_notice
            || siblings().next().is_none()
            || siblings().any(|other| scene.scores[other] < Some(-2.0)))
}

/// Editors also frame a prompt as a quotation, but then at the very start or end.
fn is_quotation(scene: &Scene<'_>, at: usize) -> bool {
    let is_prose = |other: usize| {
        let line = &scene.lines[other];
        line.role == Role::Protected || (line.own_chars() > LABEL_CHARS && scene.scores[other] < Some(-1.0))
    };
    scene.lines[at].setting == Setting::Quote
        && (0..at).rev().any(is_prose)
        && (at + 1..scene.lines.len()).any(is_prose)
}

fn is_quoted_speech(line: &Line<'_>, text: &str) -> bool {
    line.role == Role::Words
        && text.starts_with(['“', '"'])
        && text.ends_with(['”', '"'])
        && text.matches(['“', '"']).count() <= 2
}
