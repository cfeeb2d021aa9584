"""Which of several copies of a page an edited text was made from."""

from innernet_tui.text.diff import hunks, split_lines, split_words


def distance(copy: str, text: str) -> tuple[int, int]:
    """How many changed lines lead from a copy to the text, and how many words. The closest copy has the least.

    Lines come first: if two people each add a similar line, few words part them, yet neither came from the other.
    """
    old, new = split_lines(copy), split_lines(text)
    lines = words = 0
    for hunk in hunks(old, new):
        removed, added = old[hunk.a_start : hunk.a_end], new[hunk.b_start : hunk.b_end]
        lines += len(removed) + len(added)
        for change in hunks(split_words("".join(removed)), split_words("".join(added))):
            words += change.a_end - change.a_start + change.b_end - change.b_start
    return lines, words
