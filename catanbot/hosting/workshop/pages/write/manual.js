// The manual, beside the editor.

import { el, select, trustedMarkup } from "../shared/dom.js";
import { copy } from "../shared/files.js";
import { notify } from "../shared/notices.js";

export function manualPanel({ html, markdown }) {
  const page = el("article", { tabindex: 0, "aria-label": "The manual" }, trustedMarkup(html));
  const headings = [...page.querySelectorAll("h2, h3")];
  const goTo = (section) => {
    const heading = headings.find(({ dataset }) => dataset.section === section);
    page.scrollTop = heading?.offsetTop ?? 0;
  };
  page.addEventListener("click", (event) => {
    const link = event.target.closest("[data-goes-to]");
    if (!link) return;
    event.preventDefault();
    goTo(link.dataset.goesTo);
  });
  const sections = [["", "Go to…"], ...headings.map(({ dataset, textContent }) => [dataset.section, textContent])];
  const contents = select(sections, "", { "aria-label": "Section", onchange: () => goTo(contents.value) });
  const copyAll = async () => {
    await copy(markdown);
    notify("The manual is copied. Paste it to an assistant, and describe the bot that you want.");
  };
  const tools = el(
    "div",
    { class: "row spread" },
    contents,
    el("button", { onclick: copyAll }, "Copy for an assistant"),
  );
  return el("div", { class: "manual" }, tools, page);
}
