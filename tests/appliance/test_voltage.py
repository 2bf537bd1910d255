import logging

import pytest
from playwright.sync_api import expect

from faro_table.appliance import voltage
from faro_table.devices.contract import Witness
from tests.tables import wait_until


@pytest.fixture
def alarm(tmp_path, monkeypatch):
    """The kernel's file, which holds 1 while the voltage is low."""
    (sensor := tmp_path / "hwmon" / "hwmon1").mkdir(parents=True)
    (sensor / "name").write_text("rpi_volt\n")
    (sensor / "in0_lcrit_alarm").write_text("0\n")
    monkeypatch.setattr(voltage, "HWMON", sensor.parent)
    return sensor / "in0_lcrit_alarm"


def test_dips_close_together_are_one_fault_which_clears_once_the_voltage_is_steady(alarm):
    table, seen = Witness(), []
    watch = voltage.VoltageWatch(clock=lambda: len(seen))
    for low in "00" + "1000010" + "0" * 10:
        alarm.write_text(f"{low}\n")
        watch.look(table)
        seen.append(table.ok)
    assert seen == [None] * 2 + [False] * 15 + [True] * 2


@pytest.mark.parametrize(
    ("answer", "told"), [("throttled=0x50005", True), ("throttled=0x50000", False), ("", False)]
)
def test_without_the_kernel_s_sensor_the_firmware_is_asked(tmp_path, monkeypatch, answer, told):
    monkeypatch.setattr(voltage, "HWMON", tmp_path / "none")
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "vcgencmd").write_text(f"#!/bin/sh\necho {answer}\n")
    (tmp_path / "vcgencmd").chmod(0o755)
    voltage.VoltageWatch().look(table := Witness())
    assert (table.ok is not None) == told


def test_the_dealer_sees_it_in_mid_deal_and_the_log_keeps_it(alarm, serve, browser, monkeypatch, caplog):
    monkeypatch.setattr(voltage, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(voltage, "STEADY_SECONDS", 0)
    caplog.set_level(logging.INFO)
    served = serve()
    served.play("new; deal 3H QS 9D")
    messages = browser.open(served).locator("#messages")
    alarm.write_text("1\n")
    expect(messages).to_contain_text("voltage is too low")
    served.play("deal 4H 5S")
    assert served.dealer.state()["turn"] == 2
    alarm.write_text("0\n")
    expect(messages).not_to_contain_text("voltage")
    assert "power: failing. The Pi's voltage is too low" in caplog.text
    wait_until(lambda: "power: ok. The Pi's voltage is back to normal" in caplog.text)
