"""What the merge knows of human languages: where a sentence ends, and what negates it."""

import re

QUESTION_MARKS = "?？؟\u037e፧"
# With those of Chinese and Japanese, Devanagari, Urdu, Armenian, Ethiopic, Myanmar and Khmer.
STOPS = ".!。．｡！।॥۔։።။។" + QUESTION_MARKS

_NEGATING_WORDS = {
    "English": r"do(?:es)? not|\w{1,6}n['’]t|cannot|not|no|never|without",
    "German and Dutch": r"nicht|kein(?:e[mnrs]?)?|nie(?:mals)?|ohne|niet|geen|nooit|zonder",
    "French": r"ne|n(?=['’])|pas|jamais|sans|aucune?",
    "Spanish, Portuguese and Italian": r"nunca|jamás|sin|não|sem|non|senza",
    "Nordic": r"inte|ikke|aldrig?|ei",
    "Slavic": r"не|нет|ні|никогда|нельзя|без|nigdy|bez",
    "others": r"değil|yok|δεν|μην|không|tidak|bukan|jangan|لا|ليس|لن|لم|לא|אין|안|못",
}
# These stand inside a word, or in a script whose words have no edge that a pattern can see.
_NEGATING_SIGNS = "[不没沒未勿]|ない|ません|않|없|नहीं|ไม่"
NEGATION = rf"\b(?:{'|'.join(_NEGATING_WORDS.values())})\b|{_NEGATING_SIGNS}"

_ABBREVIATION = re.compile(
    r"[^\W\d_](?:\.[^\W\d_])*|vs|cf|approx|incl|excl|mrs?|ms|dr|prof|st|sra?|mme|bzw|ggf|vgl|ca|см|ул", re.IGNORECASE
)


def is_abbreviation(word: str, following: str) -> bool:
    """Whether a full stop between these words belongs to the first, as in "e.g. this" and "Jan. 12"."""
    if len(word) == 1 and word.islower():  # "plan b. Then", but not "z. B."
        return len(following) == 1 or not following[0].isupper()
    return bool(_ABBREVIATION.fullmatch(word)) or (len(word) < 5 and word[0].isupper() and following[0].isdigit())
