"""Telegram's text, bag and pushes, with no server."""

from hypothesis import given, settings
from hypothesis import strategies as st

from crofter.assembly import assemble
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.operator.service import Operator
from crofter.operator.telegram.access import Access
from crofter.operator.telegram.office import Office
from crofter.operator.telegram.postbag import MOST_WAITING, Letter, Postbag
from crofter.operator.telegram.pushes import Pushes
from crofter.operator.telegram.splitting import inert_spans, split
from tests.doors.bot_api import TOKEN, Sent, units

quick = settings(max_examples=60, deadline=None, derandomize=True)
WORDS = st.sampled_from(["a", "é", "🌾", " ", "\n", "/leave", "@admin", "evil.com", "http://x", "(", "1.5"])


@quick
@given(st.lists(st.tuples(WORDS, st.integers(1, 3000)), max_size=6))
def test_split_text_fits_and_loses_only_blanks(runs):
    text = "".join(word * times for word, times in runs)
    pieces = split(text)
    assert all(piece.strip() and units(piece) <= 4096 for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


@quick
@given(st.lists(WORDS, max_size=40), st.sampled_from([1, 150]))
def test_only_our_own_commands_can_be_tapped(words, times):
    text = ("".join(words) + " ") * times
    entities = [{"offset": offset, "length": length} for offset, length in inert_spans(text, [])][:100]
    assert Sent(1, 1, text, 0, entities, {}).links == []
    assert inert_spans("Paused; /resume, or /leave.", ["/resume"]) == [(20, 7)]


def emptied(bag, chat):
    letters = []
    while letter := bag.next_for(chat):
        letters.append(letter)
        bag.done(letter)
    return letters


def test_a_full_bag_keeps_what_needs_an_answer_and_forgets_an_unlisted_chat(tmp_path):
    bag = Postbag(tmp_path)
    bag.post(1, Letter("decide", [["Approve", "a"]]))
    bag.post(2, Letter("private"))
    for number in range(MOST_WAITING + 5):
        bag.post(1, Letter(str(number)))
    bag.post(1, Letter("x" * 2000, [["Deny", "d"]], png="UE5H", urgent=True))
    reopened = Postbag(tmp_path)
    reopened.keep_only((1,))
    picture, caption, oldest, *rest = emptied(reopened, 1)
    assert (picture.png, picture.buttons, len(caption.text), caption.buttons) == ("UE5H", [], 2000, [["Deny", "d"]])
    assert (oldest.text, rest[-1].text, len(rest)) == ("decide", str(MOST_WAITING + 4), MOST_WAITING - 3)
    assert (tmp_path / "postbag.jsonl").read_text() == ""


def test_troubles_are_told_once_even_over_a_restart(home):
    def start():
        chosen = Settings.model_validate({"TELEGRAM_BOT_TOKEN": TOKEN, "TELEGRAM_OPERATOR_CHAT_ID": "1,-2"})
        operator = Operator(assemble(Home(home.root), chosen), running=False)
        office = Office(operator, Access.of(chosen))
        operator.listeners.add(Pushes(office).follow)
        return operator.bot.journal, office.bag

    for _restart in range(2):
        journal, bag = start()
        for _flap in range(5):
            journal.note("disconnected", reason="lost", problem="The connection was lost.", retry_in=5)
            journal.note("unreachable", reason="down", problem="Nothing answers.")
            journal.note("rejoined")
            journal.note("transfer_refused", address="elsewhere.example")
            journal.note("notice", text="The server restarts soon")
        journal.note("stopped", reason="banned", problem="The bot is banned.")
        journal.note("sign_in", page="https://example.com/link", code="ABCD1234")
        journal.note("tell_operator", topic="narration", text="I finished the house.")
    told = [letter.text for letter in emptied(bag, 1)]
    wanted = ["ABCD1234", "was lost", "is back", "elsewhere.example", "banned", "the house"]
    assert [words in text for words, text in zip(wanted, told, strict=True)] == [True] * 6
    assert "ABCD1234" not in str(emptied(bag, -2))
