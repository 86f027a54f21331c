from shotpick.runner import run
from shotpick.syntax.parsers import fetch_parser

run(fetch_parser)
