from shotpick.report.table import write_table
from shotpick.runner import run

run(write_table)
