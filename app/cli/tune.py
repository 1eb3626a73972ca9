"""`venuerec tune`."""

import click
import orjson

from venuerec.app.cli import terminal
from venuerec.app.cli.evaluation_options import Data, data_options
from venuerec.app.cli.options import current_settings, dataset_option, json_option, set_option
from venuerec.app.evaluation.configurations import choose_configurations
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.holdout import scratch_holdout
from venuerec.app.evaluation.splitting import split_data
from venuerec.app.evaluation.tuning import SPACES, Tuning, describe, tune_strategy
from venuerec.app.settings import settings_file
from venuerec.app.training import TRAINED

SAMPLE = 2000


@click.command()
@click.option(
    "--strategy",
    "strategies",
    type=click.Choice(list(SPACES)),
    multiple=True,
    help="Repeatable.  [default: all but blend, which adapts by itself]",
)
@click.option("--trials", type=click.IntRange(2), default=12, show_default=True, help="For each strategy.")
@click.option("--metric", type=click.Choice(["recall", "ndcg"]), default="ndcg", show_default=True)
@set_option
@dataset_option
@json_option
@data_options
def tune(
    data: Data,
    design: EvaluationDesign,
    strategies: tuple[str, ...],
    trials: int,
    metric: str,
    assignments: tuple[str, ...],
    as_json: bool,
) -> None:  # fmt: skip
    """Search for better settings, on 2,000 users unless --sample says otherwise.

    What `evaluate` would test on is set aside unseen, and the rest is split again for validation.
    """
    settings = current_settings()
    names = strategies or [name for name in SPACES if name != "blend"]
    configurations = choose_configurations(settings, names, design.seed, assignments)
    seen = data.source(settings) if data.train else data.split(settings, design).train
    design = design.model_copy(update={"sample": design.sample or SAMPLE})
    with scratch_holdout(settings, split_data(seen, design), design) as holdout:
        tunings = [tune_strategy(holdout, configuration, metric, trials) for configuration in configurations]
    about = {"protocol": design.protocol, "split": holdout.split.description, "seed": design.seed}
    if as_json:
        items = [tuning.model_dump() for tuning in tunings]
        terminal.print_json(
            about | {"k": design.k, "metric": metric, "users": len(holdout.truth), "items": items}
        )
        return
    terminal.print_text(
        f"Protocol {design.protocol}; validation split by {about['split']}; seed {design.seed}; "
        f"{len(holdout.truth):,} users."
    )
    for tuning in tunings:
        _print_trials(tuning, f"{metric}@{design.k}")
    terminal.print_text(_advice(tunings))


def _advice(tunings: list[Tuning]) -> str:
    if improved := [tuning for tuning in tunings if tuning.improved]:
        return f"\nThe settings to change, in {settings_file()}:\n{_as_toml(improved)}"
    return "\nKeep the current settings."


def _print_trials(tuning: Tuning, heading: str) -> None:
    rows = [
        (
            describe(trial.settings),
            f"{trial.score.value:.4f}",
            "(current)" if trial == tuning.current else trial.gain.text("+.4f"),
        )
        for trial in tuning.trials
    ]
    terminal.print_text("")
    terminal.print_table([tuning.strategy, heading, "gain"], rows)
    if tuning.best != tuning.current and not tuning.improved:
        terminal.print_text("The best gain may be chance, so the current settings would do as well.")


def _as_toml(tunings: list[Tuning]) -> str:
    lines = []
    for tuning in sorted(tunings, key=lambda tuning: tuning.strategy in TRAINED):  # tables come last
        lines.append(f"\n[training.{tuning.strategy}]" if tuning.strategy in TRAINED else "")
        lines += [f"{name} = {orjson.dumps(value).decode()}" for name, value in tuning.best.settings.items()]
    return "\n".join(lines)
