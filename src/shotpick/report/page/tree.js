// A dependency tree, drawn as arcs over its words. Each word's relation stands under it.

const TREE = { wordFont: "13px sans-serif", labelFont: "11px sans-serif", gap: 12, level: 11, foot: 36 };
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** Each arc, one level above the highest arc that it spans. Heads count from 1, and 0 marks a root. */
function stackedArcs(heads) {
  const highest = heads.map(() => 0); // Over the gap after each word.
  return heads
    .map((head, word) => ({ word, head: head - 1, span: Math.abs(head - 1 - word) }))
    .filter((arc) => arc.head >= 0)
    .sort((one, other) => one.span - other.span)
    .map((arc) => {
      const left = Math.min(arc.word, arc.head);
      const level = 1 + Math.max(...highest.slice(left, left + arc.span));
      highest.fill(level, left, left + arc.span);
      return { ...arc, level };
    });
}

function drawTree([words, heads, labels], shared = new Set()) {
  let width = 0;
  const centres = words.map((word, i) => {
    const room = TREE.gap + Math.max(textWidth(word, TREE.wordFont), textWidth(labels[i], TREE.labelFont));
    width += room;
    return width - room / 2;
  });
  const arcs = stackedArcs(heads);
  const base = 6 + TREE.level * Math.max(0, ...arcs.map((arc) => arc.level));
  const lines = arcs.map(({ word, head, level }) => {
    const side = Math.sign(word - head);
    const [from, to, top] = [centres[head] + 4 * side, centres[word], base - TREE.level * level];
    const up = `M${from},${base} V${top + 6} q0,-6 ${6 * side},-6`;
    const down = `H${to - 6 * side} q${6 * side},0 ${6 * side},6 V${base} m-2.5,-4 l2.5,4 l2.5,-4`;
    return svg("path", { d: `${up} ${down}` });
  });
  const text = (kind, font, i, y, content) =>
    svg("text", { class: kind, style: `font: ${font}`, x: centres[i], y: base + y }, content);
  const tokens = words.flatMap((word, i) => [
    text(shared.has(folded(word)) ? "word shared" : "word", TREE.wordFont, i, 16, word),
    text(heads[i] ? "relation" : "relation root", TREE.labelFont, i, 30, labels[i]),
  ]);
  // A long tree shrinks to fit, but scrolls rather than become too small to read.
  const size = { width, viewBox: `0 0 ${width} ${base + TREE.foot}`, style: `min-width: ${0.75 * width}px` };
  const drawing = svg("svg", { ...size, role: "img", "aria-label": "Dependency tree" }, lines, tokens);
  return html("div", { class: "tree scrolls" }, drawing);
}
