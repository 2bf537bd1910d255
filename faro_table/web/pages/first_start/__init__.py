"""First start: from a new table to its first card. Every choice is stored as a setting."""

from faro_table.web.pages.first_start.lamps import lamp_order_pages
from faro_table.web.pages.first_start.reader import reader_search_pages
from faro_table.web.pages.first_start.steps import first_start_pages

FIRST_START = (first_start_pages, reader_search_pages, lamp_order_pages)
