"""Registering an architecture. tests/fairseq_layer/test_outside.py takes one through the commands."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import pytest
import torch

from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn import architectures
from headgen_plugin.lab.nn.architectures import ARCHITECTURES, THESIS_RECIPE, all_architectures, find_architecture
from headgen_plugin.lab.nn.batch import Encoded, collate
from headgen_plugin.lab.nn.decoder import DECODERS
from headgen_plugin.lab.nn.encoders import ENCODERS, DualEncoder
from headgen_plugin.lab.nn.extending import Architecture, Decoder, ModelConfig, T5Config, register_architecture
from headgen_plugin.released import nn as released
from tests.nn import outside
from tests.nn.networks import CONFIGS, inputs, previous, random_network

TABLES = (ARCHITECTURES, ENCODERS, DECODERS)


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """A folder of packages whose entry points haven't run. What a test registers is forgotten after it."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(architectures, "_run_entry_points", cache(architectures._run_entry_points.__wrapped__))
    with ExitStack() as stack:
        for table in TABLES:
            stack.enter_context(patch.dict(table))
        yield tmp_path
    sys.modules.pop("my_rows", None)


def test_a_mix_of_stock_parts_gets_the_thesis_s_recipe_and_a_small_form():
    for _ in range(2):
        register_architecture("mixed", ModelConfig(encoder="facts", combine="mean"))
    assert find_architecture("mixed").recipe == THESIS_RECIPE
    small = find_architecture("mixed_small").config
    assert (small.encoder, small.combine, small.hidden_dim, small.copy) == ("facts", "mean", 128, True)


@pytest.mark.parametrize(
    ("name", "row", "parts", "remedy"),
    [
        ("../up", ModelConfig(), {}, "use a-z, 0-9 and _"),
        ("lead", ModelConfig(), {}, "none of lead"),
        ("abs", ModelConfig(), {}, "choose another name"),
        ("mine", {"encoder": "dual"}, {}, "needs a ModelConfig"),
        ("mine", ModelConfig(encoder="new"), {}, "pass its class as encoder="),
        ("mine", ModelConfig(), {"encoder": DualEncoder}, "name yours with ModelConfig"),
        ("mine", ModelConfig(encoder="new", decoder="new"), {"encoder": DualEncoder, "decoder": int}, "of Frame"),
        ("mine", Architecture(T5Config(), THESIS_RECIPE), {"encoder": DualEncoder}, "leave them out"),
        ("mine", Architecture(ModelConfig(), {"optimizer": "adam"}), {}, "lacks lr, batch_size, max_epoch"),
        ("mine", Architecture(ModelConfig(), THESIS_RECIPE, preset="huge"), {}, "choose from"),
    ],
)
def test_a_bad_row_is_refused_and_leaves_nothing_behind(name, row, parts, remedy):
    before = [dict(table) for table in TABLES]
    with pytest.raises(UserError, match=remedy):
        register_architecture(name, row, **parts)
    assert list(TABLES) == before


@pytest.mark.parametrize("entry_point", ["tests.nn.outside:register", "my_rows"])
def test_an_entry_point_is_a_function_or_a_module(entry_point, site):
    (site / "my_rows.py").write_text("from tests.nn.outside import register\nregister()\n")
    outside.install(site, "my-rows", entry_point)
    assert find_architecture("bilinear").package == "my-rows"
    outside.register()
    assert all_architectures()["bilinear"].package == "my-rows"
    assert not all_architectures()["abs"].package


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("", "has no attribute 'register'"),
        ("def register(:", "SyntaxError"),
        ("from tests.nn.outside import *\ndef register(): register_architecture('abs', ModelConfig())", "already"),
    ],
)
def test_a_broken_entry_point_is_named_and_spares_the_stock_models(code, cause, site):
    (site / "my_rows.py").write_text(code)
    outside.install(site, "my-rows", "my_rows:register")
    assert find_architecture("abs").section
    with pytest.raises(UserError, match=f"my-rows .* my_rows:register .*{cause}.* pip uninstall my-rows"):
        all_architectures()


def test_a_stored_name_imports_nothing(site):
    (site / "my_rows.py").write_text("")
    with pytest.raises(UserError, match="from the package 'my_rows'; install it"):
        find_architecture("my_rows", "my_rows")
    with pytest.raises(UserError, match="install the package that adds it, or upgrade"):
        find_architecture("my_rows:register")
    assert "my_rows" not in sys.modules


def test_a_step_written_with_the_released_helpers_is_still_the_cgru_s(pipeline):
    class Earlier(Decoder):
        def stepper(self, attend):
            first, second = released.repeated_gru(self.first_cell), released.repeated_gru(self.second_cell)
            project = released.repeated_linear(self.second_cell.weight_ih, self.second_cell.bias_ih)
            return lambda projected, hidden: (second(project(attend(query := first(projected, hidden))), query),) * 2

    DECODERS["earlier"] = Earlier
    configs = CONFIGS["every part"], replace(CONFIGS["every part"], decoder="earlier")
    items, headlines = inputs(pipeline)
    scores = [random_network(config, pipeline)(collate(items), previous(headlines)).log_probs for config in configs]
    torch.testing.assert_close(*scores)


def test_the_released_projection_is_zero_at_padding():
    encoded = Encoded(torch.ones(1, 2, 3), torch.tensor([[True, False]]), torch.zeros(1, 2))
    assert released.at_real_positions(released.repeated(torch.ones(3, 1)), encoded).tolist() == [[[3], [0]]]
