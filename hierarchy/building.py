"""From the database to a published tree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from django.db import transaction

from folkweb.bookmarks.arrays import Assignments, public_assignments
from folkweb.bookmarks.models import Tag, Tally
from folkweb.jobs.models import Job
from folkweb.jobs.running import Progress, run_here
from hierarchy import core, schedule
from hierarchy.models import LeafRanking, Tree

TOP = 50
WITNESSES = 3
TREES_KEPT = 2  # The one before stays for requests that are still reading it.


def build_here(**options: Any) -> Job:
    """Build in this process. Options override the admin's settings for this once."""
    job = Job(key=schedule.KEY, title=schedule.TITLE, options=schedule.build_options() | options)
    run_here(build, job)
    return job


def build(job: Job, progress: Progress) -> None:
    tally = Tally.load()
    progress("Reading bookmarks", 0)
    assignments = public_assignments(
        lambda read: progress("Reading bookmarks", 0.2 * read / max(read, tally.listed))
    )
    folksonomy = core.Folksonomy.from_arrays(assignments.users, assignments.tags, assignments.links)
    keys = dict(Tag.objects.filter(public_count__gt=0).values_list("id", "key"))
    folksonomy = replace(folksonomy, tag_names=[keys.get(tag, "") for tag in folksonomy.tag_ids.tolist()])

    def clustering(stage: str) -> None:
        progress(stage, job.fraction + (0.6 - job.fraction) / 4)

    tree = core.build_tree(folksonomy, **job.options, progress=clustering)
    leaves = [leaf.tags for leaf in tree.leaves]

    def ranking(done: int, total: int) -> None:
        progress("Ranking people and links", 0.6 + 0.35 * done / total)

    ranking(0, 1)
    by_use = job.options["method"] != "paper"
    rankings = core.FolkRank(folksonomy).rank(
        leaves, top=TOP, by_use=by_use, tagged_only=True, progress=ranking
    )

    progress("Publishing", 0.95)
    _publish(
        Tree(topics=asdict(tree)["topics"], listed=tally.listed, changes=tally.changes),
        _leaf_rankings(rankings, _witnesses(assignments, folksonomy, leaves, rankings)),
    )
    job.result = {"topics": len(tree.topics), "leaves": len(leaves), "tags": sum(map(len, leaves))}


def _witnesses(
    assignments: Assignments,
    folksonomy: core.Folksonomy,
    leaves: Sequence[Sequence[int]],
    rankings: Sequence[core.Ranking],
) -> dict[tuple[int, int], list[int]]:
    """For each leaf and ranked link, the first few bookmarks that give the link a tag of the leaf.

    A page shows a link through these, so hiding them hides it, without a search through all who saved it.
    """
    size = len(folksonomy.resource_ids)
    leaf_of = np.full(len(folksonomy.tag_ids), -1)
    ranked = np.zeros(size, bool)
    wanted = [np.empty(0, np.int64)]
    for number, (tags, ranking) in enumerate(zip(leaves, rankings, strict=True)):
        leaf_of[np.searchsorted(folksonomy.tag_ids, tags)] = number
        rows = np.searchsorted(folksonomy.resource_ids, ranking.resources.ids)
        ranked[rows] = True
        wanted.append(number * size + rows)
    entries = np.flatnonzero(ranked[folksonomy.resources])
    pairs = leaf_of[folksonomy.tags[entries]] * size + folksonomy.resources[entries]
    keep = np.isin(pairs, np.concatenate(wanted))
    pairs, bookmarks = np.divmod(np.unique(pairs[keep] << 31 | assignments.bookmarks[entries[keep]]), 1 << 31)
    first = np.arange(len(pairs)) - np.searchsorted(pairs, pairs) < WITNESSES
    found = defaultdict(list)
    for pair, bookmark in zip(pairs[first].tolist(), bookmarks[first].tolist(), strict=True):
        found[pair // size, int(folksonomy.resource_ids[pair % size])].append(bookmark)
    return found


def _leaf_rankings(
    rankings: Sequence[core.Ranking], witnesses: dict[tuple[int, int], list[int]]
) -> list[LeafRanking]:
    return [
        LeafRanking(
            number=number,
            people=list(zip(ranking.users.ids.tolist(), ranking.users.scores.tolist(), strict=True)),
            links=[
                (link, score, witnesses[number, link])
                for link, score in zip(
                    ranking.resources.ids.tolist(), ranking.resources.scores.tolist(), strict=True
                )
            ],
        )
        for number, ranking in enumerate(rankings)
    ]


@transaction.atomic
def _publish(tree: Tree, rankings: list[LeafRanking]) -> None:
    tree.save()
    for ranking in rankings:
        ranking.tree = tree
    LeafRanking.objects.bulk_create(rankings)
    old = Tree.objects.order_by("-pk").values_list("pk", flat=True)[TREES_KEPT:]
    Tree.objects.filter(pk__in=list(old)).delete()
