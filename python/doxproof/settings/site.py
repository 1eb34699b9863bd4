"""The checks for the settings of the reference and the site."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path

from doxproof.settings.values import (
    BadSetting,
    as_strings,
    expect,
)

COVERAGE_MEASURES = ("symbols", "parameters", "examples", "blocks")


def check_doxyfiles(where: str, value: object, docs: Path) -> dict[str, Path]:
    doxyfiles = check_named_doxyfiles(where, value, docs)
    for name in doxyfiles:
        if not isinstance(name, str) or not re.fullmatch(r"\w[\w.+-]*", name):
            advice = "use letters, digits, '_', '-' and '.'"
            raise BadSetting(where, f"has the name {name!r}, which becomes a folder's: {advice}")
    return doxyfiles


def check_named_doxyfiles(where: str, value: object, docs: Path) -> dict[str, Path]:
    if not isinstance(value, dict) or not all(isinstance(p, str | Path) for p in value.values()):
        raise BadSetting(where, 'must map names to paths: {"demo": "../Doxyfile"}')
    doxyfiles = {}
    for name, written in value.items():
        doxyfiles[name] = (docs / written).resolve()
        if not doxyfiles[name].is_file():
            fault = f"finds no Doxyfile at {written} (the path is relative to conf.py's folder)"
            raise BadSetting(where, fault)
    return doxyfiles


def _site_folder(where: str, value: object) -> str:
    folder = posixpath.normpath(expect(where, value, str))
    if not re.fullmatch(r"\.|\w[\w.+-]*(/\w[\w.+-]*)*", folder):
        raise BadSetting(where, f'must be a folder of the site, such as "cub/api", not {value!r}')
    return "" if folder == "." else folder


def check_reference_folders(where: str, value: object, _docs: Path) -> dict[str, str]:
    folders: dict[str, str] = {}
    for name, written in expect(where, value, dict).items():
        folder = _site_folder(f"{where}[{name!r}]", written)
        if not folder or folder in folders.values():
            raise BadSetting(f"{where}[{name!r}]", "must be a folder for this reference alone")
        folders[name] = folder
    return folders


def check_former_folders(where: str, value: object, _docs: Path) -> dict[str, list[str]]:
    folders = {}
    for name, written in expect(where, value, dict).items():
        entry = f"{where}[{name!r}]"
        listed = [written] if isinstance(written, str) else as_strings(entry, written)
        folders[name] = [_site_folder(entry, folder) for folder in listed]
    return folders


def check_module_names(where: str, value: object, _docs: Path) -> tuple[str, ...]:
    for name in (names := as_strings(where, value)):
        if not all(part.isidentifier() for part in name.split(".")):
            raise BadSetting(where, f'must name modules, such as "demo._native", not {name!r}')
    return names


def check_address_or_unset(where: str, value: object, _docs: Path) -> str | None:
    if value and not re.match(r"https?://", expect(where, value, str)):
        raise BadSetting(where, 'must be an address that starts with https://, or "" for none')
    return None if value is None else str(value or "")


def check_topics(where: str, value: object, _docs: Path) -> tuple[tuple[str, tuple[str, ...]], ...]:
    topics = []
    for title, patterns in expect(where, value, dict).items():
        expect(f"each key of {where}", title, str)
        topics.append((title, as_strings(f"{where}[{title!r}]", patterns)))
    return tuple(topics)


def check_path_map(where: str, value: object, _docs: Path) -> dict[str, str]:
    mapping = expect(where, value, dict)
    written, meant = as_strings(where, list(mapping)), as_strings(where, list(mapping.values()))
    return dict(zip(written, meant, strict=True))


def check_coverage_floor(where: str, value: object, _docs: Path) -> dict[str, float]:
    for measure, floor in expect(where, value, dict).items():
        is_percentage = isinstance(floor, int | float) and 0 <= floor <= 100
        if measure not in COVERAGE_MEASURES or not is_percentage:
            measures = ", ".join(COVERAGE_MEASURES)
            raise BadSetting(where, f"must map some of {measures} to a percentage")
    return dict(expect(where, value, dict))


def check_source_links(where: str, value: object, _docs: Path) -> object:
    def is_entry(start: object, url: object) -> bool:
        is_address = url is None or (isinstance(url, str) and "{path}" in url)
        return isinstance(start, str) and is_address

    if value is False or (isinstance(value, dict) and all(map(is_entry, value, value.values()))):
        return value
    hint = 'for example: {"": "https://example.org/blob/main/include/{path}#L{line}"}'
    raise BadSetting(where, "must be False, or map the start of a path to None or to a URL", hint)


def check_translations(where: str, value: object, _docs: Path) -> dict[str, str]:
    hint = 'for example: {"de": "", "zh_CN": "Translated by a model."}'
    if not isinstance(value, dict) or not all(
        isinstance(v, str) for v in (*value, *value.values())
    ):
        raise BadSetting(where, "must map each language to the notice on its pages", hint)
    for code in value:
        # Imported late: a plan's settings are checked here too, on machines without Sphinx.
        from babel import Locale, UnknownLocaleError

        try:
            Locale.parse(code.replace("-", "_"))
        except (ValueError, UnknownLocaleError) as error:
            raise BadSetting(where, f"names no language: {error}", hint) from error
    return value
