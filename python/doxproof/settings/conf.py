"""Every setting of conf.py: its name, its default and its check.

A field of ``Conf`` is the setting ``doxproof_FIELD``. To add one, add a field here, its check to
a module of this folder, and a row to the manual's table.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NamedTuple

from doxproof.examples.cmake_project import CMakeProject
from doxproof.examples.project import Project
from doxproof.examples.settings import Settings
from doxproof.settings.gate import (
    check_blocks,
    check_cmake,
    check_flags,
    check_libraries,
    check_rules,
)
from doxproof.settings.site import (
    check_address_or_unset,
    check_coverage_floor,
    check_doxyfiles,
    check_former_folders,
    check_module_names,
    check_named_doxyfiles,
    check_path_map,
    check_reference_folders,
    check_source_links,
    check_topics,
    check_translations,
)
from doxproof.settings.values import (
    BadSetting,
    check_flag,
    check_folders,
    check_matched_files,
    check_path,
    check_path_or_unset,
    check_patterns,
    check_seconds,
    check_switch_or_unset,
    check_text,
)

PREFIX = "doxproof_"

# Takes the setting's name, its value and the folder of conf.py, and returns the value to use.
Check = Callable[[str, Any, Path], Any]


class Declaration(NamedTuple):
    default: Any
    check: Check
    # Whether documents must be read again when it changes.
    changes_documents: bool


def _setting(default: Any, check: Check, *, changes_documents: bool = False) -> Any:
    return field(metadata={"declaration": Declaration(default, check, changes_documents)})


@dataclass(frozen=True)
class Conf:
    """The checked values. Every path in them is absolute."""

    # The reference
    doxyfiles: Mapping[str, Path] = _setting({}, check_doxyfiles, changes_documents=True)
    breathe_doxyfiles: Mapping[str, Path] = _setting({}, check_named_doxyfiles)
    built_modules: tuple[str, ...] = _setting([], check_module_names, changes_documents=True)
    folders: Mapping[str, str] = _setting({}, check_reference_folders, changes_documents=True)
    former_folders: Mapping[str, list[str]] = _setting(
        {}, check_former_folders, changes_documents=True
    )
    # A pattern that ends in "::" is for namespaces alone, so a function may be called detail.
    internals: tuple[str, ...] = _setting(
        ["detail::", "impl::", "__*"], check_patterns, changes_documents=True
    )
    topics: tuple[tuple[str, tuple[str, ...]], ...] = _setting(
        {}, check_topics, changes_documents=True
    )
    plain_comments: bool = _setting(False, check_flag)
    doxygen: str = _setting("", check_text)
    path_map: Mapping[str, str] = _setting({}, check_path_map, changes_documents=True)
    public_headers: Mapping[str, str] = _setting({}, check_path_map, changes_documents=True)
    source_links: Mapping[str, str | None] | Literal[False] = _setting(
        {}, check_source_links, changes_documents=True
    )

    # Findings
    known_findings: Path = _setting("known-findings.toml", check_path)
    coverage_floor: Mapping[str, float] = _setting({}, check_coverage_floor)

    # Examples
    architecture: str = _setting("sm_90", check_text)
    attached: tuple[Path, ...] = _setting([], check_matched_files)
    cmake: CMakeProject | None = _setting({}, check_cmake)
    deferred: Path = _setting("deferred-examples.toml", check_path)
    examples: Mapping[str, Mapping[str, Any]] = _setting({}, check_rules)
    flags: Mapping[str, tuple[str, ...]] = _setting({}, check_flags)
    include_dirs: tuple[str, ...] = _setting([], check_folders)
    libraries: Mapping[str, str] = _setting({}, check_libraries)
    receipts: Path = _setting("receipts", check_path)
    sanitizer: bool | None = _setting(None, check_switch_or_unset)
    timeout: float = _setting(120, check_seconds)

    # Code blocks
    blocks: Mapping[str, Mapping[str, Any]] | Literal[False] = _setting(True, check_blocks)

    # The site
    repository: str | None = _setting(None, check_address_or_unset, changes_documents=True)
    version_file: Path | None = _setting("", check_path_or_unset)
    translations: Mapping[str, str] = _setting({}, check_translations, changes_documents=True)

    # doxproof sets these itself: for publish, and for the build of a translation.
    published_version: str = _setting("", check_text)
    translated_from: str = _setting("", check_text)

    @classmethod
    def check(cls, values: Mapping[str, Any], docs: Path) -> Conf:
        """Check values that are named as the fields are, or raise ``BadSetting``."""
        checked = {}
        for name, (default, check, _) in declarations():
            checked[name] = check(PREFIX + name, values.get(name, default), docs)
        for name in ("folders", "former_folders"):
            if unknown := checked[name].keys() - checked["doxyfiles"].keys():
                fault = f"has the key {unknown.pop()!r}, and doxproof_doxyfiles does not"
                raise BadSetting(PREFIX + name, fault)
        return cls(**checked)

    def for_examples(
        self,
        project: Project,
        docs: Path,
        documents: Path,
        python_path: Sequence[str],
        doctest: Mapping[str, Any],
    ) -> Settings:
        return Settings(
            project=project,
            docs=docs,
            documents=documents,
            receipts=self.receipts,
            architecture=self.architecture,
            flags=self.flags,
            include_dirs=self.include_dirs,
            libraries=self.libraries,
            rules=self.examples,
            sanitizer=self.sanitizer,
            timeout=self.timeout,
            python_path=check_folders("doctest_path", python_path, docs),
            doctest=doctest,
            cmake=self.cmake,
        )


def declarations() -> Iterator[tuple[str, Declaration]]:
    """Yield each setting's name, without its prefix, and its declaration."""
    for setting in fields(Conf):
        yield setting.name, setting.metadata["declaration"]
