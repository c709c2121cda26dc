//! WeChat's clock is Beijing's, whatever the machine's zone.

use jiff::civil::Date;
use jiff::tz::{self, Offset};
use jiff::{Timestamp, ToSpan};
use unicode_normalization::UnicodeNormalization;

use crate::failure::{Code, Failure, Result};
use crate::regex;
use crate::text::{abridge, one_line};

const BEIJING: Offset = tz::offset(8);

/// Unix seconds as ISO 8601 at +08:00.
pub fn iso(seconds: i64) -> Option<String> {
    Some(Timestamp::from_second(seconds).ok().filter(|_| seconds > 0)?.display_with_offset(BEIJING).to_string())
}

/// The reverse of [`iso`].
pub fn seconds(iso: &str) -> Option<i64> {
    Some(iso.parse::<Timestamp>().ok()?.as_second())
}

/// The Beijing day, as `2024-03-05`.
pub fn today() -> String {
    BEIJING.to_datetime(Timestamp::now()).date().to_string()
}

/// A time as feeds write it, in Unix seconds.
pub fn of_feed(text: &str) -> Option<i64> {
    let by_mail_format = || Some(jiff::fmt::rfc2822::parse(text).ok()?.timestamp().as_second());
    seconds(text).or_else(by_mail_format).or_else(|| printed(text))
}

/// A file's `publishTime`, as we wrote it or as the user has retyped it.
pub fn of_field(text: &str) -> Option<i64> {
    seconds(text).or_else(|| printed(text))
}

/// A time as pages print it, such as `2024-12-18 18:08` or `2024年12月18日 18:08`, in Unix seconds.
pub fn printed(text: &str) -> Option<i64> {
    let numbers: Vec<i16> =
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect();
    let part = |index: usize| i8::try_from(numbers.get(index).copied().unwrap_or(0)).ok();
    let time = jiff::civil::DateTime::new(
        *numbers.first().filter(|year| **year > 1970)?,
        part(1)?,
        part(2)?,
        part(3)?,
        part(4)?,
        part(5)?,
        0,
    )
    .ok()?;
    Some(BEIJING.to_timestamp(time).ok()?.as_second())
}

/// Beijing days, both ends included.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DateRange {
    first: Option<Date>,
    last: Option<Date>,
}

impl DateRange {
    pub fn parse(since: Option<&str>, until: Option<&str>) -> Result<Self> {
        let read = |name, text: Option<&str>| {
            text.filter(|text| !text.trim().is_empty()).map(|text| period(name, text)).transpose()
        };
        match (read("since", since)?.map(|days| days.0), read("until", until)?.map(|days| days.1)) {
            (Some(first), Some(last)) if first > last => {
                Err(Failure::new(Code::BadArgument, format!("since ({first}) is after until ({last}). Swap them.")))
            }
            (first, last) => Ok(Self { first, last }),
        }
    }

    /// What [`Self::parse`] makes this range of again, on any day.
    pub fn days(&self) -> [Option<String>; 2] {
        [self.first, self.last].map(|day| day.map(|day| day.to_string()))
    }

    /// An item with no date cannot be ruled out.
    pub fn admits(&self, seconds: Option<i64>) -> bool {
        let day = seconds
            .and_then(|seconds| Timestamp::from_second(seconds).ok())
            .map(|time| BEIJING.to_datetime(time).date());
        day.is_none_or(|day| self.first.is_none_or(|first| first <= day) && self.last.is_none_or(|last| day <= last))
    }
}

/// The first and last day of a year, a month or a day.
fn period(name: &str, typed: &str) -> Result<(Date, Date)> {
    let text = one_line(&typed.nfkc().collect::<String>());
    let text = text.trim_matches(['"', '\'', '“', '”']);
    let today = BEIJING.to_datetime(Timestamp::now()).date();
    let day = match text.to_lowercase().as_str() {
        "today" | "今天" => Some(today),
        "yesterday" | "昨天" => today.checked_sub(1.day()).ok(),
        _ => text.parse::<Timestamp>().ok().map(|time| BEIJING.to_datetime(time).date()).or_else(|| spelled_out(text)),
    };
    day.map(|day| (day, day)).or_else(|| year_first(text)).ok_or_else(|| {
        let cause = if regex!("^[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}$").is_match(text) {
            "could be read in more than one order"
        } else {
            "is not a date"
        };
        Failure::new(
            Code::BadArgument,
            format!(
                "{name} \"{}\" {cause}. Write the year first: 2024-03-05, 2024年3月5日, 2024-03 or 2024.",
                abridge(text, 40)
            ),
        )
    })
}

fn spelled_out(text: &str) -> Option<Date> {
    ["%B %d, %Y", "%b %d, %Y", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y"]
        .iter()
        .find_map(|format| Date::strptime(format, text).ok())
}

fn year_first(text: &str) -> Option<(Date, Date)> {
    let separated = regex!(
        "^([0-9]{4}) ?(?:[-/.年。 ] ?([0-9]{1,2}) ?(?:[-/.月。 ] ?([0-9]{1,2}) ?[日号號]?(?:[T ]?[0-9]{1,2}:[0-9:.]+)?|月)?|年)?$"
    );
    let parts = separated.captures(text).or_else(|| regex!("^([0-9]{4})([0-9]{2})([0-9]{2})?$").captures(text))?;
    let part = |index| parts.get(index).and_then(|number| number.as_str().parse::<i8>().ok());
    let first = Date::new(parts[1].parse().ok()?, part(2).unwrap_or(1), part(3).unwrap_or(1)).ok()?;
    Some((
        first,
        if part(3).is_some() {
            first
        } else if part(2).is_some() {
            first.last_of_month()
        } else {
            first.last_of_year()
        },
    ))
}
