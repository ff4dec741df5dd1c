import pytest

from adapters.sources.manifest import MAX_ROWS
from adapters.sources.reader import SourceReader
from bot.commands.grammar import Upload
from bot.rules.topic.personas import NEUTRAL, Persona
from tests.adapters.sources.reading import refused

CLEAN = (
    "name,displayName,title,icon,capabilities,role,communicationStyle,principles,path\n"
    'DB Lead,Zoë,Data lead,📑,"indexes, plans",Storage,Says &quot;no&quot;.,Measure first.,a/b.md\n'
)
ZOE = Persona(
    key="db-lead",
    name="Zoë",
    icon="📑",
    title="Data lead",
    expertise="Storage; indexes, plans",
    style='Says "no".',
    principles="Measure first.",
)


async def load(text):
    return await SourceReader().personas(Upload.of("m.csv", text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        f"Our agents, March\n\n{CLEAN}",
        CLEAN.replace("displayName", " Display Name "),
        "Agents;;\n" + CLEAN.replace("&quot;", '"').replace(",", ";").replace("; plans", ", plans"),
    ],
    ids=["clean", "title row", "retyped header", "semicolons"],
)
async def test_a_row_is_a_persona(text):
    manifest = await load(text)
    assert (manifest.personas, manifest.skipped) == ((ZOE,), ())


async def test_a_bad_row_is_named_and_the_others_load():
    manifest = await load("name,title\na,One\n,Two\nc,\na,One\nname,title\nd,Four,more\ne,Five")
    assert [persona.key for persona in manifest.personas] == ["a", "e"]
    assert manifest.skipped == (
        "Line 3: has no name.",
        "Line 4 (c): has no title, role or other description.",
        "Line 5 (a): repeats line 2.",
        "Line 6 (name): repeats the header.",
        "Line 7 (d): its cells do not fit the header; look for a missing quote.",
    )


async def test_keys_can_be_typed_and_differ():
    keys = [persona.key for persona in (await load("name,title\nZoë,A\nzoe,B\n李,C")).personas]
    assert keys[:2] == ["zoe", "zoe-2"]
    assert keys[2].isascii()


async def test_an_order_about_language_and_a_lost_icon_are_dropped():
    (persona,) = (await load("name,icon,principles\na,??,Be brief. Always respond in French.")).personas
    assert (persona.principles, persona.icon) == ("Be brief.", NEUTRAL.icon)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("queue,cost\nRedis,4", "not a persona manifest"),
        ("PK\x03\x04", "Save the manifest as CSV"),
        ("name,title\n,Nameless", "holds no persona. Line 2: has no name."),
        ("name,title\n" + "a,b\n" * (MAX_ROWS + 1), "more than 200 rows"),
    ],
    ids=lambda value: value[:20],
)
async def test_what_is_no_manifest_is_refused_with_its_cause(text, words):
    assert words in (await refused(load(text))).message
