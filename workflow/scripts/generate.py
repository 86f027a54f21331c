from shotpick.generate.system import run_system
from shotpick.runner import run

run(run_system)
