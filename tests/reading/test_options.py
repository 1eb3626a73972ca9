import click
import pytest
from click.testing import CliRunner

from venuerec.app.cli.read_options import read_options
from venuerec.loaders.reading.options import ReadOptions


@click.command()
@read_options
def command(options):
    return options


def parsed(*arguments):
    return command.main(arguments, standalone_mode=False)


def test_no_options_are_the_defaults():
    assert parsed() == ReadOptions()


def test_options_arrive_as_one_value():
    arguments = "--month-first --event-weights view=1,like=2.5 --separator tab --timezone Asia/Tokyo"
    assert parsed(*arguments.split()) == ReadOptions(
        day_first=False, event_weights={"view": 1, "like": 2.5}, separator="\t", timezone="Asia/Tokyo"
    )


@pytest.mark.parametrize(("text", "ends"), [("1-10", (1, 10)), ("0.5..5", (0.5, 5)), ("-2 to 2", (-2, 2))])
def test_a_scale(text, ends):
    assert parsed("--rating-scale", text).rating_scale == ends


def test_columns_by_heading_or_in_order():
    assert parsed("--columns", 'user_id=Kunde, "lng=Länge, Grad"').columns == {
        "user": "Kunde",
        "longitude": "Länge, Grad",
    }
    assert parsed("--columns", "user,item,-,time").columns == {"user": "1", "venue": "2", "time": "4"}


@pytest.mark.parametrize(
    "argument",
    [
        "--columns=colour=1",
        "--columns=user=1,user=2",
        "--event-weights=like",
        "--event-weights=like=-1",
        "--timezone=Mars/Olympus",
        "--timezone=../x",
        "--encoding=hex",
        "--separator=ab",
        "--min-rating=nan",
        "--rating-scale=10",
        "--rating-scale=5-1",
        "--events=tap",
    ],
)
def test_a_wrong_value_is_a_usage_error(argument):
    result = CliRunner().invoke(command, [argument])
    assert result.exit_code == 2
    assert f"Invalid value for '{argument.partition('=')[0]}'" in result.stderr
