from shotpick.ctq.training import repeat_inputs
from shotpick.runner import run

run(repeat_inputs)
