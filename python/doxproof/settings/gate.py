"""The checks for the settings of examples and code blocks."""

from __future__ import annotations

import os
import re
from dataclasses import fields
from pathlib import Path
from typing import Any

from doxproof.examples import requirements
from doxproof.examples.cmake_project import CMakeProject
from doxproof.examples.settings import OPT_OUTS, Rule
from doxproof.settings.values import (
    BadSetting,
    as_strings,
    as_words,
    check_path,
    check_text,
    expect,
    positive,
)


def check_flags(where: str, value: object, _docs: Path) -> dict[str, tuple[str, ...]]:
    flags = expect(where, value, dict)
    if not flags.keys() <= {"c", "c++", "cuda"}:
        raise BadSetting(where, 'may have only the keys "c", "c++" and "cuda"')
    return {language: as_words(where, words) for language, words in flags.items()}


def check_libraries(where: str, value: object, _docs: Path) -> dict[str, str]:
    if isinstance(value, dict):
        return dict(zip(value, as_strings(where, list(value.values())), strict=True))
    versions = {}
    for name in as_strings(where, value):
        if not (version := requirements.installed_version(name)):
            raise BadSetting(where, f"names {name}, which is not installed")
        versions[name] = version
    return versions


def check_cmake(where: str, value: object, docs: Path) -> CMakeProject | None:
    if not value:
        return None
    hint = 'for example: {"source": "..", "options": ["-DBUILD_TESTING=ON"], "link": ["demo"]}'
    if not isinstance(value, dict) or "source" not in value:
        raise BadSetting(where, 'must be a mapping with the key "source"', hint)
    known = [each.name for each in fields(CMakeProject)]
    for key in value:
        if key not in known:
            raise BadSetting(f"{where}[{key!r}]", f"is unknown; the keys are {', '.join(known)}")
    source = check_path(f"{where}['source']", value["source"], docs)
    if not (source / "CMakeLists.txt").is_file():
        fault = f"finds no CMakeLists.txt in {value['source']}"
        raise BadSetting(where, f"{fault} (the path is relative to conf.py's folder)")
    options = as_words(f"{where}['options']", value.get("options", ()))
    for option in options:
        if option.startswith(("-B", "-S", "-G", "--build", "--preset")):
            advice = 'doxproof picks the build folder and the generator; a preset goes in "preset"'
            raise BadSetting(f"{where}['options']", f"may not have {option}", advice)
    preset = check_text(f"{where}['preset']", value.get("preset", ""), docs)
    return CMakeProject(
        source, options, preset, as_words(f"{where}['link']", value.get("link", ()))
    )


def check_rules(where: str, value: object, _docs: Path) -> dict[str, dict[str, Any]]:
    rules = {}
    for pattern, rule in expect(where, value, dict).items():
        glob = os.fspath(expect(f"each key of {where}", pattern, str | os.PathLike))
        rules[glob] = _rule(f"{where}[{glob!r}]", rule)
    return rules


def _rule(where: str, rule: object) -> dict[str, Any]:
    entries = expect(where, rule, dict)
    if sum(bool(entries.get(key)) for key in OPT_OUTS) > 1:
        raise BadSetting(where, f"may have only one of {', '.join(OPT_OUTS)}")
    return {key: _rule_value(f"{where}[{key!r}]", key, value) for key, value in entries.items()}


def _rule_value(where: str, key: str, value: Any) -> Any:
    match key:
        case "args" | "command" | "flags" | "target":
            return as_words(where, value)
        case "depends" | "sources":
            return as_strings(where, value)
        case "cuda_error":
            return _cuda_errors(where, value)
        case "requires":
            return _requirements(where, value)
        case "build":
            return tuple(as_words(where, step) for step in expect(where, value, list | tuple))
        case "env":
            items = expect(where, value, dict).items()
            return dict(as_strings(where, item) for item in items)  # type: ignore[misc]
        case "gpus":
            return positive(where, value, int)
        case "timeout":
            return positive(where, value, int | float)
        case "racecheck" | "simulate":
            return expect(where, value, bool)
        case _ if key in OPT_OUTS and value in (None, False):
            return None
        case _ if key in OPT_OUTS or key == "error":
            if not isinstance(value, str) or not value.strip():
                raise BadSetting(where, "must be a text: readers see the reason")
            return value
    known = sorted({*Rule.__annotations__, *OPT_OUTS, "error"} - {"opt_out"})
    raise BadSetting(where, f"is unknown; the keys are {', '.join(known)}")


def _cuda_errors(where: str, value: object) -> tuple[str, ...]:
    names = as_words(where, value)
    for name in names:
        if not re.fullmatch(r"(cudaError|CUDA_ERROR_)\w+", name):
            form = "such as cudaErrorInvalidValue or CUDA_ERROR_INVALID_VALUE"
            raise BadSetting(where, f"must name an error, {form}, not {name!r}")
    return names


def _requirements(where: str, value: object) -> tuple[str, ...]:
    entries = as_strings(where, value)
    try:
        requirements.distributions(entries)
    except ValueError as error:
        forms = '"name", "name[extra]>=1.2" or "./path"'
        raise BadSetting(where, f"must hold entries such as {forms}", str(error)) from error
    return entries


def check_blocks(where: str, value: object, _docs: Path) -> dict[str, dict[str, Any]] | bool:
    # "sphinx-build -D" gives a string.
    if value in (True, False, "0", "1"):
        return {} if value in (True, "1") else False
    if not isinstance(value, dict):
        hint = 'for example: {"guide/*.md": {"setup": "#include <demo/stack.hpp>"}}'
        raise BadSetting(where, "must be False, or map globs to rules", hint)
    rules = {}
    for pattern, rule in value.items():
        glob = os.fspath(expect(f"each key of {where}", pattern, str | os.PathLike))
        rules[glob] = _block_rule(f"{where}[{glob!r}]", rule)
    return rules


def _block_rule(where: str, rule: object) -> dict[str, Any]:
    checked = {}
    for key, value in expect(where, rule, dict).items():
        entry = f"{where}[{key!r}]"
        if key in ("setup", "python_setup"):
            checked[key] = value if isinstance(value, str) else "\n".join(as_strings(entry, value))
        elif key == "compile":
            checked[key] = expect(entry, value, bool)
        elif key in ("flags", "quoted"):
            checked[key] = _rule_value(entry, key, value)
        else:
            keys = "compile, flags, python_setup, quoted, setup"
            raise BadSetting(entry, f"is unknown; the keys are {keys}")
    return checked
