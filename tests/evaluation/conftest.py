import sys

import pytest

from headgen_plugin.cli import main


@pytest.fixture
def headgen(monkeypatch, capsys, tmp_path):
    """Run the command in a scratch folder. Gives its stdout, or its stderr if it is expected to fail."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["headgen", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        if status:
            assert out == ""
        return err if status else out

    return run
