"""What must be true of a screen in any browser."""

MISDRAWN = """(() => {
    const boxes = (selector) => [...document.querySelectorAll(selector)]
        .map((each) => each.getBoundingClientRect()).filter((box) => box.height);
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const inside = (a, b) =>
        a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
    const cards = boxes("#turn .holder"), spades = boxes(".on-card"), lamps = boxes(".lamp");
    const covers = (card) => boxes("#settle").some((list) => overlap(card, list));
    const onTop = (node) => {
        const box = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    };
    return Object.entries({
        "the turn has two cards": cards.length === 2 && cards.every((card) => card.width > 40),
        "the cards keep to their place": cards.every((card) => inside(card, boxes("#turn")[0])),
        "the cards are clear of the list": !cards.some(covers),
        "each line to settle can be seen": [...document.querySelectorAll("#settle li")].every(onTop),
        "the layout has thirteen spades": spades.length === 13 && spades.every((spade) => spade.width > 35),
        "the spades keep to the layout": spades.every((spade) => inside(spade, boxes(".layout")[0])),
        "the lamps can be seen": lamps.length === 52 && lamps.every((lamp) => lamp.width > 8),
        "nothing runs off the side": document.documentElement.scrollWidth <= innerWidth,
        "no dialog shows": !boxes("dialog").length,
        "the browser is not called too old": !boxes("#too-old").length,
    }).filter(([, holds]) => !holds).map(([claim]) => claim);
})()"""
"""A script that gives each of these claims that is false."""
