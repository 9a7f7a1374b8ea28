"""Keeps names, paths, addresses and secrets out of results, because results get published."""

import getpass
import ipaddress
import os
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

_SPEED_VARIABLE = re.compile(
    r"(?:OMP|GOMP|KMP|MKL|OPENBLAS|BLIS|VECLIB|NUMEXPR|ONEDNN|DNNL|MALLOC|MIMALLOC|TCMALLOC)_\w+"
    r"|(?:C|CXX|CPP|F|LD|RUST)FLAGS|CC|CXX|GLIBC_TUNABLES|LD_PRELOAD|ATEN_CPU_CAPABILITY"
    r"|NPY_(?:DISABLE_CPU_FEATURES|ENABLE_CPU_FEATURES)|NUMPY_MADVISE_HUGEPAGE"
    r"|PYTHON(?:OPTIMIZE|MALLOC|HASHSEED|_GIL|_JIT)|PYTORCH_(?:CUDA_)?ALLOC_CONF"
    r"|TORCHINDUCTOR_(?:FREEZING|MAX_AUTOTUNE|CPP_WRAPPER)|THP_MEM_ALLOC_ENABLE"
    r"|CUDA_(?:VISIBLE_DEVICES|LAUNCH_BLOCKING|MODULE_LOADING)|NVIDIA_TF32_OVERRIDE"
    r"|ORT_TENSORRT_(?:FP16|INT8)_ENABLE"
)

# Stock account and host names. They identify nobody, and they are everyday words in a log.
_STOCK_NAME = re.compile(
    r"root|tests?|testing|user|admin|guest|nobody|default|dev|ci|app|build|builder|runner|worker"
    r"|bench|benchmarks?|perf|ubuntu|debian|fedora|centos|rocky|alpine|arch|linux|core|docker"
    r"|localhost|host|server|node|desktop|laptop|main|master|vm|cpu|gpu|data|model|local|python"
    r"|onnx|torch|pytorch|numpy|intel|amd|arm|nvidia|cuda|pts|[ahlvt]\d+|[\d.]*",
    re.IGNORECASE,
)
# Names that are also words, or very short, are hidden only where they stand as a name.
_WORDLIKE_NAME = re.compile(r".{1,3}|mark|will|bill|grant|page|long|dean|rose|lane|chip|mean")

_SECRET_NAME = (
    r"(?:token|secret|password|passwd|passphrase|credentials?|signature"
    r"|(?:api|access|secret|private|license)[_-]?key)"
)
# Short forms are secret only as the last word of a variable's name: DB_PASS, but not PASS_MODE.
_SHORT_SECRET_NAME = r"(?:PASS|PASSCODE|PWD|PW|KEY|PAT|AUTH|CREDS?|COOKIE|DSN|WEBHOOK(?:_URL)?)"
_SECRET_VARIABLE = re.compile(
    r"(?!.*_(?:FILE|PATH|DIR)$).*(?:SECRET|PASSW(?:OR)?D|PASSPHRASE|CONNECTION_STRING)"
    rf"|(?:.*{_SECRET_NAME}|.*_{_SHORT_SECRET_NAME}|(?:SSH|DB)?PASS)"
    r"(?:_?\d+|_(?:PROD|STAGING|DEV|TEST|RO|RW|B64|BASE64))?$",
    re.IGNORECASE,
)
# A shorter value, or a small number, is no secret, and hiding it would garble the text around it.
_SECRET_VALUE = re.compile(r"(?![\d.]{1,7}$).{6,}", re.DOTALL)
_VALUE = r"""(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'&,;]+)"""
_NUMBER = r"[\d.]{1,7}(?!\w)"

_REPLACEMENTS = [
    (r"(?<=://)[^\s/]{1,500}@", ""),
    (r"(https?://[^\s?]{1,500})\?[^\s\"')]+", r"\1"),
    (r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=]*(?:-----END [A-Z ]*-----)?", "[secret]"),
    (r"(\bBearer |\bAuthorization: \w+ )[\w.~+/=-]{8,}", r"\1[secret]"),
    (rf"(?i)((?:password|passwd|passphrase)[\"']?(?:=|: )){_VALUE}", r"\1[secret]"),
    (rf"(?i)({_SECRET_NAME}=|--[\w-]{{0,30}}{_SECRET_NAME} )(?!{_NUMBER}){_VALUE}", r"\1[secret]"),
    (rf"(_{_SHORT_SECRET_NAME}=)(?!{_NUMBER}){_VALUE}", r"\1[secret]"),
    (rf"(?i)({_SECRET_NAME}[\"']?: [\"']?)[\w.~+/=-]{{16,}}", r"\1[secret]"),
    (r"(?<![\w-])(?:hf_|gh[pousr]_|AKIA)[A-Za-z0-9]{16,}", "[secret]"),
    (r"(?<![\w-])(?:github_pat_|glpat-|sk-|xox[bap]-|eyJ)[\w.-]{20,}", "[secret]"),
    (r"(?<![\w.~-])/(?:var/)?(?:home|Users)/[^\s/:\"',;)]+", "~"),
    (r"(?<![\w.+/-])[\w.+-]+@(?:[A-Za-z][\w-]*\.)+[A-Za-z]{2,}\b", "[address]"),
    (r"(://|host=')[\w.-]+\.(?:internal|local|lan|corp|localdomain)(?![\w.-])", r"\1[host]"),
    (r"(?i)(?<![\w:])(?:[0-9a-f]{2}:){5}[0-9a-f]{2}(?![\w:])", "[address]"),
    (r"\b(GPU|MIG)-[0-9a-f]{8}[0-9a-f-]*", r"\1-[serial]"),
]

