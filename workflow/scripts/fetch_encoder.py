from shotpick.runner import run
from shotpick.select.encoders import fetch_encoder

run(fetch_encoder)
