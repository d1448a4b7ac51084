"""What an import did, for the person who asked for it."""

from dataclasses import dataclass, field

MAX_LISTED = 1000


@dataclass
class Report:
    """Counts are complete; of skipped, mended and merged entries and hidden tags, the first are listed."""

    format: str = ""
    added: int = 0
    private: int = 0
    merged: int = 0
    unchanged: int = 0
    skipped: int = 0
    mended: int = 0
    skips: list[str] = field(default_factory=list)
    mends: list[str] = field(default_factory=list)
    merges: list[str] = field(default_factory=list)
    hidden_tags: list[str] = field(default_factory=list)

    def skip(self, place: str, why: str) -> None:
        self.skipped += 1
        if self.skipped <= MAX_LISTED:
            self.skips.append(f"{place}: {why}")

    def mend(self, place: str, what: str) -> None:
        self.mended += 1
        if self.mended <= MAX_LISTED:
            self.mends.append(f"{place}: {what}")

    def merge(self, url: str) -> None:
        self.merged += 1
        if self.merged <= MAX_LISTED:
            self.merges.append(url[:200])

    def hide(self, tag: str) -> None:
        if len(self.hidden_tags) < MAX_LISTED and tag not in self.hidden_tags:
            self.hidden_tags.append(tag)

    @property
    def summary(self) -> str:
        return (
            f"{self.added:,} added ({self.private:,} private), {self.merged:,} merged with a bookmark of the"
            f" same link, {self.unchanged:,} already there, {self.skipped:,} skipped."
        )

    def lines(self) -> list[str]:
        lines = [f"Skipped {skip}" for skip in self.skips] + [f"Mended {mend}" for mend in self.mends]
        if unlisted := self.skipped + self.mended - len(lines):
            lines.append(f"{unlisted:,} more entries were skipped or mended.")
        if self.hidden_tags:
            lines.append(f"Tags kept private, as they start with a dot: {', '.join(self.hidden_tags)}")
        return [*lines, self.summary]
