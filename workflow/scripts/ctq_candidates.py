from shotpick.ctq.training import spread_candidates
from shotpick.runner import run

run(spread_candidates)
