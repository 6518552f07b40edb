"""Results as a notebook shows them."""

import re

import heapbase

TASK = """title = "<b>Tom & Jerry</b>"
[game]
heaps = ["s"]
moves = ["+1", "*2"]
end = "s >= 10"
[start]
S = "1..9"
[questions]
"<i>" = { where = "wins_in(2)", answer = "exactly(2)" }
"""


def cells(result):
    return re.findall(r"<td[^>]*>(.*?)</td>", result._repr_html_())


def test_results_are_html_in_which_a_user_s_text_stays_text():
    explanation = heapbase.explain(text=TASK)
    assert cells(explanation.solution) == ["&lt;i&gt;", "2 3", "exact"]
    html = explanation._repr_html_()
    assert "&lt;b&gt;Tom &amp; Jerry" in html and "<i>" not in html and '<img src="data:image/png' in html
    assert "s = 1..9" in cells(heapbase.build(name="game", moves="+1", end="s>=10", range="s=1..9"))
