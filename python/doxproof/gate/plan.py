"""The list of examples that one machine writes and another runs, with no Sphinx or Doxygen."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from doxproof import machine_traces
from doxproof.examples.model import Doctest, Example, Mode, OptOut, Snippet
from doxproof.examples.project import Project
from doxproof.examples.settings import Settings
from doxproof.findings import Location, UsageError
from doxproof.settings.conf import Conf
from doxproof.settings.values import BadSetting

FORMAT_VERSION = 1
_FORMAT = "doxproof-plan"
# A receipt hashes a word of conf.py as it is written, so the placeholder must come back as itself.
_PLACEHOLDER, _WRITTEN = "{project}", "{project as written}"


@dataclass(frozen=True)
class Plan:
    settings: Settings
    # Those that had no current receipt come first, so that shards get even shares of them.
    examples: Sequence[Example]

    def write(self, path: Path) -> None:
        project = self.settings.project
        values = _values(self.settings)
        # Doctests are code, and globs and pins hold no paths of this machine.
        for key in values.keys() - {"doctest"}:
            values[key] = _mapped(
                values[key], lambda word: project.portable(word.replace(_PLACEHOLDER, _WRITTEN))
            )
        # A plan travels as an artifact. The machine that runs it has its own secrets.
        values["examples"] = _mapped(values["examples"], machine_traces.without_secrets)
        data = {
            _FORMAT: FORMAT_VERSION,
            "docs": project.name(self.settings.docs),
            "documents": project.name(self.settings.documents),
            "settings": values,
            "examples": [asdict(example, dict_factory=_stored) for example in self.examples],
        }
        # The other machine has no Sphinx, to make these from the code blocks again.
        made = [e.path for e in self.examples if e.path.is_relative_to(self.settings.generated)]
        if made:
            data["generated"] = {project.name(file): file.read_text("utf-8") for file in made}
        text = json.dumps(
            data, indent=1, sort_keys=False, default=lambda p: project.portable(str(p))
        )
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n", encoding="utf-8")
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from error

    @classmethod
    def read(cls, path: Path, project: Project) -> Plan:
        try:
            data = json.loads(path.read_bytes())
            if data[_FORMAT] != FORMAT_VERSION:
                raise UsageError(
                    f"another version of doxproof wrote {path}; list the examples again"
                )
            docs = (project.root / data["docs"]).resolve()
            documents = (project.root / data.get("documents", data["docs"])).resolve()
            values = _mapped(
                data["settings"], lambda word: project.local(word).replace(_WRITTEN, _PLACEHOLDER)
            )
            values["doctest"] = data["settings"]["doctest"]
            values["examples"] = _mapped(values["examples"], machine_traces.with_secrets)
            examples = [_example(entry, project) for entry in data["examples"]]
            conf = Conf.check(values, docs)
            settings = conf.for_examples(
                project, docs, documents, values["python_path"], values["doctest"]
            )
            generated = data.get("generated", {}).items()
        except BadSetting as error:
            raise UsageError(f"{path}: {error}") from error
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from error
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
            raise UsageError(
                f"{path} is not a plan; write one with: doxproof list -o FILE"
            ) from error
        if not documents.is_dir():
            folder = project.name(documents)
            raise UsageError(f"{path} is for a project with {folder}/; run it from that one")
        for name, text in generated:
            _restore(project.root / name, text, settings)
        return cls(settings, examples)


def _restore(file: Path, text: object, settings: Settings) -> None:
    """Write the program of a code block, and nothing outside their folder."""
    if not (file.resolve().is_relative_to(settings.generated.resolve()) and isinstance(text, str)):
        raise UsageError(f"the plan has a file that is no code block's: {file}")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def _values(settings: Settings) -> dict[str, Any]:
    """Return the settings under the names that ``Conf`` has for them."""
    values = dict(vars(settings))
    # The examples themselves say which are deferred.
    del values["project"], values["docs"], values["documents"], values["deferred"]
    values["examples"] = values.pop("rules")
    values["receipts"] = str(settings.receipts)
    values["cmake"] = settings.cmake.values() if settings.cmake else {}
    return values


def _stored(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """The format calls an opt-out a demand."""
    return {"demand" if name == "opt_out" else name: value for name, value in fields}


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, Mapping):
        return {change(key): _mapped(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mapped(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _example(data: dict[str, Any], project: Project) -> Example:
    snippets = tuple(_snippet(snippet, project) for snippet in data["snippets"])
    return Example(Path(project.local(data["path"])), data["name"], _opt_out(data), snippets)


def _snippet(data: dict[str, Any], project: Project) -> Snippet:
    at = Location(Path(project.local(data["included_at"]["path"])), data["included_at"]["line"])
    doctest = _doctest(data["doctest"]) if data["doctest"] else None
    path = Path(project.local(data["path"]))
    snippet = Snippet(path, tuple(data["lines"]), at, _opt_out(data), doctest, data["owner"])
    return replace(
        snippet,
        is_output=data.get("is_output", False),
        is_citation=data.get("is_citation", False),
        context=tuple(data.get("context", ())),
    )


def _doctest(data: dict[str, Any]) -> Doctest:
    """JSON has lists, and a snippet must be hashable."""
    options = tuple((flag, is_on) for flag, is_on in data["options"])
    return replace(Doctest(**data), groups=tuple(data["groups"]), options=options)


def _opt_out(data: dict[str, Any]) -> OptOut:
    return replace(OptOut(**data["demand"]), mode=Mode(data["demand"]["mode"]))
