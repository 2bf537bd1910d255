"""This computer's addresses. The interfaces are asked; nothing is sent."""

from ipaddress import ip_address

import ifaddr

from faro_table.appliance.hotspot import PROBE_ADDRESS

LOCAL_NAME = "faro.local"

_PREFERRED = {"wl": 0, "en": 1, "et": 1}
"""By the start of an interface's name. Wi-Fi comes first, since that is where the phones are."""


def own_addresses() -> list[str]:
    """The IPv4 addresses by which other devices can reach it, the most useful first."""
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: _PREFERRED.get(adapter.name[:2], 2))
    found = [each.ip for adapter in adapters for each in adapter.ips if isinstance(each.ip, str)]
    return [each for each in found if not ip_address(each).is_loopback and each != PROBE_ADDRESS]
