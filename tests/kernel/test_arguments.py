"""A call with bad arguments is refused, and says what is wrong."""

from tests.support.actions import ended


async def test_bad_arguments_are_named(bot, subtests):
    for case, (action, args, reason, words) in {
        "not a number": ("goto", {"x": "nan", "y": 64, "z": 0}, "bad_arguments", "finite"),
        "half a place": ("goto", {"x": 1}, "bad_arguments", "x and z"),
        "misspelt argument": ("goto", {"palyer": "Alex"}, "bad_arguments", "did you mean player"),
        "negative count": ("give", {"player": "Alex", "item": "dirt", "count": -1}, "bad_arguments", "count should be"),
        "misspelt action": ("gotoo", {}, "unknown_action", "did you mean goto"),
    }.items():
        with subtests.test(case):
            outcome = await bot.do(action, **args)
            assert ended(outcome) == ("refused", reason)
            assert words in outcome["detail"]
