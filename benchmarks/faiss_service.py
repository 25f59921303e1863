"""The peer for serving: a FAISS index behind an async FastAPI route. INDEX names the index, and WORDS its rows."""

import json
import os
from pathlib import Path

import faiss
from fastapi import FastAPI
from fastapi.responses import JSONResponse

faiss.omp_set_num_threads(1)
index = faiss.read_index(os.environ["INDEX"])
words = json.loads(Path(os.environ["WORDS"]).read_text())
rows = {word: row for row, word in enumerate(words)}
app = FastAPI()


@app.get("/health")
async def health():
    return {}


@app.get("/similar")
async def similar(word: str, k: int = 10):
    row = rows[word]
    scores, neighbour_rows = index.search(index.reconstruct(row)[None], k + 1)
    pairs = zip(neighbour_rows[0].tolist(), scores[0].tolist(), strict=True)
    neighbours = [{"word": words[other], "score": score} for other, score in pairs if other not in (row, -1)]
    return JSONResponse({"neighbours": neighbours[:k]})  # a plain dict would go through FastAPI's slow encoder
