import { Editor } from "../editor/editor.js";
import { searchControls } from "../editor/settings.js";
import { tokensAt } from "../play/tokens.js";
import { api } from "../shared/api.js";
import { oneAtATime } from "../shared/async.js";
import { el, emptyState, fill, setEnabled, toggleGroup } from "../shared/dom.js";
import { ignoreSecondClick } from "../shared/double_click.js";
import { draft, isSameBot, loadConfig, onDraftChange, replaceDraft } from "../shared/draft.js";
import { integer } from "../shared/format.js";
import { getStored, setStored } from "../shared/storage.js";
import { Board } from "../table/board.js";
import { playerCard } from "../table/players.js";
import { optionList } from "./options.js";
import { verdictPanel } from "./verdict.js";

/** The URL has `ownSeat` when the user has come from playing that seat. */
export async function showWhy(screen, [id, firstPly, ownSeat], signal) {
  if (!id) return getStored("asking") ? location.replace(getStored("asking")) : fill(screen, nothingToAsk());
  const config = await loadConfig(signal);
  let ply = /^\d{1,9}$/.test(firstPly) ? Number(firstPly) : 0;
  let asksDraft = false; // whether to ask the draft, rather than the bot that had the seat
  let answer;

  const board = new Board();
  const [heading, seat, explanation] = [
    el("h1"),
    el("ul", { class: "players" }),
    el("section", { class: "card explanation" }),
  ];
  const choiceSummary = el("p", { class: "choice-summary" }); // on a phone, the explanation is off screen
  const controls = searchControls(config, (text) => editor.rewrite(text), signal);
  const editor = new Editor(signal, controls.onChecked);
  const editSeated = el("button", { onclick: () => replaceDraft(answer.seated) });
  const step = (label, way) => {
    const onclick = () => {
      ply = answer[way] ?? ply;
      return ask();
    };
    return el("button", { onclick }, label);
  };
  const [earlier, later] = [step("← Earlier", "earlier"), step("Later →", "later")];
  const switchTo = async (wanted) => {
    asksDraft = wanted;
    await ask();
    explanation.querySelector("[aria-pressed=true]")?.focus();
  };

  const request = (bot) =>
    api(`/workshop/games/${id}/why`, { body: { ply, bot }, token: tokensAt(id)[ownSeat], signal });
  const ask = oneAtATime(async () => {
    explanation.ariaBusy = "true";
    try {
      let asked = asksDraft ? draft() : null;
      answer = await request(asked);
      if (!asked && !answer.seated) {
        asksDraft = true;
        asked = draft();
        answer = await request(asked);
      }
      show(asked ?? answer.seated);
    } finally {
      explanation.ariaBusy = "false";
    }
  });
  const show = (asked) => {
    const differs = answer.seated !== null && (answer.seated.guard || !isSameBot(answer.seated, draft()));
    heading.textContent = `${answer.turn}, move ${integer(answer.ply + 1)}: ${answer.players[answer.seat].name}’s choice`;
    board.draw(answer.board);
    fill(seat, playerCard(answer.players[answer.seat], answer.seat));
    setEnabled(earlier, answer.earlier !== null);
    setEnabled(later, answer.later !== null);
    editSeated.hidden = !differs || answer.seated.name === draft().name;
    editSeated.textContent = `Edit ${answer.seated?.name} instead`;
    const selectTerm = isSameBot(asked, draft()) && ((start, end) => editor.select(start, end));
    fill(
      explanation,
      differs && botSwitch(answer.seated, asksDraft, switchTo),
      verdictPanel(answer),
      answer.played === null && ownSeat !== undefined && answer.options.length > 0 && playButton(answer),
      optionList(answer, board, selectTerm),
      el("p", { class: "aside" }, answer.effort.join(" ")),
    );
    fill(
      choiceSummary,
      answer.options.length > 0 && [`${answer.asked} chooses: `, el("b", {}, answer.options[0].words)],
    );
    const address = ["#/why", id, answer.ply, ownSeat ?? []].flat().join("/");
    if (address !== location.hash) history.replaceState(null, "", address);
    setStored("asking", address);
  };
  const playButton = ({ ply, options: [{ index }] }) => {
    const onclick = async () => {
      ignoreSecondClick();
      await api(`/api/games/${id}/intent`, { body: { ply, index }, token: tokensAt(id)[ownSeat] });
      location.hash = back;
    };
    return el("button", { class: "main", onclick }, "Play it");
  };
  const back = ownSeat === undefined ? `#/watch/${id}` : `#/play/${id}/${ownSeat}`;
  await ask();
  const askDraft = () => {
    asksDraft = true;
    ask();
  };
  onDraftChange(askDraft, signal);

  const watchFromHere = () =>
    ownSeat === undefined && setStored("watching", { id, ply: answer.ply + (answer.played !== null) });
  const steps = el(
    "div",
    { class: "row" },
    earlier,
    later,
    el("a", { class: "button", href: back, onclick: watchFromHere }, "Back to the game"),
  );
  const editorCard = el(
    "section",
    { class: "card editor-card" },
    el("div", { class: "row spread" }, el("h2", {}, "Try a change"), editSeated),
    el("p", { class: "aside" }, "Edit your bot, and see at once what it would do here."),
    choiceSummary,
    editor.node,
    el("div", { class: "row fields" }, controls.nodes),
  );
  const top = el("div", { class: "row spread top" }, heading, steps);
  fill(screen, top, el("div", { class: "stack" }, board.node, seat), explanation, editorCard).className = "why";
}

function botSwitch(seated, asksDraft, switchTo) {
  const sides = [
    [false, `${seated.label}, as it played`],
    [true, "The bot in the editor"],
  ];
  return toggleGroup("Whom to ask", sides, asksDraft, switchTo);
}

function nothingToAsk() {
  return emptyState(
    "Ask a bot why",
    "Watch a game, and stop at a move that surprises you. You will see every option as the bot ranked it, and which part of its formula decided.",
    el("a", { class: "button main", href: "#/watch/new" }, "Watch a game"),
  );
}
