// The crib's example of a map.

import { byId } from "./draw/dom.js";
import { Layout } from "./draw/layout.js";

new Layout(byId("layout"), { side: "dealer" }).show(JSON.parse(byId("layout").dataset.state));
byId("print").addEventListener("click", () => print());
