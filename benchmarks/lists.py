"""What the rules on lists change on nyc, by the service's own answers.

Run `python -m benchmarks.lists`. It learns from the first 80% of the check-ins, as `venuerec evaluate` does.
"""

import random
from pathlib import Path
from statistics import mean

import click

from benchmarks.accuracy import Folder
from benchmarks.datasets import PUBLIC
from venuerec.app.evaluation.design import EvaluationDesign
from venuerec.app.evaluation.holdout import Holdout, scratch_holdout
from venuerec.app.evaluation.measuring import score_lists
from venuerec.app.evaluation.source import SourceData
from venuerec.app.evaluation.splitting import split_data
from venuerec.app.index.eligibility import Filters, all_eligible
from venuerec.app.recommend.options import RecommendationOptions
from venuerec.app.recommend.recommender import Recommender
from venuerec.app.settings import Settings
from venuerec.loaders.reading.dataset import read_dataset

TRIPLES = 60


@click.command()
@click.option(
    "--data", type=Folder, default="../shared/data", show_default=True, help="The public data sets."
)
def main(data: Path) -> None:
    """Print the recall with and without everyday and dormant venues, and how often picks do nothing."""
    design = EvaluationDesign(split="time", k=20)
    source = SourceData(read_dataset([data / PUBLIC["nyc"][0]]).dataset)
    with scratch_holdout(Settings(), split_data(source, design), design) as holdout:
        for allowed in (True, False):
            recall = _recall(
                holdout, RecommendationOptions(n=20, include_everyday=allowed, include_dormant=allowed)
            )
            print(f"Recall@20 {'with' if allowed else 'without'} everyday and dormant venues: {recall:.3f}")
        print(f"Triples of venues that get the popular list: {_impersonal(holdout.recommender)} of {TRIPLES}")


def _recall(holdout: Holdout, options: RecommendationOptions) -> float:
    answers = holdout.recommender.recommend_each(holdout.truth, options, reasons=False)
    lists = {str(answer["user_id"]): [item["venue_id"] for item in answer["items"]] for answer in answers}
    return float(mean(score_lists(holdout, "cosine", lists, {}).by_user["recall"]))


def _impersonal(recommender: Recommender) -> int:
    index, rng = recommender.index.current(), random.Random(1)
    venues = index.venues.ids.at(all_eligible(index, Filters()))
    triples = (dict.fromkeys(rng.sample(venues, 3), 1) for _ in range(TRIPLES))
    lists = (recommender.recommend(picks, RecommendationOptions(), index)["items"] for picks in triples)
    return sum(items[0]["source"] == "popular" for items in lists)


if __name__ == "__main__":
    main()
