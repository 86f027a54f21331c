from shotpick.generate.prepare import build_pool_datastore
from shotpick.runner import run

run(build_pool_datastore)
