"""Finds where exact lengths turn from yes to no, and what a prune written in Python saves there.

It needs pandas and matplotlib: `python study.py study.png`.
"""

import sys

import matplotlib.pyplot as plt
import pandas as pd

import exactpath as ep


def is_cut_off(node: ep.Node) -> bool:
    """Sound: the rest of a path lies in the free cells that can still be reached, and ends on the target."""
    unseen, reached = set(node.free_cells), [node.position]
    for row, col in reached:
        nearby = unseen & {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}
        unseen -= nearby
        reached += nearby
    return node.target in unseen or len(reached) - 1 < (node.length_left or 0)


def main(picture: str) -> None:
    cases = ep.generate(count=60, size="6x6", walls=20, seed=1, sweep={"lengths": "30:100:10%"})
    records = pd.DataFrame(ep.solve_many(cases))
    configs = ["textbook", "textbook+flood", "full"]
    scores = pd.DataFrame(ep.compare(cases, configs, prunes={"flood": is_cut_off}, by="tags.lengths"))
    for table in (records, scores):
        table["share"] = table["tags.lengths"].str.rstrip("%").astype(int)

    figure, (answers, costs) = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
    label = "length, in % of the open cells"
    records["verdict"].eq("yes").groupby(records["share"]).mean().plot(ax=answers, marker="o", xlabel=label, ylabel="share of yes")
    scores["mean_nodes"] = scores["nodes"] / scores["cases"]
    nodes = scores.pivot(index="share", columns="config", values="mean_nodes")[configs]
    nodes.plot(ax=costs, marker="o", logy=True, xlabel=label, ylabel="nodes a case")
    figure.savefig(picture)
    print(scores.groupby("config")[["decided", "nodes", "pruned_flood"]].sum())


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "study.png")
