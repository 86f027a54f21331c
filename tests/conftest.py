import os

# Tests run side by side, and torch slows to a crawl when its threads outnumber the free cores.
os.environ["OMP_NUM_THREADS"] = "1"
