"""Reading a built reference as a reader does."""

from urllib.parse import urljoin

import pytest


class Site:
    def __init__(self, project):
        self.project = project
        self.inventory = project.inventory()

    def signatures(self, name):
        """The `dt` of each symbol of that qualified name."""
        places = [address.partition("#") for address in self.inventory[name]]
        return [self.project.page(page).find(id=anchor) for page, _, anchor in places]

    def declarations(self, name):
        return sorted(map(text_of, self.signatures(name)))

    def body(self, name):
        return self.signatures(name)[0].find_next_sibling("dd")

    def text(self, name):
        return text_of(self.body(name))

    def links(self, name, part="dt"):
        """Where each link of a symbol's signature, or of its body, leads."""
        tag = self.signatures(name)[0] if part == "dt" else self.body(name)
        page = self.inventory[name][0].partition("#")[0]
        return {text_of(a): urljoin(page, a["href"]) for a in tag.select("a.reference")}


def text_of(tag):
    for aside in tag.select(".doxproof-badges, annotation"):
        aside.decompose()
    for line_break in tag.select("br"):
        line_break.replace_with(" ")
    return " ".join(tag.get_text().replace("¶", "").split())


@pytest.fixture
def site(project):
    """Build the project with these lines as its header, expect no finding, and read the site."""

    def build(header=None):
        if header:
            project.header("demo.cuh", header)
        result = project.build()
        assert result.status == 0, result.output
        return Site(project)

    return build
