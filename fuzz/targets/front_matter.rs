#![no_main]

use wechat_scrape::archive::record::Record;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Record::parse(bytes);
    // Whatever a title holds, the file reads back as ours and unedited.
    let mut record = Record { body: "正文".to_owned(), ..Record::default() };
    (record.fields.title, record.fields.id) = (String::from_utf8_lossy(bytes).into(), Some("3000000001-1-1".into()));
    let text = record.render();
    assert!(Record::parse(text.as_bytes()).expect("our own file").is_pristine);
    // Whatever the user adds, a file that still counts as unedited is written back so.
    let added = text.replacen("\nchars:", &format!("\n{}\nchars:", record.fields.title), 1);
    if let Some(parsed) = Record::parse(added.as_bytes()).filter(|parsed| parsed.is_pristine) {
        assert_eq!(Record::parse(parsed.record.render().as_bytes()).expect("our own file").record, parsed.record);
    }
});
