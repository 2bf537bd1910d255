"""This computer's addresses. The interfaces are asked; nothing is sent."""

from ipaddress import ip_address

import ifaddr

from faro_table.appliance.hotspot import PROBE_ADDRESS

LOCAL_NAME = "faro.local"

_PREFERRED = {"wl": 0, "en": 1, "et": 1}
"""Each interface's rank, by the start of its name. Wi-Fi comes first, since the phones are there."""


def own_addresses() -> list[str]:
    """The IPv4 addresses by which other devices can reach it, the most useful first."""
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: _PREFERRED.get(adapter.name[:2], 2))
    found = [address.ip for adapter in adapters for address in adapter.ips if isinstance(address.ip, str)]
    return [address for address in found if not ip_address(address).is_loopback and address != PROBE_ADDRESS]
