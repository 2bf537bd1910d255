"""What a test table's journal says afterwards."""

import csv
import io

from faro_table.journal.reader import read
from faro_table.reports.evenings import find_evening
from faro_table.reports.export import Format, export
from faro_table.reports.report import report


def report_of(table, event=None):
    with read(table.path) as reader:
        return report(reader, find_evening(reader, event))


def exported(table, format, event=None, rate=None):
    out = io.StringIO()
    with read(table.path) as reader:
        export(reader, find_evening(reader, event), Format(format), out, rate)
    return out.getvalue()


def sheet(table, format, **options):
    return list(csv.DictReader(io.StringIO(exported(table, format, **options).removeprefix("\ufeff"))))
