import re
import shlex
from pathlib import Path

from tests.bundle.stored import headgen
from tests.scripts.shell import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_session_shown_is_what_the_commands_print(monkeypatch):
    monkeypatch.chdir(ROOT)
    [session] = re.findall(r"```console\n(.*?)```", README, re.DOTALL)
    (_, article), *writes = re.findall(r"^\$ (.*)\n((?:[^$].*\n)+)", session, re.MULTILINE)
    assert article == Path("examples/story.txt").read_text(encoding="utf-8")
    assert len(writes) == 2
    for command, shown in writes:
        assert headgen(*shlex.split(command)[1:]).out == shown


def test_links_lead_to_files():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == []
