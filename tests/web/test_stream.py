"""What a screen gets from the stream when it is slow, when nothing happens, and when the table stops."""

import json
import socket
from contextlib import closing
from http.client import HTTPConnection

from faro_table.web.server import streams


class Screen:
    def __init__(self, served):
        self._http = HTTPConnection("127.0.0.1", served.port, timeout=30)
        self._http.sock = socket.socket()
        self._http.sock.settimeout(30)
        self._http.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
        self._http.sock.connect(("127.0.0.1", served.port))
        self._http.request("GET", "/api/stream")
        self.body = self._http.getresponse()

    def state(self):
        return json.loads(next(line for line in self.body if line.startswith(b"data: "))[6:])

    def close(self):
        self._http.close()


def test_a_screen_that_stalls_skips_states_and_then_gets_the_newest(serve, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_SECONDS", 3600)
    served, actions = serve(), 150
    with closing(Screen(served)) as stalled, closing(Screen(served)) as prompt:
        assert prompt.state()["seq"] == 0
        for seq in range(1, actions + 1):
            served.play("buyin Ann 1")
            assert prompt.state()["seq"] == seq
        seen = [stalled.state()["seq"]]
        while seen[-1] < actions:
            seen.append(stalled.state()["seq"])
    assert seen == sorted(set(seen))
    assert len(seen) < actions / 2


def test_a_quiet_stream_has_a_heartbeat_and_ends_properly_when_the_table_stops(serve, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_SECONDS", 0.01)
    served = serve()
    with closing(Screen(served)) as screen:
        screen.state()
        assert screen.body.read(7) == b"\n:\n\n:\n\n"
        served.stop()
        assert set(screen.body.read()) <= set(b":\n")
