//! Keeps a link, or a redirect, from reaching the user's own machine or network.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::Url;

use super::host_list::{HostList, address_of, is_loopback};
use crate::failure::{Code, Failure};

/// 198.18.0.0/15 is left out on purpose: fake-IP proxies answer every name from it.
fn is_internal(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let [a, b, c, _] = v4.octets();
            let is_carrier_nat = a == 100 && (64..128).contains(&b);
            v4.is_loopback()
                || v4.is_private()
                || v4.is_link_local()
                || is_carrier_nat
                || a == 0
                || a >= 224
                || [a, b, c] == [192, 0, 0]
        }
        IpAddr::V6(v6) => match v6.segments() {
            // These carry an IPv4 address: the compatible form (with `::1` and `::`), NAT64 and 6to4.
            [0, 0, 0, 0, 0, 0, high, low] | [0x64, 0xff9b, _, _, _, _, high, low] | [0x2002, high, low, ..] => {
                is_internal(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [first, ..] => v6.is_unique_local() || v6.is_multicast() || first & 0xff80 == 0xfe80,
        },
    }
}

/// The part of the check that needs no look-up, and so also holds behind a proxy.
pub fn check_literal(url: &Url, allowed: &HostList) -> Result<(), Failure> {
    let is_fake =
        |address: IpAddr| matches!(address, IpAddr::V4(v4) if v4.octets()[0] == 198 && v4.octets()[1] & 0xfe == 18);
    let is_local_name = is_loopback(url) && url.domain().is_some() && !allowed.has_address(Ipv4Addr::LOCALHOST.into());
    if (is_local_name || address_of(url).is_some_and(|address| is_internal(address) || is_fake(address)))
        && !allowed.has(url)
    {
        return Err(refused(url));
    }
    Ok(())
}

pub fn refused(url: &Url) -> Failure {
    let host = url.host_str().unwrap_or_default();
    Failure::new(
        Code::AddressRefused,
        format!(
            "{host} is a loopback, private or link-local address, which is not fetched. If you trust it, add it to allowHosts."
        ),
    )
}

#[derive(Debug)]
pub struct InternalAddress;

impl std::fmt::Display for InternalAddress {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("the name resolves to an internal address")
    }
}

impl std::error::Error for InternalAddress {}

/// Checks the very addresses that are then connected to, so a name cannot change between check and use.
pub struct GuardedResolver(pub HostList);

impl GuardedResolver {
    fn admit(&self, found: impl Iterator<Item = SocketAddr>) -> Result<Vec<SocketAddr>, InternalAddress> {
        let admitted: Vec<_> =
            found.filter(|address| !is_internal(address.ip()) || self.0.has_address(address.ip())).collect();
        if admitted.is_empty() { Err(InternalAddress) } else { Ok(admitted) }
    }
}

impl Resolve for GuardedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = Self(self.0.clone());
        Box::pin(async move {
            let admitted = guard.admit(tokio::net::lookup_host((name.as_str(), 0)).await?)?;
            Ok(Box::new(admitted.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(address: &str, allowed: &str) -> bool {
        GuardedResolver(HostList::parse([allowed], false))
            .admit([SocketAddr::new(address.parse().unwrap(), 0)].into_iter())
            .is_ok()
    }

    #[test]
    fn a_name_may_resolve_only_to_public_or_fake_ip_addresses() {
        for internal in [
            "127.0.0.1",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.1.1",
            "100.100.1.1",
            "0.0.0.0",
            "::1",
            "::",
            "fe80::1",
            "fd00::1",
            "::ffff:10.0.0.1",
            "64:ff9b::7f00:1",
        ] {
            assert!(!admits(internal, ""), "{internal}");
        }
        for outside in ["203.0.113.7", "198.18.0.5", "198.19.255.1", "2001:db8::1"] {
            assert!(admits(outside, ""), "{outside}");
        }
        assert!(admits("10.1.2.3", "10.0.0.0/8"));
    }

    #[test]
    fn an_address_is_refused_in_any_spelling_unless_it_is_allowed() {
        let passes =
            |link, allowed| check_literal(&Url::parse(link).unwrap(), &HostList::parse([allowed], false)).is_ok();
        for link in [
            "http://2130706433/",
            "http://0x7f.1/",
            "http://[::ffff:127.0.0.1]/",
            "http://LOCALHOST./",
            "http://a.localhost/",
            "http://192.168.0.1/",
            "http://198.18.0.1/",
        ] {
            assert!(!passes(link, "example.com"), "{link}");
        }
        assert!(passes("http://127.0.0.1:81/", "127.0.0.1:81"));
        assert!(!passes("http://127.0.0.1:82/", "127.0.0.1:81"));
        assert!(passes("http://[::1]:81/", "[::1]:81"));
    }
}
