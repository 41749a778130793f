"""Kills a process that is running and editing, again and again. Forking keeps that quick."""

import itertools
import os
import random
import signal
import threading
import time

import evalnb
from tests.classroom import cell, essay, graded

NAMES = [f"S{n}" for n in range(20)]
OUTCOMES = ("Looks good", "Needs work", "N/A")


def survive(path, kills):
    graded(path, *(essay(name, "a cat") for name in NAMES)).close()
    chance, confirmed, edits = random.Random(8), {}, 0
    for round in range(kills):
        reading, writing = os.pipe()
        if not (child := os.fork()):
            _work(path, round * 1_000_000, writing)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            first = pipe.readline()
            time.sleep(chance.uniform(0, 0.04))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            for number in map(int, [first, *pipe]):
                confirmed[NAMES[number % len(NAMES)]] = number
                edits += 1
        book = evalnb.Gradebook(path)  # which checks the file's integrity
        for name, number in confirmed.items():
            found = cell(book, name, "dog")
            assert int(found.note) >= number
            assert found.outcome == OUTCOMES[int(found.note) % 3]
        book.close()
    print(kills, edits)


def _work(path, first, pipe):
    try:
        book = evalnb.Gradebook(path)
        runs = threading.Thread(target=lambda: [book.run(again=True) for _ in range(10_000)])
        runs.start()
        for number in itertools.islice(itertools.count(first), 10_000):
            name = NAMES[number % len(NAMES)]
            book.edit(name, "dog", outcome=OUTCOMES[number % 3], note=str(number))
            os.write(pipe, b"%d\n" % number)
    finally:
        os._exit(1)
