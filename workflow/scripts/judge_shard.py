from shotpick.corpus.clean import judge_shard
from shotpick.runner import run

run(judge_shard)
