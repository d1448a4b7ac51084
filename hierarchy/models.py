from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from folkweb.database import Singleton


class TreeSettings(Singleton):
    """How the site's tree is built. The fields are the arguments of `build_tree`."""

    class Method(models.TextChoices):
        DEFAULT = "default", "Default: balanced topics with distinct names"
        PAPER = "paper", "The paper's: cosine k-means on pair counts"

    method = models.CharField(max_length=10, choices=Method, default=Method.DEFAULT)
    topics = models.PositiveIntegerField(default=20, validators=[MinValueValidator(1), MaxValueValidator(60)])
    leaves = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="Blank follows the site's size.",
    )
    min_count = models.PositiveIntegerField(
        "least use",
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="Of a tag or, by the paper's method, of a pair. Blank follows the site's size.",
    )
    seed = models.PositiveIntegerField(default=0, help_text="The same data and seed give the same tree.")


class Tree(models.Model):
    """A finished tree; the newest is the published one. It holds ids only: names are read when shown."""

    created = models.DateTimeField(default=timezone.now)
    topics = models.JSONField(help_text="The topics of `hierarchy.core.Tree`, as dictionaries.")
    listed = models.BigIntegerField(help_text="`Tally.listed` when its data was read.")
    changes = models.BigIntegerField(help_text="`Tally.changes` when its data was read.")

    def __str__(self) -> str:
        return f"Tree of {self.created:%Y-%m-%d %H:%M}"


class LeafRanking(models.Model):
    """FolkRank's best for one leaf, among the people and links that have one of its tags."""

    tree = models.ForeignKey(Tree, models.CASCADE, db_index=False, related_name="rankings")
    number = models.IntegerField(help_text="The leaf's place in reading order.")
    people = models.JSONField(help_text="[user id, score], best first.")
    links = models.JSONField(help_text="[link, score, ids of bookmarks that put it in the leaf], best first.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tree", "number"], name="one_ranking_a_leaf")]

    def __str__(self) -> str:
        return f"Leaf {self.number}"
