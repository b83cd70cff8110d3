"""Every link in the project's pages, and every mention of a page in its code, leads somewhere."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from tests.support.home import CHECKOUT

SOURCE_FOLDERS = (".pi", "benchmarks", "bridge", "crofter", "page", "practice", "prompts", "renderer", "tests")
# Old homes are kept as their release left them.
KEPT_HOMES = CHECKOUT / "tests/store/homes"


def source_files(*suffixes):
    files = (path for folder in SOURCE_FOLDERS for path in (CHECKOUT / folder).rglob("*") if path.suffix in suffixes)
    return [path for path in files if KEPT_HOMES not in path.parents and "node_modules" not in path.parts]


def pages():
    folder_readmes = [path for path in source_files(".md") if path.name == "README.md"]
    shipped_readmes = [CHECKOUT / "skills/README.md", CHECKOUT / "state/README.md"]
    return [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/**/*.md"), *folder_readmes, *shipped_readmes]


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def local_links(page):
    inline = [child for token in parsed(page) for child in token.children or ()]
    targets = [
        child.attrs.get("href") or child.attrs["src"] for child in inline if child.type in ("link_open", "image")
    ]
    return [target for target in targets if "://" not in target]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = parsed(page)
    headings = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def leads_somewhere(link, page: Path):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_finds_its_file_and_heading():
    links = [(page, link) for page in pages() for link in local_links(page)]
    assert links
    assert [f"{page.relative_to(CHECKOUT)}: {link}" for page, link in links if not leads_somewhere(link, page)] == []


def test_every_page_that_the_code_names_exists():
    files = [CHECKOUT / name for name in ("Dockerfile", "compose.yaml", "rules.yaml", ".env.example")]
    files += source_files(".py", ".js", ".ts", ".md", ".yaml")
    named = [(file, page) for file in files for page in re.findall(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?", file.read_text())]
    assert named
    top = CHECKOUT / "README.md"
    assert [f"{file.relative_to(CHECKOUT)}: {page}" for file, page in named if not leads_somewhere(page, top)] == []


def test_the_readme_leads_to_every_page_of_the_manual():
    linked = {CHECKOUT / link.partition("#")[0] for link in local_links(CHECKOUT / "README.md")}
    assert set(CHECKOUT.glob("docs/**/*.md")) - linked == set()
