"""Sharing a machine's GPUs among the jobs that run on it."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

POLL_SECONDS = 0.2


@contextmanager
def own_gpus(count: int) -> Iterator[float]:
    """Wait until `count` cards are free of our other jobs, and hide the rest. Yields the seconds waited."""
    cards = visible_cards() if count else []
    if not cards:
        yield 0
        return
    start = time.monotonic()
    # Each SLURM job numbers the cards that it was given from 0.
    owner = f"{os.getuid()}-{socket.gethostname()}-{os.environ.get('SLURM_JOB_ID', '')}"
    locks = Path(tempfile.gettempdir(), f"shotpick-gpus-{owner}")
    locks.mkdir(mode=0o700, exist_ok=True)
    with ExitStack() as held:
        taken: list[str] = []
        with FileLock(locks / "queue"):  # One job gathers at a time, or two could each hold half.
            while len(taken) < min(count, len(cards)):
                for card in cards:
                    if card not in taken and len(taken) < count:
                        with suppress(Timeout):
                            held.enter_context(FileLock(locks / card.replace("/", "-"), timeout=0))
                            taken.append(card)
                time.sleep(POLL_SECONDS)
        os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(taken)
        yield time.monotonic() - start


def visible_cards() -> list[str]:
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return [card for card in os.environ["CUDA_VISIBLE_DEVICES"].split(",") if card not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    listed = subprocess.run(
        ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"], capture_output=True, text=True
    )
    return listed.stdout.split() if listed.returncode == 0 else []
