// The dialog that opens a saved bot, one of its earlier versions, or an example.

import { api } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { el, fill } from "../shared/dom.js";
import { dateAndTime } from "../shared/format.js";

export async function openSavedBots({ examples }, open) {
  const pick = (bot, title, detail) => {
    const onclick = async () => {
      await open(bot);
      dialog.close();
    };
    return el("button", { class: "pick", onclick }, el("b", {}, title), el("small", {}, detail));
  };
  const setListed = async (name, listed) => {
    await api("/workshop/listing", { body: { name, listed } });
    await list();
    dialog.querySelector("button").focus();
  };
  const entry = ({ name, listed, versions: [newest, ...earlier] }) =>
    el(
      "li",
      {},
      pick(newest, name, `Version ${newest.number}, ${when(newest)}`),
      el("button", { class: "quiet", onclick: () => setListed(name, !listed) }, listed ? "Put away" : "Bring back"),
      folded(
        "Earlier versions",
        earlier.map((version) => el("li", {}, pick(version, `Version ${version.number}`, when(version)))),
      ),
    );
  const own = el("div");
  const list = async () => {
    const bots = await api("/workshop/bots");
    const kept = bots.filter(({ listed }) => listed);
    fill(
      own,
      kept.length ? botList(kept.map(entry)) : el("p", { class: "aside" }, "Bots that you save will be here."),
      folded("Bots that you have put away", bots.filter(({ listed }) => !listed).map(entry)),
    );
  };
  await list();
  const shipped = botList(examples.map(({ bot, description }) => el("li", {}, pick(bot, bot.name, description))));
  const dialog = openDialog("Open a bot", el("h3", {}, "Your bots"), own, el("h3", {}, "Examples"), shipped);
}

const botList = (items) => el("ul", { class: "bot-list" }, items);

function folded(summary, items) {
  return items.length > 0 && el("details", {}, el("summary", {}, `${summary} (${items.length})`), botList(items));
}

const when = ({ saved_at }) => dateAndTime(saved_at);
