from shotpick.runner import run
from shotpick.select.batch import gather_selections

run(gather_selections)
