"""Solving a task that a test gives in pieces."""

import heapbase


def solve(game, start, **questions):
    asked = "\n".join(f"{name} = {text}" for name, text in questions.items())
    return heapbase.solve(text=f"[game]\n{game}\n[start]\n{start}\n[questions]\n{asked}")
