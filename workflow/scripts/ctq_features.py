from shotpick.ctq.training import store_features
from shotpick.runner import run

run(store_features)
