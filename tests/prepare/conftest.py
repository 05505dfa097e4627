import shutil
import subprocess
import sys
from contextlib import chdir
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from tests.prepare.running import EXAMPLE_SPLITS, prepare


@pytest.fixture(scope="module", autouse=True)
def _preprocess_in_this_process():
    """The stock command still runs, but fairseq is imported once rather than for five seconds a test."""

    def run(command, cwd, **unused):
        from fairseq_cli import preprocess

        with chdir(cwd), patch.object(sys, "argv", command[2:]), patch.object(preprocess.logger, "handlers", []):
            preprocess.cli_main()
            for handler in preprocess.logger.handlers:
                handler.close()
        return subprocess.CompletedProcess(command, 0)

    with patch("headgen_plugin.lab.prepare.binarize.subprocess", SimpleNamespace(run=run)):
        yield


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """The example corpus as a data directory, to be read only."""
    return prepare(tmp_path_factory.mktemp("prepared") / "data", *EXAMPLE_SPLITS).data


@pytest.fixture
def copy(prepared, tmp_path):
    return shutil.copytree(prepared.folder, tmp_path / "data")
