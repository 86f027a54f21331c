from shotpick.runner import run
from shotpick.score.comet_setup import build_environment

run(build_environment)
