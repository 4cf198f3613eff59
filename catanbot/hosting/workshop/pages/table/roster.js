// The players that can be seated, grouped for a menu.

import { api } from "../shared/api.js";
import { el, options } from "../shared/dom.js";
import { draft } from "../shared/draft.js";
import { versionLabel } from "../shared/format.js";

export const PERSON = "person";
export const DRAFT = "draft";

/** Each entry has a `key` to remember it by, a `label` for the menu, and a `bot`, a `policy` or neither. */
export async function roster(withPeople, signal) {
  const [saved, { policies }] = await Promise.all([
    api("/workshop/bots", { signal }),
    api("/api/bot-policies", { signal }),
  ]);
  const levels = policies
    .flatMap((policy) => policy.levels.map((level) => ({ level, policy })))
    .sort((one, other) => one.level - other.level)
    .map(({ level, policy }) => ({ key: `level:${level}`, label: `Level ${level}: ${policy.label}`, policy }));
  const own = saved
    .filter(({ listed }) => listed)
    .map(({ name, versions: [bot] }) => ({ key: `saved:${name}`, label: versionLabel(bot), bot }));
  const others = policies
    .filter((policy) => !policy.levels.length)
    .map((policy) => ({ key: `policy:${policy.name}`, label: policy.label, policy }));
  const inEditor = {
    key: DRAFT,
    label: `In the editor: ${draft().name}`,
    // Another tab may edit it while the menu is open.
    get bot() {
      return draft();
    },
  };
  return [
    ...(withPeople ? [["People", [{ key: PERSON, label: "A person" }]]] : []),
    ["Your bots", [inEditor, ...own]],
    ["Levels, weakest first", levels],
    ["Other players", others],
  ];
}

export const entriesOf = (groups) =>
  new Map(groups.flatMap(([, members]) => members.map((entry) => [entry.key, entry])));

export function rosterMenu(groups, chosen, attributes) {
  const labels = (members) => members.map(({ key, label }) => [key, label]);
  const group = ([label, members]) => el("optgroup", { label }, options(labels(members), chosen));
  return el("select", attributes, groups.map(group));
}
