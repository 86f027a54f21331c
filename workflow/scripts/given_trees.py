from shotpick.runner import run
from shotpick.syntax.corpus import copy_given_trees

run(copy_given_trees)
