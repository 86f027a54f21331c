"""Model-written parallel text, built from parts so that there is as much as a test needs."""

import random
from itertools import product

SUBJECTS = [
    ("The engineer", "Der Ingenieur", "El ingeniero"),
    ("Our new colleague", "Unsere neue Kollegin", "Nuestra nueva compañera"),
    ("The owner of the workshop", "Der Besitzer der Werkstatt", "El dueño del taller"),
    ("Nobody", "Niemand", "Nadie"),
    ("A very careful student", "Eine sehr sorgfältige Studentin", "Una estudiante muy cuidadosa"),
]
VERBS = [
    ("opens", "öffnet", "abre"),
    ("cleans", "reinigt", "limpia"),
    ("checks", "überprüft", "comprueba"),
    ("replaces", "ersetzt", "sustituye"),
]
OBJECTS = [
    ("the valve", "das Ventil", "la válvula"),
    ("the old pump", "die alte Pumpe", "la bomba vieja"),
    ("both large windows", "beide großen Fenster", "las dos ventanas grandes"),
    ("the filter and the hose", "den Filter und den Schlauch", "el filtro y la manguera"),
]
ENDINGS = [
    (" every morning.", " jeden Morgen.", " cada mañana."),
    (" before the work begins.", ", bevor die Arbeit beginnt.", " antes de que empiece el trabajo."),
    (" without any help.", " ohne jede Hilfe.", " sin ninguna ayuda."),
    (" when it is raining.", ", wenn es regnet.", " cuando está lloviendo."),
]
LANGUAGES = ("en", "de", "es")
CIPHERS = {"cs": 1, "fr": 2, "it": 3, "ja": 4, "ro": 5, "ru": 6, "zh": 7}


def sentences(language, start=0, stop=None):
    """Up to 320 sentences, in the same shuffled order in each language.

    A language without parts of its own is English with its letters shifted.
    """
    side = LANGUAGES.index(language) if language in LANGUAGES else 0
    texts = [
        f"{s[side]} {v[side]} {o[side]}{e[side]}" for s, v, o, e in product(SUBJECTS, VERBS, OBJECTS, ENDINGS)
    ]
    random.Random(0).shuffle(texts)
    shifted = {ord("a") + letter: ord("a") + (letter + CIPHERS.get(language, 0)) % 26 for letter in range(26)}
    return [text.translate(shifted) for text in texts[start:stop]]


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def write_tsv(path, source="de", target="en", start=0, stop=None):
    return write_lines(
        path, map("\t".join, zip(*(sentences(code, start, stop) for code in (source, target)), strict=True))
    )
