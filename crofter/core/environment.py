"""Removes what the owner's shell exports for other programs, where it would make the bot leak data or stop."""

import codecs
import io
import os
import re
import sys
from pathlib import Path

TRACING = re.compile(r"(LANGSMITH|LANGCHAIN|OTEL)_\w+")
"""With these, LangGraph uploads each turn, whispers included."""
_FOREIGN = re.compile(
    rf"""{TRACING.pattern} | LANGGRAPH_\w+ | LC_OUTPUT_VERSION
    # The model's client reads a proxy, an organisation, headers and a log level. These two are our own settings.
    | OPENAI_(?!API_KEY$|BASE_URL$)\w+ | SSLKEYLOGFILE
    # A hook or a prompt leaves these pointing at another repository. Those for signing in stay.
    | GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|(INDEX|GRAFT|SHALLOW)_FILE|\w*OBJECT_DIRECTOR\w+|QUARANTINE_PATH|PREFIX
        |NAMESPACE|CONFIG|DEFAULT_HASH|EXTERNAL_DIFF|\w+_PATHSPECS|\w+_DATE|(PYTHON_)?TRACE\w*|CURL_VERBOSE)
    | NODE_(OPTIONS|PATH|ENV|DEBUG) | DEBUG
    # A child must find the same packages as we do, and needs nothing else of these.
    | PYTHON(?!(PATH|HOME|USERBASE|NOUSERSITE|DONTWRITEBYTECODE|PYCACHEPREFIX|UTF8|COERCECLOCALE)$)\w+
    """,
    re.VERBOSE,
)
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO")
_LOOK_ALIKES = str.maketrans("‘’‚“”„–—−›‹·•…█▀━", "'''\"\"\"---><-*.##-")


def clean_environment() -> list[str]:
    """Call it before any library is loaded; children inherit the result. Returns warnings."""
    for name in filter(_FOREIGN.fullmatch, list(os.environ)):
        del os.environ[name]
    codecs.register_error("look-alike", _look_alike)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "look-alike"), (sys.stderr, "look-alike")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    unusable = [name for name in _CERTIFICATES if os.environ.get(name) and not _has_certificates(os.environ[name])]
    return [f"{name} is ignored, since there are no certificates at {os.environ.pop(name)}." for name in unusable]


def _look_alike(error: UnicodeError) -> tuple[str, int]:
    """For what the locale's encoding lacks. One letter stands for one, so that tables keep their columns."""
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end].translate(_LOOK_ALIKES)
    return letters.encode("ascii", "replace").decode(), error.end


def _has_certificates(path: str) -> bool:
    try:
        folders = path.split(os.pathsep)
        return any(Path(each).is_dir() for each in folders) or b"CERTIFICATE-----" in Path(path).read_bytes()
    except OSError:
        return False
