from shotpick.report.page.write import write_report
from shotpick.runner import run

run(write_report)
