//! A saved file as the result tells of it.

use super::errand::{Errand, Origin};
use super::illustrator::Lack;
use super::outcome::{Details, FailureReport, SavedArticle, SavedAs, Status};
use super::saver::OnDisk;
use crate::archive::fields::FileKind;
use crate::document::focus::focus;
use crate::document::markdown::rewrite_images;
use crate::failure::{Code, Failure};
use crate::text::prefix;
use crate::wechat::copies;

/// Of an article that an earlier call saved and a list merely repeats.
const OLD_NEWS_CHARS: usize = 200;
const FOCUS_CHARS: usize = 2000;

pub fn article(
    errand: &Errand<'_>,
    OnDisk { subject, file, status, beside, .. }: &OnDisk,
    mut lack: Lack,
) -> SavedArticle {
    let (Errand { settings, arguments, archive, .. }, record) = (errand, &file.record);
    let is_old_news = *status == Status::Existing && subject.origin == Origin::Listed;
    let max_chars = if arguments.brief { 0 } else { settings.max_chars };
    let text = if max_chars == 0 { String::new() } else { record.with_image_marks() };
    let digest = arguments.focus.as_ref().map(|query| {
        focus(&rewrite_images(&record.body, |alt, _| Some(alt.to_owned())), query, Some(max_chars.min(FOCUS_CHARS)))
    });
    let excerpt = match &digest {
        Some(digest) if digest.fallback && subject.origin == Origin::Listed => "",
        Some(digest) => &digest.content,
        None => prefix(&text, if is_old_news { max_chars.min(OLD_NEWS_CHARS) } else { max_chars }),
    };
    let lists_images = !arguments.brief && arguments.include_images.unwrap_or(arguments.focus.is_none());
    let fields = record.fields.clone();
    let details = Details {
        url: subject.url.clone(),
        resolved_url: fields.url,
        title: fields.title,
        account: fields.account,
        author: fields.author,
        publish_time: fields.publish_time,
        cover: fields.cover,
        id: fields.id,
        kind: if let FileKind::Article(kind) = fields.kind { kind } else { None },
        digest: fields.digest,
        source_url: fields.source_url,
        album_url: fields.album_url,
        chars: record.body.chars().count(),
        clipped: max_chars == 0 || excerpt != text,
        excerpt: excerpt.to_owned(),
        relevance: digest.as_ref().map(|digest| digest.relevance),
        images: record
            .images
            .iter()
            .take(if lists_images { settings.max_images } else { 0 })
            .map(|image| image.url.clone())
            .collect(),
        rendered: fields.rendered,
        removed_blocks: fields.removed_blocks,
    };
    let absent = copies::count_missing(&record.body);
    let images_missing = Some(lack.failures.len() + lack.pending + absent).filter(|&count| count > 0);
    if absent > 0 {
        let message = "Pictures are missing from the saved file, and are marked in the text. Keep the page's _files folder beside it, or save it again once they have all loaded, and use refresh.";
        lack.failures.insert(0, FailureReport::new(&subject.url, Failure::new(Code::Incomplete, message)));
    }
    lack.failures.truncate(settings.max_images.max(1));
    let file = SavedAs {
        file: archive.store.display(&file.path),
        status: *status,
        paid_preview: fields.paid_preview,
        temporary_link: fields.temporary_link.then_some(true),
        kept_file: beside.as_ref().map(|path| archive.store.display(path)),
        images_missing,
        image_failures: Some(lack.failures).filter(|failures| !failures.is_empty()),
        media_missing: None,
        media_failures: None,
    };
    SavedArticle { details, file, is_old_news }
}
