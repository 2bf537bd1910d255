"""A crowded event with the longest of everything, and a script that finds what a screen cannot show of it."""

import io
from itertools import cycle

from PIL import Image, ImageDraw

from faro_table.game.cards import DECK

EVENT = "Wohltätigkeitsabend der Feuerwehr Wörgls"
THANKS = (
    "Mit herzlichem Dank an die Sparkasse Oberammergau, die Bäckerei Müller-Lüdenscheidt und alle "
    "Helferinnen und Helfer 2026"
)
SPOTS = ("3", "2", "A-5-9", "high", "9-10", "2", "3", "K/4")


def names(count):
    return [f"Alexandra Wilhelmine von Hohenzollern {number:02}" for number in range(count)]


def logo(ink="#101060"):
    """A wide one, on nothing."""
    picture, file = Image.new("RGBA", (900, 400)), io.BytesIO()
    pen = ImageDraw.Draw(picture)
    pen.ellipse((100, 100, 300, 300), fill=ink)
    pen.text((320, 110), "Fair", fill=ink, font_size=170)
    picture.save(file, "PNG")
    return file.getvalue()


def give_a_face(served):
    served.play(f'name "{EVENT}"; thanks "{THANKS}"; accent 7a1f8f')
    served.dealer.post("/api/face/logo", content=logo()).raise_for_status()


def scenes(players):
    """Each scene's name, the script that leads to it, and something that the board then shows."""

    def for_all(line):
        spots = zip(players, cycle(SPOTS))
        return ";".join(line.format(f'"{name}"', 900 + 70 * n, spot) for n, (name, spot) in enumerate(spots))

    def deal(cards):
        return f"deal {' '.join(map(str, cards))}"

    fixes = "fix 1 A; fix 51 JC; fix 51 QC; fix 51 JC settle"
    return [
        ("welcome", "", "#lesson li"),
        ("no leaders", f"{for_all('buyin {0} 100000')}; new; deal AS; void", "#audit"),
        ("turn", f"new; deal AS; {for_all('bet {0} {1} {2}')}; {deal(DECK[1:3])}", "#results li"),
        ("calling", f"{deal(DECK[3:49])}; {for_all('call {0} {1} K Q')}", ".call-box .stake"),
        ("over", "deal KC QC", "#audit:has(code:not(:empty))"),
        ("corrected", fixes, "#changes li:nth-child(2)"),
        (
            "prizes",
            f'{for_all("cashout {0}")}; rate 100; raffle; draw "QS 7H 2C 9D 10S"',
            "#drawn-how:not(:empty)",
        ),
    ]


FAULTS = """async ([scrolls, leastPixels]) => {
    await document.fonts.ready;
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const inside = (a, b, slack) =>
        a.left > b.left - 2 && a.right < b.right + 2 && a.top > b.top - slack && a.bottom < b.bottom + slack;
    const screen = new DOMRect(0, -scrollY, innerWidth, scrolls ? 1e6 : innerHeight);
    const faults = new Set(), lines = [];
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode, holder = text.parentElement, range = new Range();
        if (!text.data.trim() || holder.closest("svg, select, .spoken, .plaque, #name")) continue;
        if (!holder.checkVisibility({visibilityProperty: true})) continue;
        const size = parseFloat(getComputedStyle(holder).fontSize), words = text.data.trim().slice(0, 30);
        if (size < leastPixels && !holder.closest("nav, .casekeeper .tag")) faults.add(`too small: ${words}`);
        range.selectNode(text);
        for (const box of range.getClientRects()) {
            if (!inside(box, screen, size / 3)) faults.add(`off the screen: ${words}`);
            for (let around = holder; around !== document.body; around = around.parentElement) {
                const clips = getComputedStyle(around).overflow !== "visible";
                const room = around.getBoundingClientRect();
                if (clips && !inside(box, room, size / 3)) faults.add(`cut: ${words}`);
            }
            if (!holder.closest(".stake")) lines.push({box, words, size});
        }
    }
    const chips = [...document.querySelectorAll(".box .stake")].map((each) => each.getBoundingClientRect());
    for (const line of lines) {
        const {left, right, top, bottom} = line.box, y = (top + bottom) / 2, edge = (bottom - top) / 6;
        const covers = (box) =>
            box.left < right - 2 && left + 2 < box.right && box.top < y + edge && y - edge < box.bottom;
        const others = lines.filter((other) => other.words !== line.words && other.size <= line.size);
        if ([...chips, ...others.map(({box}) => box)].some(covers)) faults.add(`covered: ${line.words}`);
    }
    return [...faults];
}"""
"""It takes whether the page may scroll, and the least size of type. A phone may cut its own name."""
