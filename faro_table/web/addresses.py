"""The addresses at which other devices can reach this table."""

from ipaddress import ip_address

from faro_table.appliance.own_addresses import own_addresses

USUAL_PORT = 80


def addresses(host: str, port: int) -> list[str]:
    """For a server listening on `host`, the most useful first."""
    hosts = [*own_addresses(), "127.0.0.1"] if ip_address(host).is_unspecified else [host]
    return [f"{url_of(address, port)}/" for address in hosts]


def url_of(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}{'' if port == USUAL_PORT else f':{port}'}"
