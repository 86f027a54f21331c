from shotpick.corpus.clean import clean_corpus
from shotpick.runner import run

run(clean_corpus)
