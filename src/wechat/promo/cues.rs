//! Words and signs that the labelled lines are too few to teach.

use crate::model::Wording;

/// How often a line names a thing that a reader is asked to do, the account's channels, and its other articles.
pub fn cues(text: &str) -> [usize; 3] {
    let (mut counts, mut last) = ([0; 3], ' ');
    for c in text.chars().map(Wording::plain) {
        match (std::mem::replace(&mut last, c), c) {
            ('关', '注')
            | ('点', '赞' | '击' | '亮' | '个')
            | ('在', '看')
            | ('星', '标')
            | ('扫', '码' | '描' | '一')
            | ('长', '按') => counts[0] += 1,
            ('转', '发')
            | ('回', '复')
            | ('投', '稿')
            | ('咨', '询')
            | ('留', '言')
            | ('欢', '迎')
            | ('订', '阅')
            | ('加' | '进' | '入', '群') => counts[0] += 1,
            ('众', '号')
            | ('微', '信')
            | ('维', '码')
            | ('后', '台')
            | ('流', '群')
            | ('星', '球')
            | ('推', '送')
            | ('名', '片')
            | ('蓝', '字') => counts[1] += 1,
            ('往', '期') | ('推', '荐') | ('阅', '读') | ('精', '彩' | '选') | ('更', '多') | ('回', '顾') => {
                counts[2] += 1
            }
            _ => {}
        }
    }
    counts
}

/// Whether a line has a way to get in touch, a lively tone, a picture sign, an address to the reader, a "we", and an offer.
pub fn manners(text: &str) -> [bool; 6] {
    let (mut found, mut last, mut digits) = ([false; 6], ' ', 0);
    for c in text.chars().map(Wording::plain) {
        digits = if c == '0' { digits + 1 } else { 0 };
        match (std::mem::replace(&mut last, c), c) {
            (_, '@') | (':', '/') | ('w', '.') | ('.', 'c') => found[0] = true,
            (_, '!' | '~') => found[1] = true,
            (_, '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1ffff}') => found[2] = true,
            (_, '你' | '您') | ('大', '家') => found[3] = true,
            ('我', '们') | ('小', '编') => found[4] = true,
            ('0', '元') | ('免', '费') | ('优', '惠') | ('课', '程') | ('服', '务') | ('福', '利') => {
                found[5] = true
            }
            _ => found[0] |= digits >= 7,
        }
    }
    found
}
