"""CPU time to grade flowcharts and quizzes.

elemes grades these inside its web page, so there is no peer to run. Flowcharts are set beside
networkx's own isomorphism test, which gives only yes or no and needs identical words.
"""

import json
import random
import tempfile
import time
from pathlib import Path

import networkx as nx

from evalnb.formats import lesson
from evalnb.subjects.flowchart.chart import parse
from evalnb.subjects.quiz import answers, questions
from tests.support import check_all

VERBS = ["Read", "Print", "Add", "Store", "Count", "Clear"]
NOUNS = ["total", "mark", "limit", "speed", "name", "level", "price", "score"]


def write(folder, block, text, files):
    checklist = folder / "lesson.md"
    folder.mkdir(parents=True, exist_ok=True)
    checklist.write_text(f"---{block}---\n{text}\n---END_{block}---\n")
    for number, (name, content) in enumerate(files):
        path = folder / "class" / f"student-{number:04}" / name
        path.parent.mkdir(parents=True)
        path.write_text(content)
    return checklist, folder / "class"


def flowcharts(folder, students, seed, size=12):
    rng = random.Random(seed)
    texts = [f"{rng.choice(VERBS)} {rng.choice(NOUNS)}" for _ in range(size)]
    decisions = range(2, size - 1, 4)
    arrows = [(n, n + 1, ' "Yes"' * (n in decisions)) for n in range(size - 1)]
    arrows += [(n, rng.randrange(n), ' "No"') for n in decisions]

    def chart(mistakes):
        ids = rng.sample(range(10 * size), size)
        lines = [
            f's{ids[n]}[{"diamond" if n in decisions else "rect"}] "{text}"'
            for n, text in enumerate(texts)
        ]
        kept = rng.sample(arrows, len(arrows) - mistakes)
        return "\n".join(lines + [f"s{ids[a]} --> s{ids[b]}{label}" for a, b, label in kept])

    files = (("chart.txt", chart(rng.choice((0, 0, 1, 2)))) for _ in range(students))
    return write(folder, "EXPECTED_FLOWCHART", chart(0), files)


def quizzes(folder, students, seed, size=20):
    rng = random.Random(seed)
    text = ""
    for number in range(size):
        factor = rng.randrange(2, 20)
        options = [f"- [{' x'[not slip]}] {number * factor + slip}" for slip in (0, 1, 2, 10)]
        text += "\n".join([f"### What is {number} times {factor}?", *rng.sample(options, 4), ""])
    asked = questions.parse(text)

    def handed_in():
        chosen = {q.id: q.best if rng.random() < 0.7 else rng.choice(q.options) for q in asked}
        if rng.random() < 0.5:
            return "answers.json", answers.write("Times tables", asked, chosen)
        records = [{"question_id": id, "selected_option_id": o.id} for id, o in chosen.items()]
        return "attempt.json", json.dumps(records)

    return write(folder, "QUIZ_MCQ", text, (handed_in() for _ in range(students)))


KINDS = {"flowchart": flowcharts, "quiz": quizzes}


def milliseconds(grade, items, class_):
    grade(items, class_[0])
    start = time.process_time()
    for files in class_:
        grade(items, files)
    return 1000 * (time.process_time() - start) / len(class_)


def with_networkx(items, files):
    graphs = []
    for chart in map(parse, (items[0].blanks["expect"], files["chart.txt"].decode())):
        graphs.append(graph := nx.DiGraph())
        graph.add_nodes_from((id, {"text": step.text}) for id, step in chart.steps.items())
        graph.add_edges_from((a.start, a.end, {"label": a.label}) for a in chart.arrows)
    return nx.is_isomorphic(*graphs, node_match=dict.__eq__, edge_match=dict.__eq__)


def main():
    print(f"{'ms a student':24}{'evalnb':>8}{'networkx':>10}")
    for kind, sizes in (("flowchart", (12, 50, 200)), ("quiz", (20, 500))):
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                checklist, students = KINDS[kind](Path(folder), 20, random.randrange(10**6), size)
                items = lesson.read(checklist.read_text(), kind).items
                class_ = [{path.name: path.read_bytes()} for path in students.glob("*/*")]
            line = f"{f'{kind} of {size}':24}{milliseconds(check_all, items, class_):8.2f}"
            if kind == "flowchart":
                line += f"{milliseconds(with_networkx, items, class_):10.2f}"
            print(line)


if __name__ == "__main__":
    main()
