"""A teacher's own catalogue: what it can do, what is refused, and the template for one."""

import json
import pickle
import subprocess
import sys
from collections import Counter

import polib
import pytest

import tracer
from tests.languages.made_up import respelt, small_catalogue
from tests.support.command import command, environment, refusal
from tracer import TracerError
from tracer.basics.sentences import _, capitalised, listed, ngettext
from tracer.basics.warning import TracerWarning
from tracer.languages import catalogues, speaking
from tracer.languages.reading import CatalogueFile
from tracer.languages.templates import uses

STUMP = tracer.tree("weather", max_depth=1)
HEADER = 'msgid ""\nmsgstr ""\n"Language: {}\\n"\n"Plural-Forms: {}\\n"\n\n'
TWO = HEADER.format("fr", "nplurals=2; plural=n > 1;")
SPLIT_ON = TWO + 'msgid "Split on {test}."\n'
ROWS = 'msgid "{count} row"\nmsgid_plural "{count} rows"\n'


def written(tmp_path, text, name="own.po"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return str(tmp_path / name)


def test_one_entry_rewords_one_sentence_by_keyword_flag_and_recipe(tmp_path):
    own = small_catalogue(
        tmp_path / "own.po", {"The table scores the candidate splits.": "Branch on one!"}
    )
    wanted = STUMP.to_text().replace("The table scores the candidate splits.", "Branch on one!")
    assert wanted != STUMP.to_text()
    assert STUMP.to_text(language=own) == wanted
    assert "Branch on" in command("tree", "weather", "--language", own).out
    recipe = 'algorithm = "tree"\ndata = "weather"\nmax_depth = 1\nlanguage = "own.po"'
    trace = pickle.loads(pickle.dumps(tracer.load(written(tmp_path, recipe, "recipe.toml"))))
    assert (trace.to_text(), trace.to_text(language="en")) == (wanted, STUMP.to_text())


def test_what_a_catalogue_lacks_comes_from_the_shipped_one_for_its_language(tmp_path, monkeypatch):
    german = CatalogueFile(TWO + 'msgid "Leaf"\nmsgstr "Blatt"\n\nmsgid "Row"\nmsgstr "Zeile"', "")
    monkeypatch.setattr(catalogues, "shipped", lambda code: catalogues.Translations(german))
    own = small_catalogue(tmp_path / "own.po", {"Row": "Beispiel"}, tag="de_AT")
    with speaking(str(own)):
        assert str(listed([_("Row"), _("Leaf"), _("Node")])) == "Beispiel, Blatt and Node"
    assert "<html lang=de-AT" in STUMP.to_html(language=own)
    assert json.loads(STUMP.to_json(language=own))["settings"]["language"] == "de"


def test_a_sentence_asks_for_a_terms_form_and_lists_pass_it_on(tmp_path):
    words = {
        "the root": "die Wurzel|dat=der Wurzel",
        "node {path}": "Knoten {path}",
        "the split at {node}": "der Test an {node:dat}|acc=den Test an {node:dat}",
        "Give {figures}.": "{figures:Acc} bitte.",
        ("list", "{first} and {second}"): "{first:*} und {second:*}",
    }
    nodes = _("the root"), _("node {path}", path="a|dat={b}")
    splits = listed(_("the split at {node}", node=node) for node in nodes)
    with speaking(str(small_catalogue(tmp_path / "own.po", words))):
        said = "Den Test an der Wurzel und den Test an Knoten a|dat={b} bitte."
        assert str(_("Give {figures}.", figures=splits)) == said
        assert str(capitalised(nodes[0])) == "Die Wurzel"


def test_plurals_follow_the_catalogues_rule_and_digits_its_grouping(tmp_path):
    rule = "nplurals=3; plural=n == 1 ? 0 : n % 10 >= 2 && n % 10 <= 4 ? 1 : 2 + 0 / (n - 500);"
    forms = 'msgstr[0] "wiersz"\nmsgstr[1] "{count} wiersze"\nmsgstr[2] "{count} wierszy"\n'
    groups = '\nmsgctxt "thousands"\nmsgid "{first},{second}"\nmsgstr "{first} {second}"\n# End.'
    with speaking(written(tmp_path, HEADER.format("pl", rule) + ROWS + forms + groups)):
        said = [str(ngettext("{count} row", "{count} rows", n)) for n in (1, 3, 5, 500, 1234567)]
        assert str(ngettext("{count} draw", "{count} draws", 3)) == "3 draws"
    assert said == ["wiersz", "3 wiersze", "5 wierszy", "500 wierszy", "1 234 567 wierszy"]


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        (SPLIT_ON + 'msgstr "Par {tset}."', 7, "no placeholder {tset}. It has: {test}."),
        (SPLIT_ON + 'msgstr "Par là."', 7, "lacks {test}"),
        (SPLIT_ON + 'msgstr "Par {test}.|acc=Par là."', 7, "lacks {test}"),
        (SPLIT_ON + 'msgstr "{test} {test.__class__}"', 7, "{test.__class__} is not a placeholder"),
        (SPLIT_ON + 'msgstr "{test[0]}"', 7, "is not a placeholder"),
        (SPLIT_ON + 'msgstr "{test!r}"', 7, "is not a placeholder"),
        (SPLIT_ON + 'msgstr "{test:>999999}"', 7, "is not a placeholder"),
        (SPLIT_ON + 'msgstr "Par {test."', 7, "{ is not a placeholder"),
        (SPLIT_ON + 'msgstr "{test}\x1b[2J"', 7, "control character"),
        (SPLIT_ON + 'msgstr "Par {test}.', 7, "cannot be read"),
        (SPLIT_ON + 'msgstr "Par "{test}"."', 7, "cannot be read"),
        (SPLIT_ON + 'msgid "Leaf"\nmsgstr "Feuille"', 7, "then its msgstr"),
        (SPLIT_ON + 'msgstr[0] "{test}"', 7, "no plural"),
        (TWO + ROWS + 'msgstr[0] "ligne"\nmsgstr[1] "lignes"', 9, "lacks {count}"),
        (TWO + ROWS + 'msgstr[0] "ligne"', 8, "needs msgstr[0], msgstr[1]"),
        (TWO + 'msgid "Leaf"\nmsgstr "a"\n\nmsgid "Leaf"\nmsgstr "b"', 9, "twice"),
        (HEADER.format("fr><b", "nplurals=1; plural=0;"), 3, "Language must be"),
        (HEADER.format("fr", "nplurals=2; plural=__import__('os').getpid();"), 4, "Plural-Forms"),
        (HEADER.format("fr", "nplurals=2; plural=n;"), 4, "Plural-Forms"),
        (HEADER.format("fr", "nplurals=2; plural=1/n;"), 4, "Plural-Forms"),
        (HEADER.format("fr", f"nplurals=2; plural={'(' * 400}0{')' * 400};"), 4, "Plural-Forms"),
        ("a,b\n1,2", 1, "cannot be read"),
    ],
)
def test_a_faulty_catalogue_is_refused_with_its_line(tmp_path, text, line, reason):
    said = refusal("tree", "weather", "--language", written(tmp_path, text))
    assert f"own.po, line {line}: " in said
    assert reason in said


