"""The examples of the manual, the README, the docstrings and the notebook."""

import doctest
import os
from pathlib import Path

import nbclient
import nbformat

import ferz
import ferz.constraint

# The tests may have been copied away from the checkout.
ROOT = Path(os.environ.get("FERZ_CHECKOUT") or Path(__file__).parents[3])


def test_the_examples_print_what_they_show():
    for page in ("docs/python.md", "docs/optimising.md", "README.md", "bindings/python/README-python.md"):
        blocks = [block.split("```")[0] for block in (ROOT / page).read_text().split("```pycon\n")[1:]]
        failed, tried = doctest.DocTestRunner().run(
            doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
        )
        assert failed == 0 < tried
    assert all(doctest.testmod(module).failed == 0 for module in (ferz, ferz.constraint))


def test_the_lesson_runs_and_shows_its_pictures():
    lesson = nbformat.read(ROOT / "bindings/python/lesson.ipynb", as_version=4)
    nbclient.NotebookClient(lesson, timeout=300).execute()
    shown = [output.get("data", {}) for cell in lesson.cells for output in cell.get("outputs", [])]
    pages = "".join(data.get("text/html", "") for data in shown)
    assert "<iframe" in pages and "<table" in pages and sum("image/svg+xml" in data for data in shown) >= 2
