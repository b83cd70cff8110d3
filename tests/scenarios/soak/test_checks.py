"""The soak's checks can fail."""

from benchmarks.soak.claims import Auditor, Claim, Claims
from benchmarks.soak.server import Account
from benchmarks.soak.verdict import blocks_of_others
from crofter.practice.truth import Change, Doing

DUG = {"position": [1, 63, 2], "before": "sand", "after": "air", "picked_up": {"sand": 1}}


def change(by, before, after, tick=10, position=(1, 63, 2)):
    return Change(position=position, before=before, after=after, by=by, tick=tick)


def test_a_claim_holds_only_if_the_server_saw_the_bot_do_it_during_the_call():
    account = Account(changes=[change("Crofter", "sand", "air")])
    account.doings["Crofter"] += [Doing(player="Crofter", tick=12, position=(1, 64, 1), gained={"sand": 1}, held={})]

    def findings(first, last, player="Crofter"):
        return Auditor(account, player).findings(Claim("dig", {}, DUG, first, last))

    assert findings(5, 20) == {"block": True, "picked_up": True}
    assert findings(5, 11) == {"block": True, "picked_up": False}
    assert findings(13, 20) == findings(5, 20, "Alex") == {"block": False, "picked_up": False}
    walk = Claim("goto", {"x": 40, "z": 1}, {"position": [1, 64, 1]}, 5, 20)
    assert Auditor(account, "Crofter").findings(walk) == {"position": True, "arrival": False}


def test_a_burrow_holds_only_if_the_bot_stood_at_its_bottom():
    def findings(height):
        account = Account()
        account.doings["Crofter"].append(
            Doing(player="Crofter", tick=9, position=(1.5, height, 2.5), gained={}, held={})
        )
        return Auditor(account, "Crofter").findings(Claim("burrow", {}, {"position": [1, 63, 2]}, 5, 20))

    assert (findings(61), findings(64)) == ({"position": True}, {"position": False})


def test_what_it_gained_counts_though_it_spent_it_soon_after():
    account = Account()
    for tick, sticks in ((6, 4), (9, -3)):
        doing = Doing(player="Crofter", tick=tick, position=(1, 64, 1), gained={"stick": sticks}, held={})
        account.doings["Crofter"].append(doing)

    def findings(gained, spent):
        evidence = {"picked_up": {"stick": gained}, "spent": {"stick": spent}}
        return Auditor(account, "Crofter").findings(Claim("craft", {}, evidence, 5, 20))

    assert findings(4, 3) == {"picked_up": True, "spent": True}
    assert findings(5, 4) == {"picked_up": False, "spent": False}


def test_a_call_without_an_outcome_is_noticed(tmp_path):
    claims, call = Claims(tmp_path), {"kind": "call", "job": "a", "root": True, "action": "dig", "args": {}}
    claims.take([call, {**call, "job": "b"}], 1, 2)
    claims.take([{**call, "kind": "outcome", "status": "verified", "evidence": DUG}], 2, 9)
    assert (claims.unanswered, claims.made) == (['["b", true, "dig"]'], [Claim("dig", {}, DUG, 1, 9)])


def test_a_players_block_stays_theirs_when_grass_grows_on_it():
    built = [change("Sam", "air", "dirt"), change("nature", "dirt", "grass_block")]
    assert len(blocks_of_others([*built, change("Crofter", "grass_block", "air")], "Sam")) == 1
    assert not blocks_of_others([*built, change("creeper", "dirt", "air"), change("Crofter", "air", "dirt")], "Sam")
