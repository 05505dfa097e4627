import subprocess
import sys

import pytest

from headgen_plugin.desk.stages.options import Options
from headgen_plugin.errors import UserError


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": ["Amara Okonjo"], "max_chars": 11}, "takes 12 characters and max_chars is 11"),
        ({"require": ["Amara", "Okonjo"], "max_chars": 11}, "takes 12 characters"),
        ({"require": ["plant fires"], "ban": ["Fire"]}, "is required but 'Fire' is banned"),
        ({"require": "Okonjo"}, r"write require=\['Okonjo'\]"),
        ({"ban": "fire"}, "takes a list"),
        ({"ban": None}, "takes a list"),
        ({"require": [" ! "]}, "with a word in it"),
        ({"ban": [17]}, "must be text"),
        ({"min_chars": 50, "max_chars": 40}, "above max_chars"),
        ({"max_chars": 0}, "max_chars must be a whole number of at least 1"),
        ({"max_chars": "60"}, "whole number"),
        ({"candidates": 0}, "candidates"),
        ({"beam": True}, "beam"),
        ({"case": "upper"}, "model, sentence, title or chicago"),
        ({"boost": -0.1}, "boost"),
        ({"length_penalty": float("nan")}, "length_penalty"),
    ],
)
def test_a_bad_request_is_refused(options, message):
    with pytest.raises(UserError, match=message):
        Options(**options)


def test_required_phrases_are_tidied_and_merged():
    options = Options(require=["Okonjo", " Amara\tOkonjo", "port", "Port", "sport"], max_chars=23)
    assert options.require == ("Amara Okonjo", "port", "sport")


def test_options_and_results_import_without_torch():
    code = "import sys; from headgen_plugin.desk.stages import options, results; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
