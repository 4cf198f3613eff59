// Steps through a game. Without it, the page shows the final board and every move.
{
  const slider = document.querySelector(".controls input");
  const list = document.querySelector(".moves");
  const moves = [...list.children];
  const seats = document.querySelectorAll(".seats li");

  const show = (wanted) => {
    slider.value = wanted;
    const frame = slider.valueAsNumber;
    const move = moves[frame];
    for (const piece of document.querySelectorAll("[data-first]")) {
      const stands = Number(piece.dataset.first) <= frame && frame <= Number(piece.dataset.last);
      piece.setAttribute("display", stands ? "inline" : "none");
    }
    JSON.parse(move.dataset.holdings).forEach(([points, cards], seat) => {
      seats[seat].querySelector("b").textContent = points;
      seats[seat].querySelector("small").textContent = cards;
    });
    document.querySelector(".caption").textContent = move.firstElementChild.textContent;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    move.setAttribute("aria-current", "step");
    list.scrollTop = move.offsetTop - list.clientHeight / 2;
  };

  const step = (by) => show(slider.valueAsNumber + by);

  slider.addEventListener("input", () => step(0));
  list.addEventListener("click", (event) => event.target !== list && show(moves.indexOf(event.target.closest("li"))));
  for (const button of document.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => step(Number(button.dataset.step)));
  }
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && event.target !== slider && !event.altKey && !event.metaKey) step(by);
  });
  document.querySelector(".controls").hidden = false;
  show(0);
}
