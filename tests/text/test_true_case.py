import pytest

from headgen_plugin.desk.text.true_case import true_case

LEXICON = {"police", "arrested", "man", "jailed", "mayor", "resigned", "fraud", "protests", "began", "ice", "china"}
NAMES = {"nato": "NATO", "iraq": "Iraq", "monday": "Monday", "china": "China"}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("POLICE have arrested a man.", "Police have arrested a man."),
        ("A MAN has been jailed.", "A man has been jailed."),
        ("BRACKWELL police arrested a man.", "Brackwell police arrested a man."),
        ("TAMSEY police came.|They left Tamsey.", "Tamsey police came.|They left Tamsey."),
        ("MAYOR IDA O'BRIEN RESIGNED ON MONDAY.", "Mayor Ida O'Brien resigned on Monday."),
        ("THE US AND NATO JAILED IRAQ'S MAYOR.", "The US and NATO jailed Iraq's mayor."),
        ("MCKAY OF THE BBC RESIGNED.|He left the U.S.", "McKay of the BBC resigned.|He left the U.S."),
        ("protests began in montreal and china.", "Protests began in Montreal and China."),
    ],
)
def test_case_is_restored(given, expected):
    assert true_case(given.split("|"), LEXICON, NAMES) == expected.split("|")


@pytest.mark.parametrize(
    "text",
    [
        "NATO has arrested a man.",
        "WHO says that ICE is wrong.",
        "ICE arrested a man.",
        "FIFA arrested a man.",
        "MAN jailed a mayor.|The lorry maker MAN said so.",
        "Police came.|see the mayor for more",
        "",
    ],
)
def test_acronyms_and_ordinary_copy_are_left_alone(text):
    assert true_case(text.split("|"), LEXICON, NAMES) == text.split("|")
