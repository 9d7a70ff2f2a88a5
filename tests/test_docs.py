"""The docs' examples run, their links lead somewhere, and the lesson says what its pages say."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

import pointnull_core as pn
from tests.support import ROOT, app, frame

DOCS = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
LESSON = re.findall(
    r"\((http://localhost:8501/[^)]*)\)(?: \|.*\| (.*) \|)?", (ROOT / "docs/teaching.md").read_text("utf-8")
)


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_examples_run_and_links_exist(doc, monkeypatch):
    monkeypatch.chdir(ROOT)
    text, scope = doc.read_text("utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, scope)
    targets = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [target for target in targets if not (doc.parent / target).exists()] == []


def test_every_public_name_is_documented():
    text = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in pn.__all__ if name not in text] == []


@pytest.mark.parametrize(("link", "answer"), LESSON, ids=[link.split("/", 3)[3] for link, _ in LESSON])
def test_a_link_of_the_lesson_opens_on_its_figures(link, answer):
    address = urlsplit(link)
    at = app(address.path.strip("/"), **dict(parse_qsl(address.query)))
    assert not at.warning
    view = frame(at)
    shown = [float(x) for x in re.findall(r"\d+\.\d+", f"{view['sentence']} {view['readouts']}")]
    for figure in re.findall(r"\d+\.\d+", answer):
        assert any(abs(x - float(figure)) <= 0.5 * 10 ** -len(figure.partition(".")[2]) for x in shown), figure
