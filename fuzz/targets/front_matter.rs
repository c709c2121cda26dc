#![no_main]

use wechat_scrape::archive::record::Record;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Record::parse(bytes);
    // Whatever a title holds, the file reads back as ours and unedited.
    let mut record = Record { body: "正文".to_owned(), ..Record::default() };
    record.set("title", String::from_utf8_lossy(bytes));
    let parsed = Record::parse(record.render().as_bytes()).expect("our own file");
    assert!(parsed.is_pristine && parsed.record == record);
});
