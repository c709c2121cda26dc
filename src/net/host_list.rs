//! Lists of hosts, as `NO_PROXY` and `allowHosts` give them: names, `.suffix`, `*.suffix`, addresses and ranges, each with an optional port.

use std::net::IpAddr;

use ipnet::IpNet;
use url::{Host, Url};

#[derive(Debug, Clone)]
enum Pattern {
    Any,
    Name { name: String, with_subdomains: bool },
    Range(IpNet),
}

#[derive(Debug, Clone, Default)]
pub struct HostList(Vec<(Pattern, Option<u16>)>);

impl HostList {
    /// In `NO_PROXY` a bare name covers its subdomains; in an allow-list it does not.
    pub fn parse<'a>(entries: impl IntoIterator<Item = &'a str>, bare_names_cover_subdomains: bool) -> Self {
        let entries =
            entries.into_iter().flat_map(|entry| entry.split([',', ' ', ';'])).filter(|entry| !entry.is_empty());
        Self(entries.map(|entry| parse_entry(&entry.to_ascii_lowercase(), bare_names_cover_subdomains)).collect())
    }

    pub fn has(&self, url: &Url) -> bool {
        let name = url.domain().unwrap_or_default().trim_end_matches('.');
        self.0.iter().filter(|(_, port)| port.is_none() || *port == url.port_or_known_default()).any(|(pattern, _)| {
            match pattern {
                Pattern::Any => true,
                Pattern::Name { name: listed, with_subdomains } => name
                    .strip_suffix(listed)
                    .is_some_and(|rest| rest.is_empty() || (*with_subdomains && rest.ends_with('.'))),
                Pattern::Range(range) => address_of(url).is_some_and(|address| range.contains(&address)),
            }
        })
    }

    /// Whether a range that is listed for all ports holds `address`.
    pub fn has_address(&self, address: IpAddr) -> bool {
        self.0.iter().any(|entry| matches!(entry, (Pattern::Range(range), None) if range.contains(&address)))
    }
}

fn parse_entry(entry: &str, bare_names_cover_subdomains: bool) -> (Pattern, Option<u16>) {
    let entry = entry.split_once("://").map_or(entry, |(_, rest)| rest).trim_end_matches('/');
    let range = |text: &str| {
        text.parse().ok().or_else(|| text.trim_matches(['[', ']']).parse::<IpAddr>().ok().map(IpNet::from))
    };
    let with_port = entry
        .rsplit_once(':')
        .filter(|_| range(entry).is_none())
        .and_then(|(host, port)| Some((host, Some(port.parse().ok()?))));
    let (host, port) = with_port.unwrap_or((entry, None));
    let name = host.trim_start_matches(['*', '.']);
    let pattern = match range(host) {
        Some(range) => Pattern::Range(range),
        None if name.is_empty() => Pattern::Any,
        None => Pattern::Name {
            name: name.trim_end_matches('.').to_owned(),
            with_subdomains: bare_names_cover_subdomains || name.len() < host.len(),
        },
    };
    (pattern, port)
}

/// The address that `url` has in place of a name.
pub fn address_of(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(IpAddr::from(address).to_canonical()),
        Host::Domain(_) => None,
    }
}

pub fn is_loopback(url: &Url) -> bool {
    let name = url.domain().unwrap_or_default().trim_end_matches('.');
    name == "localhost" || name.ends_with(".localhost") || address_of(url).is_some_and(|address| address.is_loopback())
}
