"""The page's script, in headless Chromium."""

import html
import json
import re
import shutil
import subprocess

import pytest
from pages import plot

USER = """<script>onload = () => {
const column = (index) => [...document.querySelectorAll("tbody tr")].map((row) => row.cells[index].textContent);
const section = [...document.querySelectorAll("section")].at(-1);
const cycles = section.querySelectorAll("th button")[3];
const seen = {drawn: [...document.images].map((image) => image.naturalWidth > 0), first: column(3).length};
cycles.click();
seen.rising = column(3).slice(0, 2);
cycles.click();
seen.falling = column(3).slice(0, 2);
section.querySelector(".more").click();
seen.last = column(3).at(-1);
section.querySelector("input").value = "N499";
section.querySelector("input").dispatchEvent(new Event("input"));
seen.filtered = column(1);
document.title = JSON.stringify(seen);
}</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_tables_sort_and_filter_beyond_the_rows_shown(tmp_path):
    rows = "".join(f"n{index},ok,{7 * index + 2},0\n" for index in range(500))
    (tmp_path / "results.csv").write_text(f"name,status,cycles,pareto\nbad,failed,,0\n{rows}")
    plot(tmp_path)
    page = tmp_path / "report.html"
    page.write_text(page.read_text(encoding="utf-8") + USER, encoding="utf-8")
    options = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={tmp_path}/profile"]
    done = subprocess.run(
        ["chromium", *options, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=120
    )
    assert json.loads(html.unescape(re.search("<title>(.*)</title>", done.stdout)[1])) == {
        "drawn": [True],
        "first": 400,
        "rising": ["2", "9"],
        "falling": ["3,495", "3,488"],
        "last": "",
        "filtered": ["n499"],
    }
