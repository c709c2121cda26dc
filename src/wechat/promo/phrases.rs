//! What a short line says, going by its words alone: Chinese in both scripts, and English.

use crate::text::is_letter_or_digit;
use std::sync::LazyLock;

use crate::regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// Wholly a call to follow this account; it is nothing else wherever it stands.
    FollowUs,
    /// Wholly a call to follow, like, share, join or buy.
    Prompt,
    /// Points at something, which may be the article's own matter: "scan to sign up".
    Pointer,
    /// Heads the account's earlier articles.
    PastArticles,
    /// Heads further reading, which may be the author's bibliography.
    SeeAlso,
    /// Heads the account's description of itself, or its offers.
    AboutUs,
    EndMark,
    /// A credit, a source or a reference: always kept.
    Credit,
    Ordinary,
}

/// The traditional characters of the words below, each followed by its simplified form.
const SIMPLIFIED: &str = "關关註注點点擊击藍蓝掃扫碼码維维長长識识別别號号眾众衆众讚赞贊赞轉转發发閱阅讀读歡欢請请記记設设為为標标頂顶後后臺台覆复復复鍵键詞词獲获領领買买購购訂订\
    薦荐熱热門门選选顧顾歷历們们這这裡里裏里個个給给覺觉錯错謝谢於于務务來来編编輯辑責责參参資资獻献權权聲声圖图連连進进動动內内話话區区擴扩訊讯專专欄栏廣广結结視视頻频說说騙骗戶户";

/// Lower case, simplified, and without the spaces that spread a Chinese title out.
fn normalise(text: &str) -> String {
    const FIRST: usize = 0x4e00;
    static TWINS: LazyLock<Vec<char>> = LazyLock::new(|| {
        let mut twins: Vec<char> = ('\u{4e00}'..='\u{9fff}').collect();
        let pairs = SIMPLIFIED.chars().step_by(2).zip(SIMPLIFIED.chars().skip(1).step_by(2));
        pairs.for_each(|(traditional, simplified)| twins[traditional as usize - FIRST] = simplified);
        twins
    });
    let twins = &**TWINS;
    let simplify = |c: char| twins.get((c as usize).wrapping_sub(FIRST)).copied().unwrap_or(c.to_ascii_lowercase());
    text.chars().filter(|c| !matches!(c, '《'..='】' | '“' | '”' | '"' | '{' | '}' | '[' | ']')).map(simplify).collect()
}

pub fn read(text: &str) -> Wording {
    let normal = normalise(text);
    let bare: String = normal.chars().filter(|&c| is_letter_or_digit(c)).collect();
    let is_reference = text.strip_prefix('[').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_reference || text.starts_with("http") || is_credit(&bare) {
        Wording::Credit
    } else if let Some(heading) = (bare.len() <= 48).then(|| heading(&bare)).flatten() {
        heading
    } else if text.starts_with(['“', '"']) && text.ends_with(['”', '"']) {
        Wording::Ordinary
    } else {
        match call_to_action(&normal) {
            // "2. Follow the library's account" is a step in some instructions.
            Wording::FollowUs | Wording::Prompt
                if text.trim_start_matches(['(', '（']).starts_with(char::is_numeric) =>
            {
                Wording::Pointer
            }
            wording => wording,
        }
    }
}

fn is_credit(bare: &str) -> bool {
    const STARTS: &[&str] = &[
        "来源",
        "作者",
        "编辑",
        "责编",
        "责任编辑",
        "本期编辑",
        "微信编辑",
        "校对",
        "审核",
        "监制",
        "策划",
        "撰文",
        "撰稿",
        "记者",
        "摄影",
        "排版",
        "译者",
        "翻译",
        "供稿",
        "封面",
        "题图",
        "插图",
        "图片来源",
        "图源",
        "参考",
        "资料来源",
        "数据来源",
        "素材来源",
        "文章来源",
        "本文来源",
        "原标题",
        "原文链接",
        "版权",
        "声明",
        "免责",
        "特别说明",
        "注释",
        "引用",
        "脚注",
        "references",
        "source",
        "via",
        "author",
        "copyright",
    ];
    STARTS
        .iter()
        .any(|start| start.as_bytes().first_chunk::<2>() == bare.as_bytes().first_chunk() && bare.starts_with(start))
}

