from shotpick.report.figure import draw_figure
from shotpick.runner import run

run(draw_figure)
