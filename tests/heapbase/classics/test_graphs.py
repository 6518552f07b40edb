import random
from itertools import product

import pytest

import heapbase
from heapbase.classics.edge_list import read_edge_list
from tests.heapbase.classics import reference


def write(path, successors):
    path.write_text("\n".join(f"{vertex}: {' '.join(to)}" for vertex, to in successors.items()), encoding="utf-8")
    return path


def test_tokens_on_acyclic_graphs(tmp_path):
    generator = random.Random(5)
    for _ in range(10):
        successors = {v: [to for to in "abcdef" if to > v and generator.random() < 0.5] for v in "abcdef"}
        options = reference.on_one_heap(lambda vertex, successors=successors: [(to,) for to in successors[vertex]])
        grundy, file = reference.solver(options), write(tmp_path / "edges.txt", successors)
        for tokens in [*product("abcdef"), *product("abc", "bd")]:
            analysis = heapbase.position("graph", file, *tokens)
            assert analysis.grundy == grundy(tokens)
            assert sorted(m.to for m in analysis.winning_moves) == sorted(o for o in options(tokens) if not grundy(o))


def test_graphs_with_cycles(tmp_path):
    generator, seen = random.Random(6), set()
    for _ in range(40):
        successors = {v: [to for to in "abcdef" if generator.random() < 0.25] for v in "abcdef"}
        won, lost = set(), set()
        for _ in range(7):
            lost = {v for v in successors if won.issuperset(successors[v])}
            won = {v for v in successors if lost.intersection(successors[v])}
        for vertex in successors:
            analysis = heapbase.position("graph", write(tmp_path / "edges.txt", successors), vertex)
            assert analysis.outcome == ("win" if vertex in won else "loss" if vertex in lost else "draw")
            assert {move.to[0] for move in analysis.winning_moves} == lost.intersection(successors[vertex])
            seen.add((analysis.outcome, analysis.grundy is None))
    assert seen == {*product(("win", "loss"), (True, False)), ("draw", True)}


def test_the_quickest_win_comes_first_and_cycles_do_not_add(tmp_path):
    file = write(tmp_path / "edges.txt", {"a": ["round", "end"], "round": ["a"]})
    assert [move.to for move in heapbase.position("graph", file, "a").winning_moves] == [("end",), ("round",)]
    with pytest.raises(heapbase.InputError, match="can reach a cycle"):
        heapbase.position("graph", file, "a", "+", "nim", 1)
    with pytest.raises(heapbase.InputError, match="no vertex 'rond'; did you mean 'round'"):
        heapbase.position("graph", file, "rond")


def test_a_long_chain(tmp_path):
    file = write(tmp_path / "edges.txt", {str(n): [str(n - 1)] for n in range(1, 5_002)})
    assert heapbase.position("graph", file, 5_001).grundy == 1


@pytest.mark.parametrize(
    "text",
    [
        "A B\nA C\nA B",
        "# edges\n\nA -> B  # one\nA→C;",
        "from,to\nA,B\nA,C\n,\n",
        'sep=;\n"A";"B";\n A ; C ;',
        "A\tB\nA\u00a0C",
        "A: B, C\nC",
        "Note;Target;Source\nfirst;B;A\n;C;A",
    ],
)
def test_ways_to_write_edges(text):
    assert read_edge_list(text, "edges.txt") == ({"A": ["B", "C"], "B": [], "C": []}, ())


@pytest.mark.parametrize("line", ["A B 5", "A ->", "A -> B -> C", "A -- B", "A <- B", "A <-> B", ",B"])
def test_a_line_that_is_no_edge(line):
    with pytest.raises(heapbase.InputError, match=r"edges\.txt, line 2"):
        read_edge_list(f"X Y\n{line}", "edges.txt")


def test_a_first_line_that_may_be_counts_is_pointed_out():
    assert "if it holds the counts" in read_edge_list("3 2\n1 2\n2 3", "edges.txt").notes[0]


def test_green_game_moves_against_play_to_the_first_repeat(tmp_path):
    generator, file = random.Random(7), tmp_path / "board.txt"
    for _ in range(100):
        anns, green, successors, text = reference.random_green_game(generator)
        file.write_text(text, encoding="utf-8")
        field = generator.choice(list(successors))
        good = [
            to
            for to in successors[field]
            if reference.ann_wins(anns, green, successors, (field, to)) == (field <= anns)
        ]
        analysis = heapbase.position("green-game", file, field)
        assert (analysis.outcome, [move.to[0] for move in analysis.winning_moves]) == ("win" if good else "loss", good)


def test_vertices_that_only_look_alike_stay_apart(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text("x2\u00a0x²\nx² ①\n1\nи\u0306 x2\n", encoding="utf-8")
    outcomes = [heapbase.position("graph", path, vertex).outcome for vertex in ("x2", "x²", "①", "й")]
    assert outcomes == ["loss", "win", "loss", "win"]
