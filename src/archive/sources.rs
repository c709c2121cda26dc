//! What is kept of each article's page, so that it can be converted again once the page is gone.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::fields::Fields;
use crate::failure::{Code, Failure, Result};
use crate::inflate::{self, Unpacked};
use crate::text::fingerprint;
use crate::wechat::Facts;
use crate::wechat::material::Material;
use crate::wechat::page::MAX_PAGE_BYTES;
use crate::wechat::post::Post;

#[derive(Serialize, Deserialize)]
struct Source {
    facts: Facts,
    biz: Option<String>,
    #[serde(flatten)]
    material: Material,
}

pub struct Packed {
    /// Follows from the content, so an article that its publisher has edited gets a further file and replaces none.
    pub id: String,
    /// JSON, gzipped, in base64: dsh's file system writes only text.
    pub text: String,
}

/// Takes the material out of the post.
pub fn pack(post: &mut Post) -> Packed {
    let mut facts = post.facts.clone();
    // It grows with each article, which is no new version of this one.
    facts.album.iter_mut().for_each(|album| album.total = None);
    let material = std::mem::take(&mut post.material).without_secrets();
    let json = serde_json::to_vec(&Source { biz: facts.biz.clone(), facts, material }).unwrap_or_default();
    Packed { id: fingerprint(&json), text: STANDARD.encode(inflate::pack(&json)) }
}

pub fn unpack(text: &[u8]) -> Result<Post> {
    let json = STANDARD.decode(text.trim_ascii()).map(|packed| inflate::gzip(&packed, 4 * MAX_PAGE_BYTES));
    let source = if let Ok(Unpacked::Whole(json)) = json { serde_json::from_slice(&json).ok() } else { None };
    let Source { facts, biz, material } = source.ok_or_else(|| {
        let message =
            "Its kept source is damaged. Restore that from a backup, or delete it and run update with refresh.";
        Failure::new(Code::Incomplete, message)
    })?;
    Post::of(Facts { biz, ..facts }, material)
}

/// In the state folder. The user may have typed anything into the fields.
pub fn file_name(Fields { id, source_id, .. }: &Fields) -> Option<String> {
    let stem = format!("{}-{}", id.as_ref()?, source_id.as_ref()?);
    let is_plain = stem.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    Some(format!("sources/{}.json.gz.b64", if is_plain { stem } else { fingerprint(stem) }))
}
