import io
import pickle
from pathlib import Path

import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from headgen_plugin.desk.house.style import HouseStyle
from headgen_plugin.desk.house.widths import Units
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.errors import UserError

EXAMPLES = Path(__file__).parents[2] / "examples" / "styles"
BRITISH = (EXAMPLES / "british.toml").read_text("utf-8")


def loaded(folder, text):
    (folder / "desk.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return HouseStyle.load(folder / "desk.toml")


def font_file(kerning=-100):
    """1,000 units to the em. A and V are kerned as a pair, and T and o as classes."""
    advances = {".notdef": 500, "space": 250, "A": 700, "V": 600, "T": 550, "o": 400}
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(advances))
    builder.setupCharacterMap({32: "space", **{ord(name): name for name in "AVTo"}})
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in advances})
    builder.setupHorizontalMetrics({name: (width, 0) for name, width in advances.items()})
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Head"})
    builder.setupPost()
    addOpenTypeFeaturesFromString(builder.font, f"feature kern {{ pos A V {kerning}; pos [T V] [o] -50; }} kern;")
    builder.save(file := io.BytesIO())
    return file.getvalue()


def test_the_examples_load():
    american, british = (HouseStyle.load(EXAMPLES / name) for name in ("american.toml", "british.toml"))
    assert (american.case, dict(american.spell)["United States"]) == ("title", "U.S.")
    assert (british.case, dict(british.spell)["United States"]) == ("sentence", "US")
    assert [slot.kind for slot in british.slots_named(["push", "all"])][:3] == ["sentence", "headline", "headline"]


@pytest.mark.parametrize(
    "saved", ["\ufeff" + BRITISH, BRITISH.replace("\n", "\r\n"), BRITISH.replace(" = ", "\t=  ").rstrip()]
)
def test_a_file_is_the_same_style_however_it_was_saved(saved, tmp_path):
    assert loaded(tmp_path, saved).fingerprint == HouseStyle.load(EXAMPLES / "british.toml").fingerprint


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('bans = ["slam"]', "no key 'bans'; the nearest is ban"),
        ("[slots.web]\nmax_char = 60", r"no key 'max_char' in \[slots.web\]; the nearest is max_chars"),
        ("max_chars = 60", "belongs to a slot"),
        ('[slots.web]\nban = ["slam"]', "move it above the first"),
        ('[spell]\nban = ["slam"]', "move it above the first"),
        ('[spell]\ncase = "title"', "move it above the first"),
        ('ban = "slam"', "ban can't be 'slam': input should be a list"),
        ('never_name = ["?"]', "no word in it"),
        ('case = "upper"', "'sentence', 'title' or 'chicago'"),
        ('[slots.web]\nmax_chars = "60"', r"max_chars in \[slots.web\] can't be '60'"),
        ("[slots]\nweb = 60", "should be a table"),
        ("[slots.all]", "needs another name"),
        ("[slots.print]\nlines = 2", "needs either line_width"),
        ("[slots.print]\nline_width = nan", "line_width"),
        ('[slots.print]\nfont = "no.ttf"\nsize_pt = 9\nwidth_mm = 9', "can't read the font .*no.ttf"),
        ('[slots.print]\nfont = "desk.toml"\nsize_pt = 9\nwidth_mm = 9', "isn't a font"),
        ('[slots.push]\nkind = "sentence"\nmin_chars = 90', "never padded"),
        ('[spell]\nUSA = "US"\nUS = "U.S."', "give the last form"),
        ('ban = ["probe"]\n[spell]\ninquiries = "probes"', "'probe' is banned"),
        ("ban = [“slam”]", "isn't TOML: .*line 1.*straight quotes"),
        ('ban = ["café"]'.encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_a_mistake_is_refused_with_the_file_and_the_remedy(text, message, tmp_path):
    with pytest.raises(UserError, match=f"desk.toml.*{message}"):
        loaded(tmp_path, text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"style": "missing.toml"}, "can't read the style file"),
        ({"slots": ["wbe"]}, "choose from web, seo, print, push, all"),
        ({"slots": "web"}, "takes a list"),
        ({"style": {"ban": ["slam"]}, "require": ["slammed"]}, "'slam' is banned"),
        ({"style": {"never_name": ["Glenn Hatcher"]}, "keyword": "Hatcher's farm"}, "withholds that name"),
    ],
)
def test_a_request_at_odds_with_its_style_is_refused(options, message):
    with pytest.raises(UserError, match=message):
        Options(**options)


def test_headline_units_are_the_desk_s_count(tmp_path):
    assert [Units().width(text) for text in ("a", "lift", "mw", "A", "MW", "I 1.", "é", "e\u0301", "雨")] == [
        *(1, 2, 3, 1.5, 4, 2, 1, 1, 2)
    ]
    [slot] = loaded(tmp_path, '[units]\n" r" = 0.75').slots_named(["print"])
    assert slot.measure.width("a r") == 2.5


def test_a_font_is_measured_with_its_kerning_and_travels_with_the_style(tmp_path):
    text = '[slots.front]\nlines = 3\nfont = "Head.ttf"\nsize_pt = 72\nwidth_mm = 96'
    (tmp_path / "Head.ttf").write_bytes(font_file())
    style = loaded(tmp_path, text)
    (tmp_path / "Head.ttf").write_bytes(font_file(kerning=-90))
    assert loaded(tmp_path, text).fingerprint != style.fingerprint
    font = pickle.loads(pickle.dumps(style)).slots[0].measure
    ems = {"VA": 1.3, "AV": 1.2, "To Vo": 2.1, "雨": 1}
    assert {text: font.width(text) / 25.4 for text in ems} == pytest.approx(ems)
    assert font.family == "Head"
