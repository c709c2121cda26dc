#![no_main]

use wechat_scrape::wechat::script::Value;

fn read_all(value: &Value<'_>) {
    match value {
        Value::Array(items) => items.iter().for_each(read_all),
        Value::Object(fields) => fields.iter().for_each(|(_, field)| read_all(field)),
        _ => drop((value.text(), value.number())),
    }
}

libfuzzer_sys::fuzz_target!(|source: &str| Value::parse(source).iter().for_each(read_all));
