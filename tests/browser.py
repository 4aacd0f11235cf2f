"""The page of `trace --html` must work in a browser. Run: browser.py BINARY, with chromium on PATH."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

SLIDER = "[type=range]"
PHONES = [(320, 480), (390, 664), (568, 280), (667, 331), (844, 340)]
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
    return int(page.input_value(SLIDER))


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


def check_clues_and_several_searches(page, folder):
    load(page, folder, SMALL)
    plain = picture(page)
    assert not page.is_visible(".clues")
    for clue in ({"fences": [[0, 1, "R"]]}, {"one_way": [[0, 1, "R"]]}, {"via": [[2, 2]]}, {"at": [[4, 2, 2]]}):
        load(page, folder, SMALL | clue)
        assert picture(page) != plain and page.is_visible(".clues") == ("via" in clue or "at" in clue)

    free = {"board": [".....", "..X..", ".....", ".X..."], "length": 17, "start": "any", "target": "any"}
    kinds = [event["event"] for event in run(free, "trace", "--config", "none", "--output", "jsonl")]
    load(page, folder, free, "--config", "none")
    page.fill(SLIDER, str(kinds.index("pause")))
    before = picture(page)
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".event b") == "Set aside."
    page.keyboard.press("End")
    assert page.inner_text(".event span").endswith("after 17 steps.")
    page.fill(SLIDER, str(kinds.index("pause")))
    assert picture(page) == before

    load(page, folder, free | {"length": 12, "loop": True})
    page.keyboard.press("End")
    assert page.inner_text(".event span").endswith("a loop of 12.")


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
    page.click("[name=step]")
    page.click("[name=back]")
    page.keyboard.press("ArrowLeft")
    assert position(page) == at and picture(page) == at_cut
    page.fill(SLIDER, str(len(events)))
    page.fill(SLIDER, str(at))
    assert picture(page) == at_cut
    page.keyboard.press("d")
    assert picture(page) != at_cut

    assert page.inner_text("output") == f"event {at} of {len(events)}"
    assert page.inner_text(".by-technique") == f"1 cut by {cut['technique']}"

    page.press("[name=step]", "Space")
    assert position(page) == at + 1 and page.inner_text("[name=play]") == "Play"
    page.press("[name=distances]", "Space")
    assert page.is_checked("[name=distances]") and page.inner_text("[name=play]") == "Play"
    page.click("canvas")
    page.keyboard.press("Space")
    page.wait_for_function(f"document.querySelector('{SLIDER}').value > {at + 1}")
    page.keyboard.press("Space")
    paused = position(page)
    page.wait_for_timeout(600)
    assert position(page) == paused < len(events)
    page.select_option("select", "2000")
    page.click("[name=play]")
    expect(page.locator(SLIDER)).to_have_value(str(len(events)), timeout=60_000)
    expect(page.locator("[name=play]")).to_have_text("Play")


def check_usable_cells(page, folder):
    # The dead end at 0,3 and the walled-off 2,0 are ruled out at once, which leaves 0,1 0,2 1,1 1,2 2,2.
    load(page, folder, {"board": ["S...", "X..X", ".XDX"], "length": 4})
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".facts") == "length left 4 · distance 4 · usable cells 3 shaded + 2 white"


def check_large_and_capped(page, folder):
    load(page, folder, LARGE, "--config", "textbook+order", "--max-events", "500", "--node-limit", "1000")
    page.keyboard.press("End")
    assert position(page) == 500 and "Only the first 500 events" in page.inner_text(".ending")
    whole = picture(page)
    page.keyboard.press("z")
    assert picture(page) != whole


def boxes(page, selector):
    return [element.bounding_box() for element in page.locator(selector).all()]


def check_phone(page, folder, width, height, configs):
    page.set_viewport_size({"width": width, "height": height})
    load(page, folder, SMALL, *[f"--config={config}" for config in configs])
    controls, boards = boxes(page, "footer :is(button, input, select)"), boxes(page, "canvas")
    for box in controls + boards:
        assert 0 <= box["x"] <= width - box["width"] and 0 <= box["y"] <= height - box["height"], (width, box)
    assert all(min(box["width"], box["height"]) >= 100 for box in boards), (width, boards)
    assert max(box["y"] + box["height"] for box in boards) <= min(box["y"] for box in controls)
    assert all(min(box["width"], box["height"]) >= 40 for box in boxes(page, "button"))
    # A finger stays where it is.
    button = page.locator("[name=cut]").bounding_box()
    for _ in range(3):
        before = position(page)
        page.touchscreen.tap(button["x"] + button["width"] / 2, button["y"] + button["height"] / 2)
        page.wait_for_function(f"document.querySelector('{SLIDER}').value > {before}")
        assert boxes(page, "footer :is(button, input, select)") == controls and boxes(page, "canvas") == boards


def check_numbers(page, folder):
    load(page, folder, {"board": ["S...", "....", "...D"], "length": 5})
    page.evaluate("() => { window.texts = []; CanvasRenderingContext2D.prototype.fillText = (text) => texts.push(text) }")
    page.keyboard.press("d")
    assert "".join(page.evaluate("texts")[-9:]) == "012" + "0123" + "SD"


def check_two_on_one_page(page, folder):
    load(page, folder, SMALL)
    script = (Path(__file__).parent.parent / "src/draw/replay/replay.js").read_text()
    page.add_script_tag(
        type="module",
        content=script
        + """document.querySelector("main").innerHTML = "<div style='height: 50%'></div>".repeat(2);
        for (const host of document.querySelectorAll("main > div")) mountReplay(host, JSON.parse(data.textContent));""",
    )
    page.locator("[name=step]").nth(1).click()
    page.keyboard.press("ArrowRight")
    assert [slider.input_value() for slider in page.locator(SLIDER).all()] == ["0", "2"]


def main():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "chromium is not on PATH"
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, chromium_sandbox=os.geteuid() != 0, args=["--disable-gpu", "--disable-quic"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True, has_touch=True)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.endswith("/replay.html") or faults.append(request.url))
        check_controls(page, folder)
        check_usable_cells(page, folder)
        check_large_and_capped(page, folder)
        for case in (SMALL, STRIDED):
            check_counts_side_by_side(page, folder, case)
        check_numbers(page, folder)
        check_clues_and_several_searches(page, folder)
        check_two_on_one_page(page, folder)
        for width, height in PHONES:
            for configs in (["full"], ["textbook", "full"]):
                check_phone(page, folder, width, height, configs)
        assert not faults, faults
    print("the replay works in Chromium")


main()
