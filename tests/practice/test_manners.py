import pytest

from crofter.core.errors import CrofterError, UsageError
from crofter.practice.manner_switches import parse_manners
from crofter.practice.manners import Claim, LoginGate, Manners, PluginChat


def test_switches_add_up_to_one_value():
    switches = """login=ru,captcha,hold-health,sessions claim=Alex:-5,-5,5,5
        claim=Sam:9,9,20,20:griefprevention,no-entry
        spawn-protection rank=Alex:VIP plugin-chat=<{name}>{text} nickname=Sam:~Sammy resource-packs
        whitelist=Alex,Sam whitelist=Crofter ban=Eve:griefing:twice delay=300 anti-xray anti-cheat"""
    assert parse_manners(switches.split()) == Manners(
        login=LoginGate("ru", captcha=True, hold_health=True, sessions=True),
        claims=(Claim("Alex", (-5, -5), (5, 5)), Claim("Sam", (9, 9), (20, 20), "griefprevention", no_entry=True)),
        spawn_protection=16,
        chat=PluginChat("<{name}>{text}", ranks={"Alex": "VIP"}, nicknames={"Sam": "~Sammy"}),
        resource_packs=2,
        whitelist=("Alex", "Sam", "Crofter"),
        bans={"Eve": "griefing:twice"},
        delay_ms=300,
        anti_xray=2,
        anti_cheat=True,
    )


@pytest.mark.parametrize(
    ("switch", "hint"),
    [
        ("logn", "did you mean login"),
        ("login=de", r"write it as login\[=ru"),
        ("claim=Alex:1,2,3", "OWNER:X1,Z1,X2,Z2"),
        ("claim=Alex:0,0,1,99999999", "within the world"),
        ("rank=Alex", "PLAYER:RANK"),
        ("ban", "ban=PLAYER"),
        ("anti-xray=4", "from 0 to 3"),
        ("delay=soon", "MILLISECONDS"),
        ("delay=-1", "from 0 to 10000"),
        ("plugin-chat={name}", "needs {text}"),
    ],
)
def test_a_bad_switch_is_told_its_right_form(switch, hint):
    with pytest.raises(UsageError, match=hint):
        parse_manners([switch])


@pytest.mark.world(manners=parse_manners(["login", "whitelist", "resource-packs", "rank=Alex:VIP"]))
async def test_scripted_players_pass_the_gates_and_meet_claims_and_bans(world):
    alex = await world.add_player("Alex")
    assert await world.manners.logged_in() == ["Alex"]
    assert (await world.manners.accounts(), await world.manners.pack_replies()) == ({}, [])
    await alex.say("hello")
    await alex.hears("[VIP] Alex: hello", kind="system")

    await world.manners.claim(Claim("Sam", (2, -3), (6, 3), "griefprevention"))
    assert not await alex.place("dirt", (2, 64, 0))
    await alex.hears("You don't have Sam's permission to build here.")

    await world.manners.ban("Alex")
    await world.sees_leave("Alex")
    await world.manners.ban("Eve", "Griefing")
    with pytest.raises(CrofterError, match="Reason: Griefing"):
        await world.add_player("Eve")
