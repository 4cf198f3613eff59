import { Editor } from "../editor/editor.js";
import { thinkingControls } from "../editor/settings.js";
import { tokensAt } from "../play/tokens.js";
import { call } from "../shared/api.js";
import { el, emptyState, fill, setAvailable } from "../shared/dom.js";
import { draft, ensureDraft, playsAlike, replaceDraft, whenDraftChanges } from "../shared/draft.js";
import { oneAtATime } from "../shared/pacing.js";
import { recall, remember } from "../shared/storage.js";
import { Board } from "../table/board.js";
import { playerCard } from "../table/players.js";
import { optionList } from "./options.js";
import { verdictOf } from "./verdict.js";

/** `ownSeat` is in the address of a person who has come from playing it. */
export async function showWhy(screen, [id, firstPly, ownSeat], signal) {
  if (!id) return recall("asking") ? location.replace(recall("asking")) : fill(screen, nothingToAsk());
  const catalogue = await call("/workshop/catalogue", { signal });
  ensureDraft(catalogue);
  let ply = Number(firstPly);
  let asksDraft = false; // and not the bot that had the seat
  let answer;

  const board = new Board();
  const [heading, seat, findings] = [
    el("h1"),
    el("ul", { class: "players" }),
    el("section", { class: "card findings" }),
  ];
  const echo = el("p", { class: "echo" }); // for a narrow screen, where the findings are out of sight of the editor
  const editor = new Editor(signal);
  const adopt = el("button", { class: "adopt", onclick: () => replaceDraft(answer.seated) });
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
    findings.querySelector("[aria-pressed=true]")?.focus();
  };

  const request = (bot) =>
    call(`/workshop/games/${id}/why`, { body: { ply, bot }, token: tokensAt(id)[ownSeat], signal });
  const ask = oneAtATime(async () => {
    findings.ariaBusy = "true";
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
      findings.ariaBusy = "false";
    }
  });
  const show = (asked) => {
    const differs = answer.seated !== null && !playsAlike(answer.seated, draft());
    heading.textContent = `${answer.turn}: ${answer.players[answer.seat].name}’s choice`;
    board.draw(answer.board);
    fill(seat, playerCard(answer.players[answer.seat], answer.seat));
    setAvailable(earlier, answer.earlier !== null);
    setAvailable(later, answer.later !== null);
    adopt.hidden = !differs || answer.seated.name === draft().name;
    adopt.textContent = `Edit ${answer.seated?.name} instead`;
    const pointAt = playsAlike(asked, draft()) && ((start, end) => editor.select(start, end));
    fill(
      findings,
      differs && askerSwitch(answer.seated, asksDraft, switchTo),
      verdictOf(answer, asked),
      optionList(answer, board, pointAt),
      el("p", { class: "aside" }, answer.effort.join(" ")),
    );
    fill(echo, answer.options.length > 0 && [`${asked.name} chooses: `, el("b", {}, answer.options[0].words)]);
    const address = ["#/why", id, answer.ply, ownSeat ?? []].flat().join("/");
    if (address !== location.hash) history.replaceState(null, "", address);
    remember("asking", address);
  };
  await ask();
  const askDraft = () => {
    asksDraft = true;
    ask();
  };
  whenDraftChanges(askDraft, signal);

  const back = ownSeat === undefined ? `#/watch/${id}` : `#/play/${id}/${ownSeat}`;
  const steps = el(
    "div",
    { class: "row" },
    earlier,
    later,
    el("a", { class: "button", href: back }, "Back to the game"),
  );
  const desk = el(
    "section",
    { class: "card desk" },
    el("div", { class: "row spread" }, el("h2", {}, "Try a change"), adopt),
    el("p", { class: "aside" }, "Edit your bot, and see at once what it would do here."),
    echo,
    editor.node,
    el("div", { class: "row fields" }, thinkingControls(catalogue, signal)),
  );
  const top = el("div", { class: "row spread top" }, heading, steps);
  fill(screen, top, el("div", { class: "stack" }, board.node, seat), findings, desk).className = "why";
}

function askerSwitch(seated, asksDraft, switchTo) {
  const side = (label, isDraft) =>
    el("button", { "aria-pressed": String(isDraft === asksDraft), onclick: () => switchTo(isDraft) }, label);
  const sides = [side(`${seated.name}, as it played`, false), side("The bot in the editor", true)];
  return el("div", { class: "switch", role: "group", "aria-label": "Whom to ask" }, sides);
}

function nothingToAsk() {
  return emptyState(
    "Ask a bot why",
    "Watch a game, and stop at a move that surprises you. You will see every option as the bot ranked it, and which part of its formula decided.",
    el("a", { class: "button main", href: "#/watch/new" }, "Watch a game"),
  );
}
