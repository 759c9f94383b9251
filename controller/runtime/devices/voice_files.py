"""Chooses each language's Piper voice, and finds its files on the disk or on Hugging Face."""

import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from controller.config.devices import SpeechSettings
from controller.config.table import expand_home
from engine.errors import LumiboardError

DEFAULT_VOICES = {"en": "en_US-ljspeech-medium", "fr": "fr_FR-siwis-medium"}
_REPOSITORY = "rhasspy/piper-voices"
# A Pi of 1 GB has a little less than that.
_LEAST_MEMORY = 800 * 2**20


def chosen_voices(settings: SpeechSettings) -> Mapping[str, str]:
    """Returns the voices that the config names or, if it names none and Piper can run, the default ones."""
    if settings.command:
        return {}
    if not settings.voice and find_spec("piper") and _memory() >= _LEAST_MEMORY:
        return DEFAULT_VOICES
    return {language: voice for language, voice in settings.voice.items() if voice != "espeak-ng"}


def model_on_disk(voice: str, language: str) -> Path | None:
    """Returns the voice's .onnx file, or None if it has yet to be downloaded. It never uses the network."""
    if not find_spec("piper"):
        raise LumiboardError(
            "Piper is not installed. Run `sudo systemd/install.sh --voice` on a board, "
            "or `pip install '.[voice]'` elsewhere."
        )
    if name := SpeechSettings.hub_file(voice):
        model = _download_folder() / name
        return model if model.is_file() and Path(f"{model}.json").is_file() else None
    try:
        model = _model_at(expand_home(voice), language)
        for file in (model, Path(f"{model}.json")):
            file.open("rb").close()
    except OSError as error:
        raise LumiboardError(
            f"{error.filename} cannot be read ({error.strerror}). In [speech] voice, give a name such as "
            f"{DEFAULT_VOICES['en']}, or the path of an .onnx file that has its .onnx.json beside it."
        ) from error
    return model


def download(voice: str) -> Path:
    """Fetches a named voice, and returns its .onnx file."""
    name, folder = SpeechSettings.hub_file(voice), _download_folder()
    try:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

        disable_progress_bars()
        for file in (f"{name}.json", name):
            # Offline, the client's own cache finds only the voices of the last commit that it has seen.
            hf_hub_download(_REPOSITORY, file, local_dir=folder)
    except Exception as error:  # The client raises its own errors, its HTTP library's and the disk's.
        cause = re.split(r"\.\s|\n", str(error.__cause__ or error).strip())[0]
        raise LumiboardError(
            f"it could not be downloaded to {folder} ({cause:.200}). Check that the board is online, "
            f"and that huggingface.co/{_REPOSITORY} has a voice of that name."
        ) from error
    return folder / name


def _memory() -> int:
    import psutil

    return psutil.virtual_memory().total


def _download_folder() -> Path:
    return platformdirs.user_cache_path("lumiboard") / "voices"


def _model_at(path: Path, language: str) -> Path:
    if not path.is_dir():
        return path.with_suffix("") if path.suffix == ".json" else path
    # Names that begin with a dot are what a Mac leaves beside the files that it copies.
    models = [file for file in path.iterdir() if file.suffix == ".onnx" and not file.name.startswith(".")]
    fitting = [model for model in models if model.name.startswith(f"{language}_")] or models
    if len(fitting) != 1:
        raise LumiboardError(
            f"{path} holds {len(fitting) or 'no'} .onnx files. In [speech] voice, give the path of one."
        )
    return fitting[0]
