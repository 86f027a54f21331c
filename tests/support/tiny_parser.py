"""A spaCy pipeline with random weights, packed as spaCy's releases are."""

import io
import zipfile


def tiny_parser(folder):
    import spacy

    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("xx")
    parser = pipeline.add_pipe("parser")
    for label in ("nsubj", "obj", "det", "dep"):
        parser.add_label(label)
    pipeline.initialize()
    pipeline.meta |= {"name": "stand_in", "version": "3.8.0"}
    folder.parent.mkdir(parents=True, exist_ok=True)
    pipeline.to_disk(folder)
    return folder


def as_wheel(folder, name):
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for path in folder.rglob("*"):
            archive.write(path, f"{name}/{name}-3.8.0/{path.relative_to(folder)}")
    return wheel.getvalue()
