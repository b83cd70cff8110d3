"""The dealings with a login plugin, on a clock that the test moves."""

import pytest

from crofter.body.failures import ConnectionFailure
from crofter.body.hearing import Line
from crofter.body.login import Login
from crofter.body.outbox import Outbox
from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from tests.support.cases import cases

LOGIN = "Please, login with the command: /login <password>"
ONLINE = {"Crofter": "Crofter", "Alex": "Alex", "Sam": "~Sammy", "Please": "Please", "command": "command"}
KICK = ConnectionFailure("kicked", "The server kicked the bot (Yanlış şifre!).")


class Gate:
    def __init__(self, password="pw123"):
        self.time, self.sent = 100.0, []
        self.login = Login(
            password,
            lambda *words: self.sent.append(" ".join(words)),
            lambda *answer: self.sent.append(answer),
            lambda: self.time,
        )
        self.login.enter()

    def says(self, text, after=0, **packet):
        self.time += after
        self.login.read(Line(text, online=ONLINE, **packet), "Crofter")
        return self.sent

    def shows(self, button, *inputs, blocking=True):
        dialog = {"title": "Welcome", "inputs": inputs, "clicks": ["a:login/cancel", button], "commands": []}
        self.login.see(dialog, blocking=blocking)


@pytest.mark.parametrize(
    ("prompt", "answer"),
    [
        (LOGIN, "login pw123"),
        ("Usage: /register <password> <ConfirmPassword>", "register pw123 pw123"),
        ("Регистрация: /reg <пароль> <повтор пароля>", "reg pw123 pw123"),
        ("§3请输入/login <密码>以登录", "login pw123"),
        ("Bitte registriere dich mit '/register <Passwort>'", "register pw123"),
        ("[nLogin] Use /register senha senha", "register pw123 pw123"),
        ("[AuthMe] Uso: /login <contraseña>", "login pw123"),
        ("» Hola Crofter: usa /l [contraseña]", "login pw123"),
        ('Wrong captcha, please type "/captcha aB3dE" into the chat!', "captcha aB3dE"),
    ],
)
def test_a_prompt_is_known_by_its_command_in_any_language(prompt, answer):
    assert Gate().says(prompt) == [answer]


@cases(
    "text, packet",
    {
        "signed chat": (LOGIN, {"sender": "Alex"}),
        "announcement": (LOGIN, {"manner": "announcement"}),
        "death message": ("Sam was slain by Alex using [/login <password>]", {"key": "death.attack.player.item"}),
        "plain chat": ("<Stranger> /login <password>", {}),
        "ranked chat": ("[VIP] Alex: /register <password> <password>", {}),
        "titled chat": ("[VIP] Alex, the Bold: /login <password>", {}),
        "nickname": ("~Sammy: /captcha hello", {}),
        "plugin's whisper": ("[Alex -> me] /login <password>", {}),
        "game's whisper": ("Alex whispers to you: /login <password>", {}),
        "relayed chat": ("[Discord] Stranger » /login <password>", {}),
        "relayed advice": ("[Discord] Bob: just type /login", {}),
        "nickname's advice": ("~Bobby: just type /login", {}),
        "web address": ("Our forum is at https://example.org/register", {}),
    },
)
def test_nothing_but_the_servers_own_prompt_is_answered(text, packet):
    assert Gate().says(text, **packet) == []


def test_no_prompt_is_no_error_and_a_much_later_one_is_not_answered():
    gate = Gate()
    assert gate.login.busy_for()
    gate.time += 3
    assert not gate.login.busy_for()
    assert gate.says(LOGIN, after=60) == []
    assert not Gate(password=None).login.busy_for()


def test_in_an_unknown_language_a_prompt_that_stops_is_a_success():
    gate = Gate()
    gate.says("Giriş yapın: /login <şifre>")
    gate.says("Giriş başarılı!", after=1)
    gate.time += 4.5
    assert gate.login.busy_for()
    assert gate.login.reword(KICK) is KICK
    gate.time += 1.5
    assert not gate.login.busy_for()


def test_a_kick_as_the_only_answer_is_a_wrong_password():
    gate = Gate()
    assert gate.login.reword(KICK) is KICK
    gate.says(LOGIN)
    assert (gate.login.reword(KICK).reason, gate.login.reword(KICK).fatal) == ("wrong_password", True)


def test_a_prompt_that_goes_on_is_a_refusal_and_the_servers_words_are_quoted():
    gate, prompt = Gate(), "/register <password> <password>"
    gate.says(prompt)
    assert len(gate.says(prompt, after=0.5)) == 1, "it crossed the answer on the way"
    assert len(gate.says(prompt, after=4.5)) == 2
    gate.says("Your password is too short")
    with pytest.raises(
        ConnectionFailure, match=r"refused to register with the password \(Your password is too short\)"
    ) as raised:
        gate.says(prompt, after=5)
    assert raised.value.fatal and len(gate.sent) == 2


def test_offered_both_it_registers_and_then_logs_in():
    gate, prompt = Gate(), "Use /login <password> or /register <password> <password>"
    gate.says(prompt)
    assert gate.says(prompt, after=5) == ["register pw123 pw123", "login pw123"]


@pytest.mark.parametrize(
    ("password", "prompt", "remedy"),
    [
        (None, LOGIN, "set MC_AUTHME_PASSWORD"),
        ("pw123", "/register <password> <e-mail>", "do that once yourself"),
        ("pw123", "Type /captcha <what the map shows>", "do that once yourself"),
    ],
)
def test_a_prompt_that_it_cannot_answer_explains_a_kick_but_stops_nothing_by_itself(password, prompt, remedy):
    gate = Gate(password)
    assert gate.says(prompt) == []
    assert remedy in str(gate.login.reword(KICK))
    gate.time += 3600
    assert not gate.login.busy_for()
    assert gate.login.reword(KICK) is KICK


def test_a_dialog_gets_the_password_only_if_it_is_for_logging_in_and_only_twice():
    gate = Gate()
    gate.shows("shop:buy", "password", blocking=False)
    assert not gate.sent and not gate.login.obstacle
    for _ in range(2):
        gate.shows("authme:prejoin-login/submit", "password")
    assert gate.sent == [("authme:prejoin-login/submit", {"password": "pw123"})] * 2
    with pytest.raises(ConnectionFailure, match="refused to login"):
        gate.shows("authme:prejoin-login/submit", "password")
    with pytest.raises(ConnectionFailure, match=r'the dialog "Welcome".*MC_AUTHME_PASSWORD'):
        Gate(None).shows("authme:prejoin-login/submit", "password")


def test_a_kick_at_a_dialog_that_it_cannot_fill_in_names_the_dialog():
    gate = Gate()
    gate.time += 3600
    gate.shows("authme:prejoin-register/submit", "password", "email")
    gate.time += 30
    assert not gate.sent
    assert 'the dialog "Welcome"' in str(gate.login.reword(KICK))


async def test_a_password_that_cannot_be_typed_is_named_without_being_shown():
    login = Login("two words", Outbox(Clock(), Secrets(), 15).command, print)
    login.enter()
    with pytest.raises(ConnectionFailure, match="MC_AUTHME_PASSWORD") as raised:
        login.read(Line(LOGIN), "Crofter")
    assert raised.value.fatal and "two words" not in str(raised.value)
