"""Keys under keyboard layouts with other alphabets."""

# Each row of letters, and the letters that a US keyboard has in the same places.
_LAYOUTS = {
    "йцукенгшщзхъфывапролджэячсмитьбю": "qwertyuiop[]asdfghjkl;'zxcvbnm,.",  # Russian
    "іїєў": "s]'o",  # Ukrainian and Belarusian, where they differ
    "ςερτυθιοπασδφγηξκλζχψωβνμ": "wertyuiopasdfghjklzxcvbnm",  # Greek
    "קראטוןםפשדגכעיחלךזסבהנמצ": "ertyuiopasdfghjklzxcvbnm",  # Hebrew
}

_SMALL = {letter: latin for row, us in _LAYOUTS.items() for letter, latin in zip(row, us, strict=True)}
LATIN_KEYS = {letter.upper(): latin.upper() for letter, latin in _SMALL.items()} | _SMALL