fn heading(bare: &str) -> Option<Wording> {
    let is_any = |names: &[&str]| names.contains(&bare);
    Some(if is_any(&["end", "theend", "完", "全文完", "本文完", "本文结束", "正文结束", "fin"]) {
        Wording::EndMark
    } else if regex!("^(点击|更多|精彩|推荐|查看|阅读)*((往期|往年|历史|近期|前期|上期|过往)(精彩|热门|优质|原创|经典|精选|精华|干货|相关|推荐|好文|热文|文章|内容|回顾|阅读|话题|推文|推送|链接|指路|合集|必读)+|精彩回顾|热文(推荐|回顾)|(previous|past|recent)(posts|articles|issues))$").is_match(bare) {
        Wording::PastArticles
    } else if regex!("^((更多|相关|延伸|扩展|拓展|推荐|精彩|热门|精选|好文|热文|今日|本周|文章|阅读|内容|链接|点击|图片|标题|即可){2,5}|推荐几?篇?(文章|好文).*|.{0,18}(好文|的其他(文章|作品))|(你|您)?(可能|也许|或许)(还|也|会)*(喜欢|想看|想读|感兴趣|错过).{0,4}|猜你(喜欢|想看)|大家都在看|recommend(ed)?(reading|articles|posts)?|related(reading|articles|posts)|readmore|youm(ay|ight)alsolike)$").is_match(bare) {
        Wording::SeeAlso
    } else if regex!("^(关于我们?|联系我们|加入我们|(活动|课程|书籍|好书|好物|新书)推荐|(文末)?友情(宣传|转发|推荐)|文末(福利|广告)|广告(时间)?|推广|.{0,10}长期征稿|aboutus)$").is_match(bare) {
        Wording::AboutUs
    } else {
        return None;
    })
}

/// Every call has one of these in it. The test is far cheaper than the patterns, and than compiling them.
const CUES: &[&str] = &[
    "关注",
    "赞",
    "在看",
    "转发",
    "分享",
    "星标",
    "置顶",
    "扫",
    "长按",
    "点击",
    "戳",
    "点这",
    "回复",
    "微信",
    "订阅",
    "留言",
    "评论",
    "原文",
    "三连",
    "群",
    "投稿",
    "合作",
    "加入",
    "更多",
    "滑",
    "收藏",
    "限时",
    "感谢",
    "谢谢",
    "scan",
    "follow",
    "subscribe",
    "click",
    "tap ",
    "share",
    "like",
    "press",
    "star ",
];

/// A line is a call if the sentences that are calls make up most of it.
fn call_to_action(normal: &str) -> Wording {
    if !regex!(&CUES.join("|")).is_match(normal) || is_narrative(normal) {
        return Wording::Ordinary;
    }
    let letters = |text: &str| {
        text.chars().filter(|&c| is_letter_or_digit(c)).map(|c| if c.is_ascii() { 1 } else { 3 }).sum::<usize>() / 3
    };
    let (mut calling, mut strongest) = (0, Wording::Ordinary);
    for sentence in normal.split(['。', '！', '？', '!', '?']).flat_map(|sentence| sentence.split(". ")) {
        let clauses: Vec<&str> = sentence
            .split(['，', ',', '；', ';', '：', ':', '|', '丨', '~', '～'])
            .map(trim_signs)
            .filter(|clause| !clause.is_empty())
            .collect();
        let found: Vec<Wording> = clauses.iter().map(|clause| clause_wording(clause)).collect();
        let best = [Wording::FollowUs, Wording::Prompt, Wording::Pointer].into_iter().find(|kind| found.contains(kind));
        let other: usize = clauses
            .iter()
            .zip(&found)
            .filter(|(clause, kind)| **kind == Wording::Ordinary && !is_courtesy(clause))
            .map(|(clause, _)| letters(clause))
            .sum();
        // A call may bring a short reason with it, but a long sentence that ends in one is still a sentence.
        if (best.is_some() && other <= 28) || other == 0 {
            calling += letters(sentence);
            strongest = [Wording::FollowUs, Wording::Prompt, Wording::Pointer]
                .into_iter()
                .find(|kind| best == Some(*kind) || strongest == *kind)
                .unwrap_or(strongest);
        }
    }
    match strongest {
        _ if calling * 3 < letters(normal) * 2 => Wording::Ordinary,
        Wording::FollowUs if letters(normal) > 30 => Wording::Prompt,
        wording => wording,
    }
}

fn trim_signs(clause: &str) -> &str {
    clause.trim_start_matches(|c: char| !c.is_alphabetic()).trim_end_matches(|c: char| !is_letter_or_digit(c))
}

/// Sentences that tell of prompts, or warn against them.
fn is_narrative(normal: &str) -> bool {
    let normal = normal.replace("其他", "");
    [
        "他",
        "她",
        "用户",
        "骗",
        "警方",
        "切勿",
        "不要点",
        "不要扫",
        "不要轻",
        "诱导",
        "所谓",
        "这句话",
        "之类",
        "比如",
        "例如",
        "按钮",
        "功能",
        "步骤",
        "表示",
        "要求",
        "必须",
    ]
    .iter()
    .any(|word| normal.contains(word))
}

