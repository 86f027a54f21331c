from shotpick.report.compare import compare_with_published
from shotpick.runner import run

run(compare_with_published)
