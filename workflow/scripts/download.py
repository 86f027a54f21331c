from shotpick.corpus.download import download
from shotpick.runner import run

run(download)