/// The words that surround a call without adding to it.
fn is_courtesy(clause: &str) -> bool {
    regex!("^((如果|若|如|要是)(你|您|大家|同学们|各位)?(也|还)?(觉得|喜欢|有什么|对.*感兴趣|本文|这篇|文章)|觉得|喜欢|感谢|谢谢|以上(就)?是|(让|帮助)更多|第一时间|不错过|不迷路|获取更多|获取最新|了解更多|看更多|更多精彩|你的(支持|点赞|鼓励|转发)|原创不易|码字不易|if you (like|enjoy|found)|thanks|thank you)").is_match(clause)
}

fn clause_wording(clause: &str) -> Wording {
    const POLITE: &[&str] = &[
        "欢迎",
        "敬请",
        "请",
        "记得",
        "别忘了",
        "别忘记",
        "不要忘了",
        "赶紧",
        "赶快",
        "快来",
        "快",
        "那就",
        "就",
        "也",
        "还",
        "可以",
        "可",
        "一定要",
        "麻烦",
        "帮忙",
        "顺手",
        "随手",
        "不妨",
        "大家",
        "各位",
        "你",
        "您",
        "多多",
        "多",
        "来",
        "持续",
        "立即",
        "或",
        "并",
        "感谢",
        "求",
        "please ",
        "don't forget to ",
        "and ",
        "remember to ",
    ];
    let mut rest = clause;
    while let Some(after) = POLITE.iter().find_map(|word| rest.strip_prefix(word)) {
        rest = after.trim_start();
    }
    let is_polite = rest.len() < clause.len();
    let follow = regex!(
        "^((点击|点|戳|轻点)一?下?(上方|下方|上面|下面|顶部|标题下|左上角|蓝字|蓝色|名片|卡片).{0,30}(关注|订阅|星标)|(长按|扫码|扫描|扫一扫|微信扫|识别).{0,16}关注|关注我们?$|\
        (scan|long.?press|tap|click) .{0,40}(follow|subscribe to) (us|our|me)|follow us$)"
    );
    let prompt = regex!(
        "^(关注(我们|我|这里|本号|一下|并|下方|上方)|关注([^了过的].{0,24})?(公众号|订阅号|服务号|视频号)$|关注.{0,16}(公众号|订阅号).{0,6}(星标|回复|获取)|(把|将)?.{0,12}(设为|设置|加个?|点亮)星标|.{0,4}限时(优惠|特价|折扣|福利)|星标|置顶(公众号|我们)|\
        (点|给|帮我点|给我点|给.{1,4}点)(个|一个|一下|下|亮|击)? ?(右下角的?)?(赞|在看|关注|好看|小心心|推荐)([^a-z]{0,3}(和|与|或|\\+|、|/|吧|呗|哦|哟|呀|啦|再走|支持|鼓励|在看|分享|转发|收藏|关注)|$)|\
        ((关注|点赞|在看|转发|分享|收藏|留言|评论|星标)[ 、/+和与]*){2,}(一下|支持|三连|走一波|吧|哦|$)|((关注|点赞|在看|转发|分享|收藏)[ 、/+]*){3}|一键三连|\
        (把文章|把本文|将本文)?(转发|分享|推荐)(到|至|给).{0,6}(朋友|家人|小伙伴|好友|更多)|(点击|点|戳).{0,8}阅读原文|阅读原文$|(点击|点|戳)(上方|下方|下面|上面)(的|小程序)?(名片|卡片|蓝字)|(请)?点这里|\
        (长按|扫码|扫描|扫一扫|微信扫).{0,20}(订阅|加入|加群|进群|入群|添加|加我|购买|下单|领取|打赏|赞赏)|(添加|加).{0,10}(我|小编|助手|个人).{0,2}微信|\
        (在|如需.{0,10})?(公众号)?后台回复|加入知识星球|进入公众号|(商务|广告|媒介|品牌)(合作|推广)|(在)?(留言区|评论区)(与我们|和我们?|留言|互动|告诉)|\
        (like|share|subscribe)(,| and| &) (like|share|subscribe|follow|comment)|(follow|subscribe to|star) (us|our|me) |share this (article|post)|(click|tap) .{0,12}read (more|the original))"
    );
    if follow.is_match(rest) {
        Wording::FollowUs
    } else if prompt.is_match(rest)
        || (is_polite
            && clause.starts_with(['欢', '记', '别', '求', '快', '赶'])
            && regex!("^(关注|订阅|转发|分享|点赞|在看|留言|投稿|星标)").is_match(rest)
            && rest.chars().count() <= 14)
    {
        Wording::Prompt
    } else if regex!(
        "^(长按|扫码|扫描|扫一扫|点击|戳|回复|关注|左右滑动|微信号|投稿|获取更多|看更多|更多精彩|scan |click )"
    )
    .is_match(rest)
    {
        Wording::Pointer
    } else {
        Wording::Ordinary
    }
}
