"""The route that tells a deal in plain words, for the real table and the practice one alike."""

from flask import Blueprint, request

from faro_table.errors import Malformed, quote
from faro_table.reports.history import tell_deal
from faro_table.table.table import Table
from faro_table.web.api.answers import HistoryQuery, HistoryView
from faro_table.web.api.described import described
from faro_table.web.site import dealer_only


def add_history(api: Blueprint, table: Table) -> None:
    @api.get("/history")
    @described("A deal in words; by default the latest.", query=HistoryQuery)
    @dealer_only
    def history() -> HistoryView:
        number, told = tell_deal(table.entries(_deal_asked()))
        return {"deal": number, "entries": told}


def _deal_asked() -> int | None:
    if (text := request.args.get("deal")) is None:
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Malformed(f"{quote(text)} is not a deal's number. Deals count from 1.")
    return int(text)
