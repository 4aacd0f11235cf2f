"""The page must work from disk, with no network. Run: page.py BINARY [CHECK...], with chromium on PATH."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "web" / "dist" / "exactpath.html"
BINARY = Path(sys.argv[1]).resolve()
NAME = "</script><img src=x onerror=alert(1)> it's $(id) \\n & co"
SMALL = {"board": ["S...", "....", "....", "...D"]}
expect.set_options(timeout=30_000)


def fragment(case, **view):
    return "#" + base64.urlsafe_b64encode(json.dumps({"sheet": {"case": case}, "view": view}).encode()).decode()


def visit(page, ending=""):
    page.goto("about:blank")
    page.goto(PAGE.as_uri() + ending)
    expect(page.locator("#show-open")).to_be_visible()


def saved(page):
    text = page.evaluate("location.hash")[1:]
    return json.loads(base64.urlsafe_b64decode(text + "=="))["sheet"]["case"]


def pick(page, group, value):
    page.locator(f"label:has([name={group}][value={value}])").click()


def says(page, text, where="#verdict"):
    expect(page.locator(where)).to_contain_text(text)


def enter(page, field, value):
    page.fill(field, str(value))
    page.press(field, "Tab")


def point(page, row, col):
    """The middle of a cell on the screen. Half a row or column further is one of its sides."""
    script = "([y, x]) => { const p = new DOMPoint(x, y).matrixTransform(board.getScreenCTM()); return [p.x, p.y] }"
    return page.evaluate(script, [row + 0.5, col + 0.5])


def drag(page, first, last):
    page.mouse.move(*point(page, *first))
    page.mouse.down()
    page.mouse.move(*point(page, *last))
    page.mouse.up()


def use(page, tool, *places):
    pick(page, "tool", tool)
    for place in places:
        page.mouse.click(*point(page, *place))


def command_output(page):
    page.click("#show-keep")
    command = page.input_value("#command")
    page.keyboard.press("Escape")
    return subprocess.run(command, shell=True, env={"PATH": str(BINARY.parent)}, text=True, capture_output=True, check=True).stdout.strip()


def check_examples(page):
    visit(page)
    says(page, "Yes: a path of 33 steps")
    expect(page.locator("#board .path")).to_have_count(1)
    for name, verdict in [
        ("HDU 1010", "Yes: a path of 5 steps"),
        ("SCAU 17973", "Yes: a path"),
        ("Why not", "No, there is no such path"),
        ("longest", "The longest has"),
        ("counted", "1,262,816 paths in all"),
        ("loop", "Yes: a loop of 32 steps"),
        ("Fences", "Yes: a path of 19 steps"),
        ("Zip", "Exactly one solution"),
    ]:
        page.select_option("#examples", page.locator("#examples option", has_text=name).get_attribute("value"))
        says(page, verdict)


def check_pointer(page):
    visit(page, fragment(SMALL))
    drag(page, (1, 0), (1, 3))
    says(page, "No, there is no such path")
    assert saved(page)["board"] == ["S...", "XXXX", "....", "...D"]
    page.click("#undo")
    says(page, "Yes")
    page.keyboard.press("Control+y")
    page.touchscreen.tap(*point(page, 1, 3))
    drag(page, (3, 3), (3, 0))
    says(page, "Yes")
    assert saved(page)["board"] == ["S...", "XXX.", "....", "D..."]
    pick(page, "tool", "fence")
    drag(page, (2.5, 1), (2.5, 2))
    use(page, "arrow", (0, 1.4))
    use(page, "order", (2, 2), (0, 2))
    says(page, "No,")
    use(page, "order", (2, 2), (2, 2))
    use(page, "number", (0, 1))
    says(page, "Yes: a path of 9 steps")
    assert command_output(page) == "YES RRRDDLLLD"
    case = saved(page)
    assert (len(case["fences"]), case["one_way"], case["via"], case["at"]) == (2, [[0, 1, "R"]], [[0, 2], [2, 2]], [[1, 0, 1]])
    use(page, "arrow", (0, 1.4))
    says(page, "No,")
    use(page, "erase", (0, 1.4))
    says(page, "Yes")
    use(page, "waypoint", (0, 3))
    says(page, "lost their numbers", "#message")
    page.click("#undo")
    enter(page, "#width", 2)
    assert (saved(page)["board"], saved(page)["via"]) == (["S.", "XX", "..", "D."], [])


def check_keyboard(page):
    visit(page, fragment(SMALL))
    page.focus("#board")
    for key in ["ArrowRight", "x", "ArrowDown", "w", "Shift+ArrowLeft", "ArrowDown", "1", "2", "a", "Shift+ArrowDown", "ArrowRight", "d"]:
        page.keyboard.press(key)
    case = saved(page)
    assert case["board"] == ["SX..", "....", "..D.", "...."]
    assert (case["via"], case["fences"], case["at"], case["one_way"]) == ([[1, 1]], [[1, 1, "L"]], [[11, 2, 1]], [[2, 1, "D"]])
    for _ in range(3):
        page.keyboard.press("Control+z")
    assert not saved(page)["at"] and saved(page)["fences"]


def check_questions(page):
    visit(page, fragment({"board": ["S..", "...", "..D"], "length": 8}))
    for place in ("Path 1 ·", "Path 2 ·", "Path 1 of 2 ·"):
        says(page, place, "#which")
        page.click("#another")
    page.click("#shorter")
    says(page, "checkerboard", "#argument")
    expect(page.locator("#board .dark")).to_have_count(1)
    pick(page, "ask", "longest")
    says(page, "The longest has 8 steps")
    pick(page, "ask", "count")
    says(page, "12 paths in all")
    assert command_output(page) == "4:6 6:4 8:2"
    page.click("#bars [value='6']")
    expect(page.locator("#moves")).to_have_text(re.compile("^[UDLR]{6}$"))
    page.check("#loop")
    says(page, "7 loops in all")
    enter(page, "#strides", "1,2")
    says(page, "A loop takes single steps", "#message")
    enter(page, "#strides", "1,x")
    says(page, "as in 1,2", "#message")
    page.uncheck("#loop")
    says(page, "12 paths in all")
    pick(page, "ask", "solve")
    pick(page, "extent", "all")
    page.check("#anyStart")
    says(page, "Yes: a path of 8 steps")
    before = page.locator("#work").inner_text()
    page.reload()
    expect(page.locator("#work")).to_have_text(before, use_inner_text=True)
    expect(page.locator("#anyStart")).to_be_checked()


def check_stop(page):
    visit(page, fragment({"board": ["." * 17] * 17, "start": "any", "strides": [1, 2]}, ask="count"))
    says(page, "nodes", "#count-job")
    page.click("#count-job button")
    says(page, "Stopped", "#count-job")
    enter(page, "#height", 1)
    says(page, "paths in all")


def check_watch(page):
    case = {"board": ["S....", ".X...", "...X.", "X....", "..X.D"], "length": 18}
    visit(page, fragment(case, tab="watch"))
    page.locator("#left .chip", has_text="memo").click()
    expect(page.locator(".run h2")).to_have_text(["textbook+memo", "full"])
    page.click("[name=last]")
    for nodes, config in zip(page.locator(".nodes").all(), ["textbook+memo", "full"], strict=True):
        record = subprocess.check_output([BINARY, "solve", "--config", config, "--output=jsonl"], input=json.dumps(case), text=True)
        expect(nodes).to_have_text(f"{json.loads(record)['stats']['nodes']:,}")


def check_puzzles(page):
    for kind, clues in [("order", "via"), ("steps", "at")]:
        visit(page, fragment(SMALL, tab="puzzle", kind=kind))
        says(page, "More than one solution")
        page.click("#make")
        says(page, "Exactly one solution")
        assert command_output(page) == "1"
        expect(page.locator("#board .path")).to_have_count(0)
        page.check("#showsSolution")
        expect(page.locator("#board .path")).to_have_count(1)
        case = saved(page)
        ends = [(row, line.find(end)) for row, line in enumerate(case["board"]) for end in "SD"]
        use(page, "erase", next(tuple(clue[-2:]) for clue in case[clues] if tuple(clue[-2:]) not in ends))
        says(page, "More than one solution")


def check_opening(page):
    visit(page)
    page.click("#show-open")
    page.set_input_files("#open-file", ROOT / "tests/data/inputs/length-utf16.txt")
    page.fill("[name=case]", "2")
    page.click("#open-submit")
    says(page, "case 2 of 2", "#message")
    says(page, "Yes: a path of 5 steps")
    page.evaluate("""() => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "1 . .\\n. . 4");
        document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }""")
    says(page, "“Numbers”", "#open-error")
    page.select_option("[name=numbers]", "steps")
    page.click("#open-submit")
    says(page, "Yes: a path of 5 steps")
    expect(page.locator("#height")).to_have_value("2")
    page.click("#show-open")
    page.select_option("[name=numbers]", "")
    short_row = ROOT / "tests/data/inputs/bad-short-row.txt"
    complaint = subprocess.run([BINARY, "solve", short_row], text=True, capture_output=True, check=False).stderr
    line, column, message = re.search(r":(\d+):(\d+): (.*)", complaint).groups()
    page.fill("[name=case]", "2")
    page.fill("#open-text", short_row.read_text())
    page.click("#open-submit")
    says(page, f"Line {line}, column {column}: {message}", "#open-error")
    page.fill("[name=case]", "")
    page.fill("#open-text", "S" + "." * 99 + "D")
    page.click("#open-submit")
    says(page, "the page takes up to 100×100", "#open-error")


def check_links(page):
    for ending, message in [
        (fragment(SMALL)[:-9], "damaged"),
        ("#%%%", "damaged"),
        (fragment(SMALL, tab="nowhere"), "damaged"),
        (fragment(SMALL, skipped=-1), "damaged"),
        (fragment({"board": 5}), "damaged"),
        (fragment({**SMALL, "via": [[9, 9]]}), "outside"),
        (fragment({"board": ["S" + "." * 200 + "D"]}), "up to 100×100"),
    ]:
        visit(page, ending)
        says(page, message, "#message")
        says(page, "Yes")


def check_keeping(page):
    visit(page, fragment({**SMALL, "name": NAME, "length": 6}))
    says(page, "Yes")
    expect(page.locator("#name")).to_have_value(NAME)
    assert command_output(page).startswith("YES")
    page.click("#show-keep")
    texts = []
    for button in ("#download-svg", "#download-jsonl"):
        with page.expect_download() as download:
            page.click(button)
        texts.append(Path(download.value.path()).read_text())
    assert NAME in " ".join(filter(str.strip, ET.fromstring(texts[0]).itertext())) and "class='path'" in texts[0]
    assert json.loads(texts[1]) == {**SMALL, "name": NAME, "length": 6, "strides": [1]}
    visit(page, "#" + page.input_value("#link").partition("#")[2])
    pick(page, "tab", "watch")
    says(page, NAME, ".replay h1")
    expect(page.locator("img")).to_have_count(0)


def check_ends_given_for_one_board_do_not_move_those_of_the_next(page):
    visit(page)
    page.click("#show-open")
    page.fill("[name=start]", "0,0")
    page.fill("[name=target]", "-1,-1")
    page.fill("#open-text", "...\n...\n...")
    page.click("#open-submit")
    says(page, "Yes: a path of 4 steps")
    page.click("#show-open")
    page.fill("#open-text", ".D.\n...\nS..")
    page.click("#open-submit")
    says(page, "Yes: a path of 3 steps")


def check_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    visit(page)
    for tab in ("watch", "puzzle", "ask"):
        pick(page, "tab", tab)
        expect(page.locator(".replay" if tab == "watch" else "#board")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), tab


def main():
    assert PAGE.stat().st_size < 3_000_000
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "chromium is not on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=os.geteuid() != 0, args=["--disable-gpu", "--disable-quic"])
        page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True, has_touch=True)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda request: request.url.startswith((PAGE.as_uri(), "blob:")) or faults.append(request.url))
        for name in sys.argv[2:] or [name for name in globals() if name.startswith("check_")]:
            globals()[name](page)
            assert not faults, (name, faults)
            print(name, flush=True)


main()
