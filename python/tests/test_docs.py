import doctest
import re
import runpy

import exactpath as ep


def test_every_example_in_the_manual_prints_what_it_shows(root, monkeypatch):
    monkeypatch.chdir(root)
    blocks = re.findall(r"```pycon\n(.*?)```", (root / "docs" / "python.md").read_text(), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "python.md", None, 0)
    for result in [doctest.DocTestRunner().run(examples), doctest.testmod(ep)]:
        assert result.attempted > 0 and result.failed == 0


def test_everything_public_has_a_docstring():
    items = [getattr(ep, name) for name in ep.__all__ if name != "__version__"]
    members = [member for item in items if isinstance(item, type) for name, member in vars(item).items() if not name.startswith("_")]
    assert [item for item in items + members if not item.__doc__] == []


def test_the_study_ends_in_a_plot(root, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MPLBACKEND", "agg")
    runpy.run_path(root / "python" / "examples" / "study.py")["main"](tmp_path / "study.png")
    assert (tmp_path / "study.png").read_bytes().startswith(b"\x89PNG") and "textbook+flood" in capsys.readouterr().out