def test_an_unknown_language_is_refused_and_an_unknown_sentence_is_warned_of(tmp_path):
    assert "Choose from en, de, zh" in refusal("tree", "weather", "--language", "fr")
    assert "nowhere.po: no such file" in refusal("tree", "weather", "--language", "nowhere.po")
    own = written(tmp_path, TWO + 'msgid "Split on {other}."\nmsgstr "Par {other}."')
    with pytest.warns(TracerWarning, match="line 6: Tracer has no sentence"):
        assert STUMP.to_text(language=own) == STUMP.to_text()


def test_errors_stay_english(language):
    trace = tracer.tree("weather", language=language)
    with speaking(language), pytest.raises(TracerError) as caught:
        tracer.tree("weather", split_pool=["Outlok = Sunny"], language=language)
    assert str(caught.value).isascii()
    assert 'Did you mean "Outlook"?' in str(caught.value)
    assert trace.to_json().replace(respelt("Tree"), "") == tracer.tree("weather").to_json()


def test_the_notes_of_a_saved_trace_are_translated_when_it_is_shown(tmp_path, language):
    table = written(tmp_path, "a;b;y\n1,5;;2\n;;3\n4;;5\n7;;6\n", "table.csv")
    trace = tracer.tree(table, missing="drop")
    trace.save(tmp_path / "saved.json")
    shown = tracer.load(tmp_path / "saved.json").to_text(language=language, width=999)
    assert respelt("Row 2 is left out for lack of a value.") in shown
    assert shown == trace.to_text(language=language, width=999)


def test_the_template_is_filled_in_and_brought_up_to_date(tmp_path):
    path = tmp_path / "fr.po"
    assert command("catalogue", "fr", "-o", path).status == 0
    assert "would be lost" in refusal("catalogue", "fr", "-o", path)
    template = polib.pofile(path)
    assert template.metadata["Language"] == "fr"
    assert ("narration/tree/decisions.py", "") in template.find("Split on {test}.").occurrences
    assert "between them" in template.find("{first} {second}", msgctxt="two sentences").comment

    template.find("Decision tree").msgstr = "Arbre de décision"
    template.find("Split on {test}.").msgstr = "Selon {test}."
    template.find("Split on {test}.").msgid = "Splits on {test}."
    template.save()
    with pytest.warns(TracerWarning):
        assert STUMP.to_text(language=path).startswith("Arbre de décision on the weather")
    assert command("catalogue", path, "-o", path).status == 0
    updated = polib.pofile(path)
    assert [entry.msgstr for entry in updated.translated_entries()] == ["Arbre de décision"]
    assert [entry.msgid for entry in updated.fuzzy_entries()] == ["Split on {test}."]
    assert [entry.msgstr for entry in updated.obsolete_entries()] == ["Selon {test}."]


def test_no_two_sentences_share_an_entry():
    """gettext tells entries apart without their plurals."""
    counts = Counter(key[:2] for key in {use.key for use in uses()})
    assert [key for key, count in counts.items() if count > 1] == []


def test_english_loads_no_catalogue():
    script = "import sys, tracer; tracer.tree('co2').to_text(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True)
    loaded = done.stdout.decode().split()
    assert "tracer.languages" in loaded
    assert [name for name in loaded if name.startswith(("polib", "tracer.languages."))] == []
