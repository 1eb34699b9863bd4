"""Tables and charts of figures in Chromium."""

import json

import pytest

EXAMPLE = """
import json
rows = {"a step with a name that is too long for one line of a phone": 1234.5, "short": 0.125}
for row, time in rows.items():
    for n, column in enumerate(("first", "second", "third", "fourth", "fifth"), 1):
        figure = {"name": f"{row}/{column}", "value": time / n, "unit": "ms", "shape": len(row)}
        print("measured:", json.dumps(figure | {"timed": False}))
"""
PAGE = """
.. measured-from:: ../a.py

It takes :measured:`short/first`.

.. measured-table::

.. measured-chart::
"""
# Where the decimal point of each of a column's numbers is, or would be.
POINTS = """cells => cells.map(cell => {
  const text = cell.firstChild, range = document.createRange();
  range.setStart(text, 0);
  range.setEnd(text, text.data.split(".")[0].length);
  return range.getBoundingClientRect().right;
})"""


def test_figures_fit_a_phone_line_up_and_are_accessible(project, visit):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    project.write("a.py", EXAMPLE)
    project.append("docs/guide.rst", PAGE)
    assert project.build().findings == []
    assert "doxproof-figures.css" not in (project.site / "index.html").read_text()
    for scheme in ("light", "dark"):
        page = visit(project.site, "guide.html", width=360, scheme=scheme)
        found = axe.run(page, "article").response["violations"]
        assert [violation["id"] for violation in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    boxes = [text.bounding_box() for text in page.locator("article svg text").all()]
    assert all(box["x"] >= 0 and box["x"] + box["width"] <= 360 for box in boxes)
    assert min(box["height"] for box in boxes) >= 12
    first, second = page.eval_on_selector_all("td:nth-child(2) p", POINTS)
    assert first == pytest.approx(second, abs=0.6)
    page.click("a.doxproof-figure")
    page.wait_for_url("**/a.py.html#figures")
    assert page.locator("#figures + div td.doxproof-number").count() == 10


def test_a_long_unit_and_a_wide_name_leave_room_for_the_bars(project, visit):
    name, unit = "共有メモリで行う行列の転置" * 3, "thousands of elements a second a block"
    report = json.dumps({"name": name, "value": 12345, "unit": unit, "timed": False})
    project.write("a.py", f"print('measured:', {report!r})")
    project.append("docs/guide.rst", ".. measured-chart:: ../a.py")
    assert project.build().findings == []
    page = visit(project.site, "guide.html", width=360)
    assert page.locator("article svg rect").bounding_box()["width"] > 200
    boxes = [text.bounding_box() for text in page.locator("article svg text").all()]
    assert all(box["x"] + box["width"] <= 360 for box in boxes)
    assert page.inner_text(".doxproof-legend").strip() == f"value ({unit})"


def test_a_table_that_fits_has_no_scroll_bar(project, visit):
    project.write("a.py", EXAMPLE)
    project.append("docs/guide.rst", ".. measured-table:: ../a.py\n   :select: short/first\n")
    assert project.build().findings == []
    page = visit(project.site, "guide.html", width=1300)
    assert page.eval_on_selector(".doxproof-figures", "e => e.scrollWidth - e.clientWidth") == 0
