"""The installed table's second port, here any free one, and the phones' checks for internet."""

import socket

import pytest

from faro_table.appliance import probes
from faro_table.appliance.places import SECOND_PORT_VARIABLE
from faro_table.web.addresses import addresses
from tests.served import Caller

SUCCESS = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>"


def test_both_ports_lead_to_one_table_through_a_restart(serve, monkeypatch):
    monkeypatch.setenv(SECOND_PORT_VARIABLE, "0")
    served = serve()
    port = served.running.site.best_port
    assert port != served.port
    monkeypatch.setenv(SECOND_PORT_VARIABLE, str(port))
    served.restart()
    with Caller(f"http://127.0.0.1:{port}") as tablet:
        tablet.headers.update({"Host": "faro.local", "Origin": "http://faro.local"})
        tablet.log_in().do("buyin", player="Ann", chips=100)
        assert tablet.get("/api/state").json() == served.stranger.state()
        assert tablet.get("/api/state", headers={"Host": "example.org"}).status_code == 403
    by_name = served.dealer.get("/setup/table-card.svg", headers={"Host": f"faro.local:{served.port}"})
    assert f">127.0.0.1:{port}/join<" in by_name.text


def test_the_table_does_without_a_port_that_another_program_has(serve, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setenv(SECOND_PORT_VARIABLE, str(other.getsockname()[1]))
        served = serve()
    assert f":{served.port}/join<" in served.dealer.get("/setup/table-card.svg").text


def test_port_80_is_left_out_of_an_address():
    assert addresses("10.42.0.1", 80) == ["http://10.42.0.1/"]


def test_each_probe_gets_the_answer_that_means_stay(served):
    for host, path, status, body in [
        ("connectivitycheck.gstatic.com", "/generate_204", 204, ""),
        ("www.google.com", "/gen_204", 204, ""),
        ("captive.apple.com", "/hotspot-detect.html", 200, SUCCESS),
        ("Captive.Apple.com:80", "/", 200, SUCCESS),
        ("www.apple.com", "/library/test/success.html", 200, SUCCESS),
        ("www.msftconnecttest.com", "/connecttest.txt", 200, "Microsoft Connect Test"),
        ("detectportal.firefox.com", "/success.txt?ipv4", 200, "success\n"),
    ]:
        answer = served.stranger.get(path, headers={"Host": host})
        assert (answer.status_code, answer.text) == (status, body), host


@pytest.mark.parametrize("path", ["/api/state", "/api/dealer/state", "/redirect"])
def test_a_probe_s_name_gives_nothing_of_the_table(served, path):
    for host in probes.HOSTS:
        answer = served.dealer.get(path, headers={"Host": host})
        assert answer.text == SUCCESS or answer.headers["location"] == "http://10.42.0.1/join"
        assert served.dealer.post("/api/commands", json={}, headers={"Host": host}).status_code == 403
