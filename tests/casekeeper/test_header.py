"""The real lgpio pin factory, over a stand-in for the lgpio library."""

import sys
from unittest.mock import MagicMock

import pytest
from gpiozero import PinUnknownPi
from gpiozero.pins import local

from faro_table.casekeeper.buttons import Buttons
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.settings import ButtonSettings, CasekeeperSettings
from faro_table.errors import Unavailable
from tests.casekeeper.bench import lamps_on, running

PI_5 = 0xD04170


@pytest.fixture(autouse=True)
def no_choice_made(monkeypatch):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    yield
    sys.modules.pop("gpiozero.pins.lgpio", None)


class LgpioError(Exception):
    pass


@pytest.fixture
def lgpio(monkeypatch):
    """`chips` has each chip's label by its number, and `opened` the numbers of those that are open."""

    def open_chip(number):
        if number not in library.chips:
            raise LgpioError("can not open gpiochip")
        library.opened.append(number)
        return number << 16

    library = MagicMock(error=LgpioError, chips={4: "pinctrl-rp1"}, opened=[])
    library.gpiochip_open.side_effect = open_chip
    library.gpiochip_close.side_effect = lambda handle: library.opened.remove(handle >> 16)
    library.gpio_get_chip_info.side_effect = lambda handle: [0, 54, "gpiochip", library.chips[handle >> 16]]
    library.spi_write.side_effect = lambda handle, data: len(data)
    monkeypatch.setitem(sys.modules, "lgpio", library)
    monkeypatch.setattr(local, "get_pi_revision", lambda: PI_5)
    return library


def test_a_pi_is_driven_through_the_kernel_s_spi_on_the_chosen_chip(lgpio):
    with running(lamps_on(CasekeeperSettings(type="apa102", spi_hz=2_000_000), Header(chip=4))) as health:
        health.hears(True)
    lgpio.gpiochip_open.assert_called_once_with(4)
    lgpio.spi_open.assert_called_with(0, 0, 2_000_000, 0)
    assert lgpio.spi_write.call_args.args[1] == bytes(4) + b"\xff\0\0\0" * 52 + bytes(8)


def test_spi_that_is_off_is_an_error_and_no_pin_is_taken_instead(lgpio):
    def refuse(*arguments):
        raise Exception("can't open SPI device")

    header = Header()
    lgpio.spi_open.side_effect = refuse
    with pytest.raises(Unavailable, match=r"can't open SPI device.*Turn SPI on"):
        header.spi(1_000_000)
    lgpio.gpio_claim_output.assert_not_called()
    lgpio.spi_open.side_effect = None
    with header.spi(1_000_000) as bus:
        assert bus.rate == 1_000_000


def test_a_chip_that_will_not_open_names_the_group_and_the_setting(lgpio):
    with pytest.raises(Unavailable, match=r'chip 7.*"gpio" group.*gpio_chip'):
        Header(chip=7).factory()


@pytest.mark.parametrize(
    ("chips", "number"),
    [
        ({0: "pinctrl-rp1", 10: "gpio-brcmstb@107d508500"}, 0),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({11: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}, 15),
        ({0: "ftdi-cbus", 1: "raspberrypi-exp-gpio", 2: "pinctrl-bcm2711"}, 2),
        ({0: "pinctrl-bcm2835"}, 0),
    ],
)
def test_lamps_and_buttons_find_the_header_by_its_label(lgpio, chips, number):
    lgpio.chips, header = chips, Header()
    lgpio.gpio_get_mode.return_value = 0
    lamps = lamps_on(CasekeeperSettings(type="apa102"), header)
    with running(lamps) as lit, running(Buttons(ButtonSettings(enabled=True), header, print)) as watched:
        lit.hears(True)
        watched.hears(True)
    assert lgpio.opened == [number]
    claimed = {call.args[:2] for call in lgpio.gpio_claim_input.call_args_list}
    assert claimed == {(number << 16, pin) for pin in (17, 22, 27)}
    header.close()


@pytest.mark.parametrize(
    ("chips", "words"), [({}, '"gpio" group'), ({0: "ftdi-cbus"}, r"found: 0 \(ftdi-cbus\).*gpio_chip")]
)
def test_no_other_chip_is_taken_for_the_header(lgpio, chips, words):
    lgpio.chips = chips
    with pytest.raises(Unavailable, match=words):
        Header().factory()
    assert lgpio.opened == []


def test_a_laptop_is_told_that_it_is_no_pi(lgpio, monkeypatch):
    monkeypatch.setattr(local, "get_pi_revision", MagicMock(side_effect=PinUnknownPi))
    with pytest.raises(Unavailable, match="not a Raspberry Pi"):
        Header().factory()


@pytest.mark.parametrize("installed", [None, type(sys)("lgpio")], ids=["missing", "empty"])
def test_no_other_pin_library_stands_in_for_lgpio(monkeypatch, installed):
    monkeypatch.setitem(sys.modules, "lgpio", installed)
    with pytest.raises(Unavailable, match="lgpio is not installed"):
        Header().factory()


def test_a_developer_can_ask_for_mock_pins_and_no_others(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    with running(lamps_on(CasekeeperSettings(type="apa102"), Header())) as health:
        health.hears(True)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "native")
    with pytest.raises(Unavailable, match="only through lgpio"):
        Header().factory()
