from shotpick.runner import run
from shotpick.select.batch import select_for_test_set

run(select_for_test_set)
