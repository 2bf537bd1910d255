"""Closing up: cashing out, the report, downloads and past events. All of it is the organiser's."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, Response, render_template, request, url_for

from faro_table.errors import Malformed, quote, suggest
from faro_table.game.commands import MAX_NAME
from faro_table.game.odds import SPLITS_PER_DEAL
from faro_table.game.rules import MAX_CHIPS
from faro_table.hall.parts import Part, remembered_parts
from faro_table.journal import losses
from faro_table.journal.reader import JournalReader, read
from faro_table.reports.deals import MARKS
from faro_table.reports.evenings import Evening, evenings, find_evening
from faro_table.reports.export import KINDS, Format, export, file_name
from faro_table.reports.plot import plot
from faro_table.reports.report import report
from faro_table.table.branding_view import face_view
from faro_table.web.api.answers import ExportQuery
from faro_table.web.api.described import described
from faro_table.web.site import organiser_only, site
from faro_table.wording.narrator import rules_in_words

closing_pages = Blueprint("closing", __name__)

_one_at_a_time = threading.Lock()


@closing_pages.get("/closing")
@organiser_only
def closing() -> str:
    with read(site().folder.journal) as reader:
        *past, present = evenings(reader)
    return render_template(
        "closing.html",
        present=present,
        past=past[::-1],
        kinds=KINDS,
        longest_name=MAX_NAME,
        most_chips=MAX_CHIPS,
    )


@closing_pages.get("/closing/report")
@organiser_only
def printable_report() -> str:
    number, rate = _number("event"), _number("chips_per_ticket")
    with _journal() as reader:
        evening = find_evening(reader, number)
        figures = report(reader, evening, rate, _tables(reader, evening), losses.recorded(site().folder))
        is_present = evening == find_evening(reader)
    address = url_for(".printable_report", event=evening.number, chips_per_ticket=rate)
    return render_template(
        "report.html",
        face=face_view(figures.face),
        reload_from=address if is_present else "",
        report=figures,
        plot=plot(figures.course) if figures.course else None,
        marks=MARKS,
        splits_per_deal=SPLITS_PER_DEAL,
        rules_in_words=rules_in_words,
    )


@closing_pages.get("/api/export")
@described("An event as a file.", query=ExportQuery, files=tuple(kind.media_type for kind in KINDS.values()))
@organiser_only
def download() -> Response:
    """An `event` (default: the present one) in a `format`: csv, ledger, json or script."""
    number, rate, format, text = _number("event"), _number("chips_per_ticket"), _format(), io.StringIO()
    with _journal() as reader:
        evening = find_evening(reader, number)
        export(reader, evening, format, text, rate, _tables(reader, evening), losses.recorded(site().folder))
    attachment = {"Content-Disposition": f'attachment; filename="{file_name(evening, format)}"'}
    return Response(text.getvalue(), mimetype=KINDS[format].media_type, headers=attachment)


def _tables(reader: JournalReader, evening: Evening) -> list[Part]:
    if evening == find_evening(reader):
        return site().hall.tables
    return remembered_parts(site().folder.path, evening.cuts[0])


@contextmanager
def _journal() -> Iterator[JournalReader]:
    """Open the journal for one request at a time. Reading a whole event is slow, and could delay a card."""
    with _one_at_a_time, read(site().folder.journal) as reader:
        yield reader


def _number(name: str) -> int | None:
    if not (text := request.args.get(name)):
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10 and 1 <= int(text) <= MAX_CHIPS):
        raise Malformed(f"{name} cannot be {quote(text)}. Give a whole number from 1 to {MAX_CHIPS:,}.")
    return int(text)


def _format() -> Format:
    text = request.args.get("format", Format.CSV)
    if text not in KINDS:
        raise Malformed(f"The format {quote(text)} is not known. {suggest(text, KINDS)}")
    return Format(text)
