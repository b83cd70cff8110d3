"""What `crofter budget` shows."""

from rich.console import Console

from crofter.operator.verbs.mind import show_budget


def test_the_rows_add_up_to_the_day_and_an_unknown_cost_is_not_shown_as_nothing():
    day = {"date": "2027-01-01", "calls": 7, "tokens": 700, "cost": 0, "spent": False, "player_share": 0.25}
    day["limits"] = {"calls": 16, "tokens": 9000, "cost": None}
    day["payers"] = {"Alex": {"calls": 4, "tokens": 400, "cost": 0}}
    console = Console(width=120)
    with console.capture() as shown:
        console.print(show_budget(day))
    assert [" ".join(line.split()) for line in shown.get().splitlines()[-2:]] == [
        "Alex 4 400 no prices set",
        "(you, and the rest) 3 300 no prices set",
    ]
