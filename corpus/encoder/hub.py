"""Base models, from the Hugging Face hub or a local folder."""

import os
from pathlib import Path

from workspace.errors import Refusal

BERT_CHINESE = "google-bert/bert-base-chinese"
# Repositories often hold the same weights in several formats, some of them pickles.
FILES = ("config.json", "tokenizer.json", "model.safetensors")


def base_folder(name_or_folder: str) -> Path:
    """The folder that holds a base model, downloaded with a progress bar if this is its first use.

    `owner/name` is looked for at `$TIPSMITH_BASE_MODELS/name` first, then in the hub's cache.
    """
    places = [Path(name_or_folder)]
    if local := os.environ.get("TIPSMITH_BASE_MODELS"):
        places.append(Path(local) / Path(name_or_folder).name)
    folder = next((place for place in places if place.is_dir()), None)
    if folder is None:
        return _download(name_or_folder)
    if missing := [file for file in FILES if not (folder / file).is_file()]:
        raise Refusal("The model folder %(folder)s lacks %(files)s.", folder=str(folder), files=", ".join(missing))
    return folder


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        for file in FILES:
            cached = try_to_load_from_cache(name, file)
            path = cached if isinstance(cached, str) else hf_hub_download(name, file)
    # The hub client lets through the errors of its HTTP and transfer libraries, which share no base class.
    except Exception as error:
        raise Refusal(
            "The base model %(name)s could not be downloaded (%(reason)s). Set HF_ENDPOINT to a mirror of the "
            "Hugging Face hub, or set TIPSMITH_BASE_MODELS to a local folder whose subfolder %(folder)s holds "
            "%(files)s.",
            name=name,
            reason=type(error).__name__,
            folder=Path(name).name,
            files=", ".join(FILES),
        ) from error
    return Path(path).parent
