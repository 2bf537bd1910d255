"""The lint rules refuse what a browser in .browserslistrc lacks. Each sample is one line."""

import json
import subprocess
from pathlib import Path

import pytest

from tests import needs

ROOT = Path(__file__).parents[3]
pytestmark = pytest.mark.slow

NEW_SCRIPT = """\
export const a = (list) => list.at(-1);
export const b = (list) => list?.findLast(Boolean);
export const c = (list) => list.toSorted();
export const d = (thing) => structuredClone(thing);
export const e = (thing) => Object.hasOwn(thing, "key");
export const f = (dialog) => dialog.showModal();
export const g = (node) => (node.inert = true);
export const h = (form) => form.requestSubmit();
export const i = (event) => event.submitter;
export const j = AbortSignal.timeout(1);
export const k = crypto.randomUUID();
export const l = navigator.wakeLock;
export const m = new window.BroadcastChannel("name");
export const n = /(?<=a)b/;
export const o = await fetch("/");
export class P { static { fetch("/"); } }
export const q = Promise.withResolvers();"""
OLD_SCRIPT = (
    'export const z = (node, state) => node?.replaceChildren(state.reason ?? "a".replaceAll("a", "b"));'
)

NEW_CSS = """\
a { width: max(1px, 1cqw); }
a { container-type: size; }
@container (min-width: 1px) { a { top: 0; } }
@media (width < 1px) { a { top: 0; } }
a:has(b) { top: 0; }
a:focus-visible { top: 0; }
a::backdrop { top: 0; }
a { height: 1dvh; }
a { color: color-mix(in srgb, red, blue); }
a { & b { top: 0; } }
a { translate: 1px; }
a { overflow-x: clip; }
a { display: flex; justify-content: end; }
a { grid-template-columns: subgrid; }
a { width: round(1px, 2px); }
@layer base { a { top: 0; } }"""
OLD_CSS = "a:is(.b) { inset: 0; gap: min(1px, 1vw); aspect-ratio: 1; }"


def lint(tool, *arguments, source):
    program = needs.file(ROOT / "node_modules/.bin" / tool, "npm, then run `npm install`")
    done = subprocess.run(
        [program, *arguments], input=source, cwd=ROOT, capture_output=True, text=True, check=False
    )
    (report,) = json.loads(done.stdout or done.stderr)
    return report


def refused(source, findings):
    lines = {finding["line"] for finding in findings}
    return [line for number, line in enumerate(source.splitlines(), 1) if number in lines]


def test_eslint_refuses_each_script_that_is_too_new():
    source = f"{NEW_SCRIPT}\n{OLD_SCRIPT}"
    name = "faro_table/web/static/js/sample.js"
    report = lint("eslint", "--format=json", "--stdin", f"--stdin-filename={name}", source=source)
    about_browsers = [
        each for each in report["messages"] if each["ruleId"].startswith(("no-restricted", "es-x"))
    ]
    assert refused(source, about_browsers) == NEW_SCRIPT.splitlines()


def test_stylelint_refuses_each_style_that_is_too_new():
    source = f"{NEW_CSS}\n{OLD_CSS}"
    report = lint("stylelint", "--formatter=json", "--stdin-filename=sample.css", source=source)
    assert refused(source, report["warnings"]) == NEW_CSS.splitlines()
