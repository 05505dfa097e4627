import re
import shlex
from pathlib import Path

from tests.bundle.stored import headgen
from tests.scripts.shell import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")
[SESSION] = re.findall(r"```console\n(.*?)```", README, re.DOTALL)
STEPS = re.findall(r"^\$ (.*)\n((?:[^$].*\n)+)", SESSION, re.MULTILINE)


def prints(command, shown):
    """Apart from the support, which the `words` checker doesn't give."""
    printed, shown = (re.sub(r" \(0\.\d+\)", "", text) for text in (headgen(*shlex.split(command)[1:]).out, shown))
    return printed == shown


def test_the_article_and_the_check_shown_are_real(monkeypatch):
    """test_best.py runs the session with the models that it shows."""
    monkeypatch.chdir(ROOT)
    (command, article), _, check = STEPS
    assert article == Path(command.split()[1]).read_text(encoding="utf-8")
    assert prints(*check)


def test_links_lead_to_files():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == []
