// After a click that plays a move, or changes the screen or a dialog, another button may slide under the pointer.
// The second half of a double click or a double tap must not press it.

const PAUSE_MS = 400;
let timer;
let isLastClickFinal = false;

/** Call it from such a click. The styles make every control ignore the pointer during the pause. */
export function ignoreSecondClick() {
  isLastClickFinal = true;
  document.body.classList.add("pausing");
  clearTimeout(timer);
  timer = setTimeout(() => document.body.classList.remove("pausing"), PAUSE_MS);
}

// A system may allow a slower double click than the pause, and then says so in `detail`.
const filter = (click) => {
  if (isLastClickFinal && click.detail > 1) {
    click.stopPropagation();
    click.preventDefault();
  } else {
    isLastClickFinal = false;
  }
};
addEventListener("click", filter, { capture: true });

// These take the focus by themselves, so a key that is held or pressed twice would reach them.
const FOCUSED_NEXT = "[data-site], [data-place], dialog button:not(.counter *)";
const filterKey = (event) => {
  const isTooSoon = event.repeat || document.body.classList.contains("pausing");
  if (isTooSoon && ["Enter", " "].includes(event.key) && event.target.matches(FOCUSED_NEXT)) {
    event.stopPropagation();
    event.preventDefault();
  }
};
addEventListener("keydown", filterKey, { capture: true });
