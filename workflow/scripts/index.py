from shotpick.runner import run
from shotpick.select.build import build_index

run(build_index)
