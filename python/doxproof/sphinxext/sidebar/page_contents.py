"""Have a theme style each shape of "On this page" once, as most pages share one with others."""

from __future__ import annotations

import re
from collections.abc import Callable

# Where a link leads and what it says. docutils escapes ">" in attributes.
_LINK = re.compile(r'(<a [^>]*\bhref=")([^"]*)(">)(.*?)(?=</a>)', re.DOTALL)


def styled(contents: str, style_shape: Callable[[str], str]) -> str:
    """``style_shape`` is given the contents with a number in place of each link's own parts."""
    links: list[re.Match[str]] = []

    def take_out(link: re.Match[str]) -> str:
        links.append(link)
        return f"{link[1]}#{link[3]}{len(links) - 1}"

    def put_back(numbered: re.Match[str]) -> str:
        link = links[int(numbered[4])]
        return numbered[1] + link[2] + numbered[3] + link[4]

    return _LINK.sub(put_back, style_shape(_LINK.sub(take_out, contents)))
