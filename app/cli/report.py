"""A report as tables."""

from collections.abc import Sequence

from venuerec.app.cli import terminal
from venuerec.app.evaluation.next_checkin import NextReport
from venuerec.app.evaluation.report import Report, StrategyResult
from venuerec.app.intervals import Estimate

_FORMS = {
    **dict.fromkeys(("precision", "recall", "ndcg", "map", "hit_rate"), ".4f"),
    "disliked": ".2%",
    "coverage": ".1%",
    "novelty": ".2f",
    "distance_km": ",.1f",
    "rmse": ".3f",
}
_CASES = {"last": "Each user's last check-in", "any": "Any check-in"}
_COLUMNS = 5  # of metrics, so that a table fits a terminal


def print_report(report: Report, against: Sequence[str]) -> None:
    sizes, results = report.sizes, report.results
    filters = "".join(f"; {name} = {value}" for name, value in report.filters.items())
    terminal.print_text(
        f"Protocol {report.protocol}; split by {report.split}; seed {report.seed}; k = {report.k}{filters}.\n"
        f"Learned from {sizes.train_visits:,} visits of {sizes.train_users:,} users. Evaluated "
        f"{sizes.evaluated_users:,} of the {sizes.test_users:,} users with "
        f"{sizes.test_visits:,} venues to find.\n"
        f"Left out: {sizes.dropped_visits:,} visits that could never be recommended, and "
        f"{sizes.new_users:,} users with no history. ± marks 95% intervals over users.\n"
    )
    names = [name for name in _FORMS if name != "disliked" or results[0].metrics[name]]
    accuracy, character = names[:_COLUMNS], names[_COLUMNS:]
    terminal.print_table(["strategy", *accuracy], [_cells(result, accuracy) for result in results])
    terminal.print_text("")
    rows = [[*_cells(result, character), f"{result.filled:.1%}"] for result in results]
    terminal.print_table(["strategy", *character, "filled"], rows)
    terminal.print_text("\nRecall by venues in the history:")
    terminal.print_table(
        ["strategy", *(f"{group.history} ({group.users:,} users)" for group in results[0].by_history)],
        [[one.strategy, *(_brief(group.recall, ".4f") for group in one.by_history)] for one in results],
    )
    for other in against:
        if rows := [
            [result.strategy, *(estimate.text("+.4f") for estimate in result.differences[other].values())]
            for result in results
            if other in result.differences
        ]:
            terminal.print_text(f"\nGain over {other}, paired by user:")
            terminal.print_table(["strategy", "recall", "ndcg"], rows)


def print_next_report(report: NextReport) -> None:
    terminal.print_text(f"Split by {report.split}; seed {report.seed}. ± marks 95% intervals over users.")
    for group, heading in _CASES.items():
        results = [result for result in report.results if result.cases == group]
        terminal.print_text(f"\n{heading} ({results[0].evaluated:,} of {results[0].available:,}):")
        rows = [[one.strategy, *(_brief(value, ".3f") for value in one.metrics.values())] for one in results]
        terminal.print_table(["strategy", *results[0].metrics], rows)


def _cells(result: StrategyResult, metrics: Sequence[str]) -> list[str]:
    return [result.strategy, *(_brief(result.metrics[metric], _FORMS[metric]) for metric in metrics)]


def _brief(estimate: Estimate | None, form: str) -> str:
    if estimate is None:
        return "-"
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value:{form}}"
    margin = max(estimate.high - estimate.value, estimate.value - estimate.low)
    return f"{estimate.value:{form}} ±{margin:{form}}"
