from shotpick.generate.prepare import record_model
from shotpick.runner import run

run(record_model)
