from shotpick.runner import run
from shotpick.score.comet_setup import fetch_comet

run(fetch_comet)