_IP_ADDRESS = re.compile(
    r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)"
    r"|(?<![\w:])(?:[0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f]{1,4}(?!\w)"
)
_BEFORE_VERSION = re.compile(r"(?i)(?:[=<>~]=|version\W{1,3}|\w-)$")
_BEFORE_ADDRESS = re.compile(
    r"(?i)(?:://|@|(?:host|server|addr|address|\bip|peer|proxy|reach|connect\w*|route)"
    r"(?: to| from)?\W{1,3})$"
)
_BEFORE_PLACE = re.compile(r"(?:^|[=(']|\b(?:to|from|at|on|via) )$")
_AFTER_ADDRESS = re.compile(r":\d| port \d|', \d")
# Four-part versions such as cuDNN's 9.1.0.70 start lower than this.
_HIGHEST_MAJOR_VERSION = 30


def scrub(text: str) -> str:
    """The text without home paths, this user's and host's names, addresses and secrets."""
    secrets = [os.environ[name] for name in os.environ if _is_secret(name)]
    for value in sorted(filter(_SECRET_VALUE.match, secrets), key=len, reverse=True):
        text = text.replace(value, "[secret]")
    # A variable or a path may hold bytes that are not UTF-8.
    text = text.encode(errors="replace").decode()
    for home in _home_folders():
        text = re.sub(rf"(?<![\w.~-]){re.escape(home)}(?![\w-]|\.\w)", "~", text)
    for pattern, replacement in _REPLACEMENTS:
        text = re.sub(pattern, replacement, text)
    text = _IP_ADDRESS.sub(_hide_address, text)
    host = socket.gethostname()
    return hide_names(text, users=_user_names(), hosts=(host, host.partition(".")[0]))


def hide_names(text: str, *, users: Iterable[str], hosts: Iterable[str]) -> str:
    """The text without these login and host names, but with the words that resemble them."""
    for kind, names in (("host", hosts), ("user", users)):
        for name in sorted(filter(None, names), key=len, reverse=True):
            text = _name_pattern(name, kind).sub(rf"\g<before>[{kind}]", text)
    return text


def affects_speed(variable: str) -> bool:
    return bool(_SPEED_VARIABLE.fullmatch(variable)) and not _is_secret(variable)


def recordable_variable(name: str, value: str) -> str:
    """`NAME=value` for a variable that is known to affect speed; any other by name alone."""
    return f"{name}={scrub(value)}" if affects_speed(name) else name


@cache
def _is_secret(variable: str) -> bool:
    return bool(_SECRET_VARIABLE.match(variable))


def _home_folders() -> list[str]:
    with suppress(RuntimeError):
        home = Path.home()
        # A home of `/` or `/tmp`, as containers set it, says nothing of the user.
        folders = {str(home), str(home.resolve())} - {"/", "/tmp", "."}
        return sorted(folders, key=len, reverse=True)
    return []


def _user_names() -> list[str]:
    names = [os.environ.get("SUDO_USER", "")]
    # A container's user may have no name.
    with suppress(KeyError, OSError):
        names.append(getpass.getuser())
    return names


@lru_cache
def _name_pattern(name: str, kind: str) -> re.Pattern[str]:
    word = rf"(?<![^\W_]){re.escape(name)}(?![^\W_])"
    as_login = rf"(?<!\.)(?={word}@)" if kind == "user" else "(?<=@)"
    if _STOCK_NAME.fullmatch(name):
        before = as_login
    elif _WORDLIKE_NAME.fullmatch(name):
        before = rf"{as_login}|/(?={word}/)|-of-|(?i:\b{kind}(?:name)?\W{{1,3}})"
    else:
        before = ""
    return re.compile(rf"(?P<before>{before}){word}")


def _hide_address(match: re.Match[str]) -> str:
    try:
        address = ipaddress.ip_address(match[0])
    except ValueError:
        return match[0]
    if address.is_loopback or address.is_unspecified:
        return match[0]
    if address.version == 6:
        # A slice such as `[1::2]` and a C++ name such as `add::f` are valid addresses too.
        is_address = bool(re.match(r"(?i)[23f][0-9a-f]{3}:", match[0]))
    else:
        is_address = _stands_as_address(match, first_number=address.packed[0])
    return "[address]" if is_address else match[0]


def _stands_as_address(match: re.Match[str], first_number: int) -> bool:
    """Tell an IPv4 address from a four-part version number by what surrounds it."""
    before = match.string[max(0, match.start() - 24) : match.start()]
    if _BEFORE_VERSION.search(before):
        return False
    return bool(
        first_number > _HIGHEST_MAJOR_VERSION
        or _BEFORE_ADDRESS.search(before)
        or _AFTER_ADDRESS.match(match.string, match.end())
        or (first_number == 10 and _BEFORE_PLACE.search(before))
    )
