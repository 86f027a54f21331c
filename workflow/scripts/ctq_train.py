from shotpick.ctq.training import train_scorer
from shotpick.runner import run

run(train_scorer)
