"""The trials of what a builder types: `faro-table install`, apt, and `faro-table rollback`."""

import json
from pathlib import Path

from faro_table.appliance import boot_config, places
from faro_table.appliance.hotspot import ADDRESS
from faro_table.appliance.package import copies, releases
from tools.image.system import FILES
from tools.pi import packages
from tools.pi.card import SHARE, SLOW_UNITS
from tools.pi.machine import Pi, wait_for
from tools.pi.packages import PIP_HOME
from tools.pi.people import Dealer, Phone, expect, expect_words, first_pin
from tools.pi.service import process_of

APT = "DEBIAN_FRONTEND=noninteractive apt-get --yes --quiet"
HALL_PASSWORD = "long-branch"


def hall(pi: Pi) -> None:
    """The Pi becomes a broker, and its table joins. A phone hears the cards only with the password."""
    pi.run(f"faro-table install --hall --hall-password {HALL_PASSWORD} --yes")
    dealer, guest = Dealer.log_in(pi), Phone.join(pi)
    listen = f"mosquitto_sub -h {ADDRESS} -t 'faro/+/card' -C 1"
    expect_words(guest.run(f"{listen} -W 60 2>&1 || true"), "not authorised")
    guest.run(f"{listen} -u table -P {HALL_PASSWORD} </dev/null >/run/heard 2>&1 &")

    def heard() -> str:
        dealer.enter(dealer.begin_deal(seed=9)[:1])
        return pi.run("cat /run/heard")

    expect("The card's role", json.loads(wait_for("a card over MQTT", heard))["role"], "soda")


def upgrade(pi: Pi) -> None:
    """A later package is installed in mid-deal, after a backup. A rollback then keeps all the play."""
    dealer = Dealer.log_in(pi)
    cards = dealer.begin_deal(seed=7)
    dealer.enter(cards[:3])
    before = dealer.record()
    expect_words(_apt_install(pi, later=2), "-before-upgrade")
    expect("The record", Dealer.log_in(pi).record(), before)
    dealer.enter(cards[3:5])
    before = dealer.record()
    expect_words(pi.run("faro-table rollback --yes"), "no play will be missing")
    expect("The record", Dealer.log_in(pi).record(), before)
    expect_words(_program(pi), f"{releases.FOLDER}-")


def uninstall(pi: Pi) -> None:
    """Removing keeps the settings and the record. Purging keeps only the record, and says so."""
    pi.run(f"{APT} remove faro-table; test -e {places.HOTSPOT}")
    expect("The table's processes", pi.run(f"pgrep --list-full --uid {places.USER} || true"), "")
    expect("config.txt", pi.run(f"cat {boot_config.CONFIG}"), "dtparam=audio=on")
    expect_words(pi.run("readlink /etc/alternatives/cyfmac43455-sdio.bin"), "standard")
    expect_words(pi.run(f"{APT} purge faro-table"), f"kept in {places.DATA}")
    left = pi.run("find /etc /boot /usr/bin /usr/local /usr/lib/faro* -name '*faro*' 2>/dev/null || true")
    of_the_card = [*(path.relative_to(FILES) for path in FILES.rglob("*")), Path(SLOW_UNITS).parent]
    expect("Files left", set(left.split()) - {f"/{path}" for path in of_the_card}, set())
    pi.run(f"test -s {places.DATA}/journal.sqlite3")


def install(pi: Pi) -> None:
    """On the emptied Pi, apt installs the package with no network, and the table starts."""
    pi.run(f"rm -r {places.DATA} {copies.FOLDER}")
    expect_words(_apt_install(pi), first_pin(pi))
    Dealer.log_in(pi).do("buyin", player="Ann", chips=100)
    pi.run(f"{releases.PYTHON} -c 'import gpiozero, reportlab.pdfgen.canvas'")
    if not pi.system.lgpio_from_apt:  # that is Raspberry Pi's own package, which Debian does not have
        pi.run(f"{releases.PYTHON} -c 'import lgpio'")


def first_release(pi: Pi) -> None:
    """On the emptied Pi, the first release is installed as its manual said, and deals."""
    pi.run(f"""
        {APT} purge faro-table
        rm -r {places.DATA}
        tar --extract --directory / --file {SHARE}/{packages.first_release(pi).name}
        ln -s {PIP_HOME}/bin/faro-table /usr/local/bin/
        printf '[rules]\\nmax_bet = 25\\n' >/run/table.toml
        faro-table install --config /run/table.toml --hotspot --country GB --wifi-name 'Long Branch' --yes
    """)
    dealer = _first_release_s_dealer(pi)
    dealer.do("buyin", player="Bo", chips=200)
    cards = dealer.begin_deal(seed=8)
    dealer.do("bet", player="Bo", chips=20, spot=cards[2][:-1])
    dealer.enter(cards[:5])


def takeover(pi: Pi) -> None:
    """The package takes that install over in mid-deal, with its record, config, PIN and hotspot."""
    kept = f"cat {places.CONFIG} {places.DATA}/pin; python3 -m json.tool --sort-keys {places.HOTSPOT}"
    before, files = _first_release_s_dealer(pi).record(), pi.run(kept)
    expect_words(_apt_install(pi), "backed up", f"taken over from {PIP_HOME}")
    expect("The record", Dealer.log_in(pi).record(), before)
    expect("The config, hotspot and PIN", pi.run(kept), files)
    expect_words(_program(pi), str(releases.PYTHON))
    expect("The command", pi.run("command -v faro-table"), "/usr/bin/faro-table")
    pi.run("faro-table verify; nmcli connection reload; nmcli connection up faro-table")
    expect_words(Phone.join(pi).open(f"http://{ADDRESS}/api/state")[1], '"Bo"')


def rollback(pi: Pi) -> None:
    """The first release cannot open the new journal. The rollback says what will be missing, and keeps it."""
    dealer = Dealer.log_in(pi)
    before = dealer.record()
    dealer.do("buyin", player="Cy", chips=50)
    said = pi.run("faro-table rollback --yes")
    expect_words(said, "cannot open today's journal", "Cy buys in", "2-before-rollback")
    expect("The record", _first_release_s_dealer(pi).record(), before)
    expect_words(_program(pi), str(PIP_HOME))
    kept = f"/usr/bin/faro-table export --format json --data {copies.FOLDER}/2-before-rollback/data"
    expect_words(pi.run(kept), '"Cy"')


def _apt_install(pi: Pi, later: int = 0) -> str:
    return pi.run(f"{APT} install {SHARE}/{packages.deb(pi, later).name}")


def _first_release_s_dealer(pi: Pi) -> Dealer:
    """That release has no HTTPS, and writes no note."""
    return Dealer.log_in(pi, pi.run(f"cat {places.DATA}/pin"), "http")


def _program(pi: Pi) -> str:
    return pi.run(f"tr '\\0' ' ' </proc/{process_of(pi)}/cmdline")


STEPS = (hall, upgrade, uninstall, install, first_release, takeover, rollback)
