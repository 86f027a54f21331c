from shotpick.runner import run
from shotpick.syntax.corpus import parse_corpus

run(parse_corpus)
