// The board as the server drew it. Its markers, or the places of a set-up, become buttons, which the arrow keys move between.

import { el, fill, trustedMarkup } from "../shared/dom.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  node = el("div", { class: "board" });
  #svg = null;
  #lastFocused = { x: 0, y: 0 };

  draw(svg) {
    if (svg !== this.#svg) fill(this.node, trustedMarkup(svg));
    this.#svg = svg;
  }

  /** Highlights the piece that a move has just placed. */
  highlightMove(move) {
    for (const piece of this.node.querySelectorAll("[data-piece]")) {
      const place = ["corner", "edge", "hex"].find((name) => name in piece.dataset);
      piece.classList.toggle("latest", Number(piece.dataset[place]) === move?.[place]);
    }
  }

  /** Rings a corner of the heat map. */
  highlightCorner(corner) {
    for (const disc of this.node.querySelectorAll("[data-heat]")) {
      disc.classList.toggle("chosen", Number(disc.dataset.heat) === corner);
    }
  }

  /** Makes the markers clickable. `onPick` gets the indexes of a marker's choices, and whether the input was touch. */
  enableMarkers(choices, onPick) {
    let touched = false;
    for (const [place, marker] of this.markers.entries()) {
      const indexes = choicesAt(marker);
      const title = marker.querySelector("title") ?? document.createElementNS(marker.namespaceURI, "title");
      marker.prepend(fill(title, indexes.map((index) => choices[index].text).join(", or ")));
      marker.classList.remove("picked", "hinted");
      marker.tabIndex = place === 0 ? 0 : -1;
      marker.onpointerdown = (event) => (touched = event.pointerType === "touch");
      marker.onclick = () => onPick(indexes, touched);
      this.#enableKeys(marker, () => onPick(indexes, false));
    }
  }

  /** Draws a board with places of that kind, which `onPick` gets. The focus stays on the place nearest to its own. */
  drawPlaces(svg, kind, onPick) {
    const hadFocus = this.node.contains(document.activeElement);
    this.draw(svg);
    this.node.dataset.places = kind;
    const current = closest(this.markers.map(located), this.#lastFocused)?.marker;
    for (const marker of this.markers) {
      marker.setAttribute("aria-label", `${kind} ${marker.dataset.place}`);
      marker.tabIndex = marker === current ? 0 : -1;
      marker.onclick = () => {
        this.focus(marker);
        return onPick(marker.dataset.place);
      };
      this.#enableKeys(marker, marker.onclick);
    }
    if (hadFocus) current.focus({ preventScroll: true });
  }

  get markers() {
    return [...this.node.querySelectorAll("[data-choices], [data-place]")];
  }

  markerOf(index) {
    return this.markers.find((marker) => choicesAt(marker).includes(index));
  }

  focus(marker) {
    for (const other of this.markers) other.tabIndex = other === marker ? 0 : -1;
    marker.focus({ preventScroll: true });
    this.#lastFocused = located(marker);
    // After a click the browser shows no focus, and Space, meant to scroll, would press the marker.
    if (!marker.matches(":focus-visible")) marker.blur();
  }

  #enableKeys(marker, onPress) {
    marker.setAttribute("role", "button");
    marker.onkeydown = (event) => {
      if (event.key in DIRECTIONS) this.#moveFocus(marker, DIRECTIONS[event.key]);
      else if (["Enter", " "].includes(event.key)) onPress();
      else return;
      event.preventDefault();
    };
  }

  #moveFocus(from, direction) {
    const marker = this.#nearest(from, direction);
    this.focus(marker);
    marker.scrollIntoView({ block: "nearest" });
  }

  /** Left and right go through every marker in reading order, so none is out of reach. Up and down go by distance. */
  #nearest(from, [across, down]) {
    const places = this.markers.map(located);
    const here = places.find(({ marker }) => marker === from);
    if (across) {
      places.sort((one, other) => one.y - other.y || one.x - other.x);
      return places.at((places.indexOf(here) + across) % places.length).marker;
    }
    const ahead = places.filter(({ y }) => down * (y - here.y) > 0);
    return closest(ahead, here)?.marker ?? from;
  }
}

function located(marker) {
  const { e: x, f: y } = marker.transform.baseVal[0].matrix;
  return { marker, x, y };
}

function closest(places, here) {
  const distance = ({ x, y }) => 2 * Math.abs(x - here.x) + Math.abs(y - here.y);
  return places.sort((one, other) => distance(one) - distance(other))[0];
}

function choicesAt(marker) {
  return marker.dataset.choices.split(" ").map(Number);
}
