"""What Crofter sets for its own git commands, so that they work alike under any global configuration."""


def _options(*settings: str) -> tuple[str, ...]:
    return tuple(word for setting in settings for word in ("-c", setting))


EVERYWHERE = _options(
    # Output that is parsed.
    *(f"color.{part}=false" for part in ("ui", "diff", "status", "branch", "grep")),
    "core.quotePath=true",
    "diff.relative=false",
    "i18n.commitEncoding=UTF-8",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    # Nobody is there to unlock a key, so the bot's commits are unsigned.
    "commit.gpgSign=false",
    "merge.verifySignatures=false",
    "core.safecrlf=false",
    "submodule.recurse=false",
)
NO_HOOKS = "core.hooksPath=/dev/null"
OWN_REPOSITORY = _options(
    NO_HOOKS,
    "core.splitIndex=false",
    "fetch.recurseSubmodules=no",
    "protocol.file.allow=always",
    "protocol.version=2",
    "push.followTags=false",
    "push.gpgSign=false",
    "push.negotiate=false",
    "push.pushOption=",
    "push.recurseSubmodules=no",
    "safe.bareRepository=all",
)
"""Besides, in the bare repositories under `state/`."""
# By default git leaves new objects and refs in memory, where a power cut finds them.
DURABLY = "core.fsync=all"
RECEIVING = _options(DURABLY, "receive.denyCurrentBranch=refuse", "receive.denyNonFastForwards=false")
"""For the home's end of a push, which inherits none of the others."""
