from shotpick.corpus.split import split_corpus
from shotpick.runner import run

run(split_corpus)
