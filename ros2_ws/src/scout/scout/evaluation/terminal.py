"""A summary in a few lines of text."""

from collections.abc import Iterator
from pathlib import Path

from scout.evaluation.summary import SCORES, Summary


def described(summary: Summary, out: Path) -> Iterator[str]:
    if "leaderboard" in summary:
        yield f"{summary['episodes']} test episodes in {summary['world']}"
        yield f"Leaderboard file: {out / summary['leaderboard']}"
        if not summary["complete"]:
            yield "It lacks some of the test episodes, so it is not fit to submit"
    else:
        world = summary["world"].replace("built-in", "the built-in")
        for name, split in summary["by_split"].items():
            yield f"{split['episodes']} episodes of {name}, in {world}; see {out}"
            yield from _scores(split)
    if summary["errors"]:
        yield f"{len(summary['errors'])} episodes raised an error, and count as failures"
    yield f"Report: {out / 'report.html'}"


def _scores(split: Summary) -> Iterator[str]:
    yield "  ".join(f"{name.upper()} {split[name]:.1f}%" for name in SCORES)
    if seeds := split.get("over_seeds"):
        spreads = ("{} {mean:.1f} ± {std:.1f}".format(it.upper(), **seeds[it]) for it in SCORES)
        yield f"Mean and standard deviation over seeds: {'  '.join(spreads)}"
    yield from _causes(split)
    if own := split.get("own_masks"):
        yield f"With our own masks: SR {own['sr']:.1f}%"
        yield from _causes(own)
        yield f"{'Our masks against Unity':<24}{'masks':>7}{'median IoU':>12}{'≥ 0.5':>8}"
        for name, it in ({"All": own["iou"]} | own["iou_by_action"]).items():
            yield f"  {name:<22}{it['masks']:>7}{it['median']:>12.2f}{it['at_least_half']:>7.1f}%"


def _causes(group: Summary) -> Iterator[str]:
    return (f"{count:>6}  {cause}" for cause, count in group["causes"].items() if count)
