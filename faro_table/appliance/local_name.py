"""The program that keeps faro.local pointing at this computer. Its own host name is left as it is."""

import subprocess
import time
from collections.abc import Callable

from faro_table.appliance.own_addresses import LOCAL_NAME, own_addresses

PUBLISHER = "/usr/bin/avahi-publish"
LOOK_SECONDS = 2


def publish(publisher: str = PUBLISHER, sleep: Callable[[float], object] = time.sleep) -> None:
    """Returns when the address has changed or Avahi has gone. systemd then starts this again."""
    while not (best := own_addresses()[:1]):
        sleep(LOOK_SECONDS)
    # The address already leads back to the host name, and Avahi refuses a second such record.
    with subprocess.Popen([publisher, "--address", "--no-reverse", LOCAL_NAME, *best]) as avahi:
        while avahi.poll() is None and own_addresses()[:1] == best:
            sleep(LOOK_SECONDS)
        avahi.terminate()


if __name__ == "__main__":
    publish()
