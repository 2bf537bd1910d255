// The dealer's screen: each part watches the client, and sends its own orders through it.

import { showDeckTask } from "../deck-task.js";
import { byId } from "../draw/dom.js";
import { wireBetting } from "./betting.js";
import { TableClient } from "./client.js";
import { showLink, wireHead } from "./head.js";
import { wireHistory } from "./history.js";
import { wireHold } from "./hold.js";
import { wireMessages } from "./messages.js";
import { learnNames } from "./names.js";
import { wireProblem } from "./problem.js";
import { wireSettling } from "./settling.js";
import { wireSheets } from "./sheets.js";
import { wireStage } from "./stage.js";
import { ignoreDoubleTaps } from "./taps.js";

const client = new TableClient(byId("screen").dataset.api);

ignoreDoubleTaps();
wireSheets();
client.watch(learnNames);
for (const wire of [wireHead, wireStage, wireHold, wireMessages, wireBetting, wireProblem, wireHistory])
  wire(client);
wireSettling(client);
const wired = byId("coach")
  ? import("./practice.js").then(({ beginPractice }) => beginPractice(client))
  : Promise.resolve(client.watch(showDeckTask));
wired.then(() => client.connect(showLink));
