// The rule options, for every form that starts a game or a measurement.

import { checkbox, el, field, numberOptions, select } from "./dom.js";

const PRESETS = [
  ["standard", "Standard"],
  ["duel", "Duel: ranked, for two"],
];
const OWN = "own";

/** `onChange` gets the rules, and a preset's seats if it has its own. Without `withBoard`, the form has a board already. */
export function rulesControls(config, stored, { onChange, withBoard = true }) {
  const number = (name) => el("input", { type: "number", required: true, ...config.limits[name] });
  const [friendly, balanced] = [checkbox("Friendly robber"), checkbox("Balanced dice")];
  const inputs = {
    target: select(numberOptions(config.limits.target)),
    max_offers: select(numberOptions(config.limits.max_offers, (offers) => offers || "No trading")),
    discard_limit: number("discard_limit"),
    max_turns: number("max_turns"),
    friendly_robber: friendly.input,
    balanced_dice: balanced.input,
  };
  const board = el("input", { placeholder: "Shuffled", value: stored?.board, maxlength: 2000 });
  const settingIn = (input) => (input.type === "checkbox" ? input.checked : Number(input.value));
  const write = (rules) => {
    for (const [name, input] of Object.entries(inputs))
      input[input.type === "checkbox" ? "checked" : "value"] = rules[name];
    const fits = ([key]) =>
      Object.entries(inputs).every(([name, input]) => config.presets[key][name] === settingIn(input));
    preset.value = PRESETS.find(fits)?.[0] ?? OWN;
  };
  const read = () => ({
    ...Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, settingIn(input)])),
    board: (withBoard && board.value.trim()) || null,
  });

  const preset = select(PRESETS);
  preset.append(el("option", { value: OWN, disabled: true }, "Your own"));
  preset.addEventListener("change", () => {
    const chosen = preset.value;
    write(config.presets[chosen]);
    onChange(read(), chosen === "standard" ? undefined : config.preset_seats[chosen]);
  });
  for (const input of Object.values(inputs)) {
    input.addEventListener("change", () => {
      if (!input.reportValidity()) return;
      write(read());
      onChange(read());
    });
    input.addEventListener("invalid", () => (more.open = true));
  }
  write({ ...config.presets.standard, ...stored });

  const more = el(
    "details",
    { class: "more-rules", open: withBoard && Boolean(stored?.board) },
    el("summary", {}, "More rules"),
    el(
      "div",
      { class: "row fields" },
      field("Offers a turn", inputs.max_offers),
      field("Discard above", inputs.discard_limit),
      field("Most turns", inputs.max_turns),
      friendly.node,
      balanced.node,
      withBoard && field("Board in one line, as Study copies it", board),
    ),
  );
  return { fields: [field("Rules", preset), field("Points to win", inputs.target)], more, read };
}

/** The rules in a few words, for a result. */
export function rulesText(config, { board, ...rules }) {
  const { standard, duel } = config.presets;
  const changed = (preset) => Object.entries(rules).filter(([name, value]) => preset[name] !== value);
  const words = {
    target: (value) => `${value} points to win`,
    max_offers: (value) => (value ? `offers a turn: ${value}` : "no trading"),
    discard_limit: (value) => `discards above ${value}`,
    max_turns: (value) => `at most ${value} turns`,
    friendly_robber: () => "friendly robber",
    balanced_dice: () => "balanced dice",
  };
  const listed = changed(duel).length ? changed(standard).map(([name, value]) => words[name](value)) : ["duel rules"];
  return [...listed, ...(board ? ["a set board"] : [])].join(", ") || "standard rules";
}
