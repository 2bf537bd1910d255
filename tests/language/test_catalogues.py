"""The `.po` files against the source. After changing a text, run `make languages`."""

import shutil

import pytest

from faro_table.language import catalogue
from tools import catalogues

FILES = sorted(catalogue.FOLDER.glob("*.po"))


@pytest.fixture(scope="module")
def source():
    return catalogues.texts()


def test_the_promised_languages_are_there():
    assert {"en", "de", "es", "fr"} <= set(catalogue.CODES)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_no_entry_is_missing_or_stale(path, source):
    assert list(catalogues.faults(catalogues.load(path), source)) == []


def test_texts_are_found_in_python_templates_and_scripts(source):
    files = {path.rpartition(".")[2] for message in source for path, _ in message.locations}
    assert files == {"py", "html", "js"}
    assert source.get("{count} chip on {place}").pluralizable


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda po: po.delete("Place your bets"), "Not translated"),
        (lambda po: setattr(po["Place your bets"], "string", ""), "Not translated"),
        (lambda po: po["Place your bets"].flags.add("fuzzy"), "Not translated"),
        (lambda po: po.add("Gone from the source", "Weg"), "No longer used"),
        (lambda po: setattr(po["Deal {deal}"], "string", "Runde {runde}"), "placeholders"),
        (lambda po: setattr(po["chip"], "string", ("Chip",)), "plural forms"),
        (lambda po: po["Menu"].locations.clear(), "other files"),
    ],
)
def test_each_kind_of_fault_is_found(source, spoil, fault):
    german = catalogues.load(catalogue.FOLDER / "de.po")
    before = set(catalogues.faults(german, source))
    spoil(german)
    (found,) = set(catalogues.faults(german, source)) - before
    assert fault in found


def test_one_po_file_adds_a_language_with_its_own_plurals(tmp_path, monkeypatch):
    folder = shutil.copytree(catalogue.FOLDER, tmp_path / "catalogues")
    monkeypatch.setattr(catalogues, "FOLDER", folder)
    assert catalogues.main(["pl"]) == 1, "it is not translated yet"
    polish = catalogues.load(folder / "pl.po")
    polish["chip"].string = ("żeton", "żetony", "żetonów")
    catalogues.save(polish, folder / "pl.po")

    monkeypatch.setattr(catalogue, "FOLDER", folder)
    monkeypatch.setattr(catalogue, "CODES", (*catalogue.CODES, "pl"))
    language = catalogue.find("pl-PL")
    assert [language.ngettext("chip", "chips", n) for n in (1, 22, 112)] == ["żeton", "żetony", "żetonów"]
    assert language.for_scripts == {"chip": ["żeton", "żetony", "żetonów"]}
    assert (language.name, language.gettext("Menu")) == ("Polski", "Menu")
