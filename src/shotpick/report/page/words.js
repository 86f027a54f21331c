// Marking the words that two texts share.

// The browser's own segmenter also finds the words of Chinese, Japanese and Thai.
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

function wordsOf(text) {
  const words = [...segmenter.segment(text)].filter((piece) => piece.isWordLike);
  return new Set(words.map((piece) => folded(piece.segment)));
}

/** A paragraph of `text`, in which those of its words that are in `shared` are marked. */
function passage(kind, text, language, shared = new Set()) {
  const pieces = Array.from(segmenter.segment(text), ({ segment }) =>
    shared.has(folded(segment)) ? html("mark", {}, segment) : segment,
  );
  return html("p", { class: `passage ${kind}`, lang: language, dir: "auto" }, pieces);
}
