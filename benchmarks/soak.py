"""Mixed load on two workers while the model is overwritten in place, turn about, with each of two files."""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import click
import httpx
import numpy as np
from measuring import WORDCOMPANY, load, private_bytes, serving

from wordcompany import Model

ROUTES = "similar", "content", "vector", "hypernyms", "sketch", "senses", "antonyms"


@click.command(help=__doc__)
@click.argument("models", nargs=2, type=click.Path(exists=True, path_type=Path))
@click.option("--minutes", default=10)
def main(models: tuple[Path, Path], minutes: int) -> None:
    first, second = map(Model.load, models)
    words = [word for word in first.index_to_key[:10_000] if word in first and word in second]
    paths = [f"/{route}?word={quote(word)}" for word in words for route in ROUTES]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
        served = shutil.copyfile(models[0], Path(folder, "model.npz"))
        with serving([*WORDCOMPANY, "serve", served, "--workers", 2]) as (url, process, _):
            for turn in range(1, 2 * minutes + 1):
                loading = thread.submit(load, url, np.random.default_rng(turn).permutation(paths).tolist(), 30)
                shutil.copyfile(models[turn % 2], served)
                result, size = loading.result(), httpx.get(f"{url}/model").json()["words"]
                memory = [round(private_bytes(worker) / 1e6) for worker in process.children()]
                print(f"{size} words, {result}, workers' private MB {memory}", flush=True)


if __name__ == "__main__":
    main()
