"""The page of `trace --html` must work in a browser. Run: browser.py BINARY, with chromium on PATH."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

NAME = "</script><img src=x onerror=alert(1)> & co"
SMALL = {"board": ["S....", ".X...", "...X.", "X....", "..X.D"], "length": 18, "name": NAME}
STRIDED = {"board": ["S.....", "..X...", "......", "....X.", ".X....", ".....D"], "strides": [1, 2], "length": 24}
LARGE = {"board": ["S" + "." * 79, *["." * 40 + "X" + "." * 39] * 78, "." * 79 + "D"], "length": 3000}


def run(case, *args):
    ran = subprocess.run([sys.argv[1], *args], input=json.dumps(case), text=True, capture_output=True, check=True)
    return [json.loads(line) for line in ran.stdout.splitlines()]


def load(page, folder, case, *args):
    file = Path(folder) / "replay.html"
    run(case, "trace", "--html", str(file), *args)
    page.goto(file.as_uri())


def position(page):
    return int(page.input_value("#slider"))


def picture(page):
    return page.evaluate("document.querySelector('canvas').toDataURL()")


def counts(section):
    return [int(section.locator(name).inner_text().replace(",", "")) for name in (".nodes", ".cuts", ".hits")]


def check_counts_side_by_side(page, folder, case):
    load(page, folder, case, "--config", "classic", "--config", "full")
    page.keyboard.press("End")
    for section, config in zip(page.locator("section").all(), ["classic", "full"], strict=True):
        stats = run(case, "solve", "--config", config, "--output", "jsonl")[0]["stats"]
        assert section.locator("h2").inner_text() == config
        assert counts(section) == [stats["nodes"], sum(stats["pruned"].values()), stats["memo"]["hits"]]
    left, right = (section.bounding_box() for section in page.locator("section").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    page.keyboard.press("Home")
    assert counts(page.locator("section").first) == [0, 0, 0]


def check_controls(page, folder):
    load(page, folder, SMALL, "--config", "textbook")
    events = run(SMALL, "trace", "--config", "textbook", "--output", "jsonl")
    assert NAME in page.inner_text("h1") and NAME in page.title() and page.locator("img").count() == 0

    page.keyboard.press("c")
    at, cut = next((at, event) for at, event in enumerate(events, 1) if event["event"] == "cut")
    assert position(page) == at
    assert page.inner_text(".event b") == f"Cut at {cut['row']},{cut['col']} by {cut['technique']}."
    assert page.inner_text(".event span").endswith("length left.")

    at_cut = picture(page)
    page.keyboard.press("ArrowRight")
    assert position(page) == at + 1 and picture(page) != at_cut
    page.click("#step")
    page.click("#back")
    page.keyboard.press("ArrowLeft")
    assert position(page) == at and picture(page) == at_cut
    page.fill("#slider", str(len(events)))
    page.fill("#slider", str(at))
    assert picture(page) == at_cut
    page.keyboard.press("d")
    assert picture(page) != at_cut

    page.keyboard.press("Space")
    page.wait_for_function(f"document.getElementById('slider').value > {at}")
    page.keyboard.press("Space")
    paused = position(page)
    page.wait_for_timeout(600)
    assert position(page) == paused < len(events)
    page.select_option("#speed", "2000")
    page.click("#play")
    expect(page.locator("#slider")).to_have_value(str(len(events)), timeout=60_000)
    expect(page.locator("#play")).to_have_text("Play")


def check_usable_cells(page, folder):
    # The dead end at 0,3 and the walled-off 2,0 are ruled out at once, which leaves 0,1 0,2 1,1 1,2 2,2.
    load(page, folder, {"board": ["S...", "X..X", ".XDX"], "length": 4})
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".facts") == "length left 4 · distance 4 · usable 3 shaded + 2 white"


def check_large_and_capped(page, folder):
    load(page, folder, LARGE, "--config", "textbook+order", "--max-events", "500", "--node-limit", "1000")
    page.keyboard.press("End")
    assert position(page) == 500 and "Only the first 500 events" in page.inner_text(".ending")
    whole = picture(page)
    page.keyboard.press("z")
    assert picture(page) != whole


def main():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "chromium is not on PATH"
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, chromium_sandbox=os.geteuid() != 0, args=["--disable-gpu", "--disable-quic"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.endswith("/replay.html") or faults.append(request.url))
        check_controls(page, folder)
        check_usable_cells(page, folder)
        check_large_and_capped(page, folder)
        for case in (SMALL, STRIDED):
            check_counts_side_by_side(page, folder, case)
        assert not faults, faults
    print("the replay works in Chromium")


main()
