"""A program written against the released main still finds its names, with their arguments in their places."""

import inspect
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "fixtures"
LINES = (FIXTURES / "released-names.txt").read_text().splitlines()
NAMES = {module: names for module, *names in map(str.split, LINES)}
"""Each module of 66bd2c3, with its public names and their positional arguments."""
RENAMED = [line.split() for line in (FIXTURES / "renamed-classes.txt").read_text().splitlines()]
"""Each class that has been renamed since dce1716: its module, its name there, and its name now."""


def fault(module, entry):
    name, is_function, arguments = entry.removesuffix(")").partition("(")
    try:
        found = reduce(getattr, name.split("."), module)
    except AttributeError:
        return f"{name} is gone"
    if not is_function:
        return None
    now = {key: value for key, value in inspect.signature(found).parameters.items() if key not in ("self", "cls")}
    before = list(filter(None, arguments.split(",")))
    positional = [key for key, value in now.items() if value.kind is value.POSITIONAL_OR_KEYWORD]
    required = [key for key in positional[len(before) :] if now[key].default is inspect.Parameter.empty]
    return f"{entry} takes {positional}" if positional[: len(before)] != before or required else None


@pytest.mark.parametrize("path", NAMES)
def test_a_released_module_has_its_names(path):
    module = import_module(f"headgen_plugin.{path}")
    assert list(filter(None, (fault(module, entry) for entry in NAMES[path]))) == []


def test_an_old_path_gives_the_same_objects_by_every_form_of_import():
    import headgen_plugin.text.terms  # isort: skip
    from headgen_plugin.vectors import store as old_store

    from headgen_plugin.desk.text import terms
    from headgen_plugin.lab.vectors import store

    assert (headgen_plugin.text.terms, old_store) == (terms, store)
    with pytest.raises(ModuleNotFoundError):
        import_module("headgen_plugin.text.nothing")


@pytest.mark.parametrize(("path", "old", "new"), RENAMED)
def test_a_renamed_class_keeps_its_released_name(path, old, new):
    module = import_module(f"headgen_plugin.{path}")
    assert getattr(module, old) is getattr(module, new)


def test_the_grounded_speller_keeps_its_released_attribute():
    from headgen_plugin.decoding.speller import GroundedSpeller

    speller = GroundedSpeller.__new__(GroundedSpeller)
    speller.from_article = words = object()
    assert speller.own is words
