"""How a commit, a page and a capture are named to a reader, on the screen and in commands alike."""

HASH_DIGITS = 8


def short_hash(commit: str) -> str:
    return commit[:HASH_DIGITS]


def page_label(name: str, kind: str) -> str:
    return f"{name} (node)" if kind == "node" else name


def capture_origin(sha: str, branch: str, source: str) -> str:
    return f"{branch or 'detached'} {short_hash(sha)}" if sha else source
