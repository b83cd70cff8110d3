"""A call with bad arguments is refused, and says what is wrong."""


async def test_bad_arguments_are_named(bot):
    for action, args, words in [
        ("goto", {"x": "nan", "y": 64, "z": 0}, "finite"),
        ("goto", {"x": 1}, "x and z"),
        ("goto", {"palyer": "Alex"}, "did you mean player"),
        ("give", {"player": "Alex", "item": "dirt", "count": -1}, "count should be"),
        ("gotoo", {}, "did you mean goto"),
    ]:
        outcome = await bot.do(action, **args)
        assert outcome["status"] == "refused"
        assert words in outcome["detail"]
