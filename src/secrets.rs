//! The parts of a link that belong to whoever copied it.

use url::Url;

/// WeChat's own names, dropped on any host. `scenenote` nests a whole link with more of them.
const SECRETS: [&str; 6] = ["pass_ticket", "exportkey", "appmsg_token", "wxtoken", "poc_token", "scenenote"];
/// Other sites give these names other meanings.
const SECRETS_AT_WECHAT: [&str; 3] = ["key", "uin", "sessionid"];

/// Keeps the parameters that `keep` accepts, byte for byte: signatures do not survive re-encoding.
pub fn retain_parameters(url: &mut Url, keep: impl Fn(&str) -> bool) {
    let pairs = url.query().unwrap_or_default().split('&');
    let kept: Vec<&str> =
        pairs.filter(|pair| !pair.is_empty() && keep(pair.split('=').next().unwrap_or_default())).collect();
    let query = kept.join("&");
    if query.len() != url.query().map_or(0, str::len) {
        url.set_query((!query.is_empty()).then_some(&query));
    }
}

/// Authors paste links from their own session, so a link inside a body is cleaned too.
pub fn without_secrets(mut url: Url) -> Url {
    let at_wechat = url.host_str().is_some_and(|host| host.ends_with("weixin.qq.com"));
    retain_parameters(&mut url, |name| {
        let name = name.trim_start_matches("amp;");
        !(SECRETS.contains(&name) || (at_wechat && (SECRETS_AT_WECHAT.contains(&name) || name.starts_with("sharer_"))))
    });
    url
}
