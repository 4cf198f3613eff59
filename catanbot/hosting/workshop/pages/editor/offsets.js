// The server's offsets count code points, after any byte-order mark. JavaScript's count UTF-16 units.

/** A function from the server's offsets in `text` to JavaScript's. */
export function indexesIn(text) {
  const indexes = [0];
  for (const character of text) indexes.push(indexes.at(-1) + character.length);
  if (text.startsWith("\ufeff")) indexes.shift();
  return (offset) => indexes[offset] ?? text.length;
}

/** How many units two texts share at their start, and then at their end. */
export function sharedEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let head = 0;
  let tail = 0;
  while (head < most && one[head] === other[head]) head++;
  while (head + tail < most && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return [head, tail];
}

export function offsetOf(text, index) {
  return [...text.slice(0, index).replace(/^\ufeff/, "")].length;
}
