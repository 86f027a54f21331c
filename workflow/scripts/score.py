from shotpick.runner import run
from shotpick.score.cell import score_cell

run(score_cell)
