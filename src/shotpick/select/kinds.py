"""The names of the indexes that are not over words."""

TREE_INDEX = "polynomial"
EMBEDDING_PREFIX = "embedding:"
