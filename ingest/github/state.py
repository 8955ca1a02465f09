"""How far the fetch of one repository has come. It is stored as a source beside the records."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from changegraph.ingest.github.records import Fields

RELEASES = "releases"


@dataclass(frozen=True, slots=True)
class Gap:
    """Pages that are still to be read: from `url` on, back to what was last updated before `floor`."""

    url: str
    floor: str = ""  # empty: back to the start of the window


@dataclass(frozen=True, slots=True)
class Listing:
    """Pull requests or issues. All that was updated from `since` to `until` is held, but for the gaps."""

    since: str = ""
    until: str = ""
    etag: str = ""  # of the first page
    gaps: tuple[Gap, ...] = ()


@dataclass(frozen=True, slots=True)
class ReleasePage:
    url: str
    etag: str
    next_url: str
    tags: dict[str, bool]  # whether each release has notes


@dataclass(frozen=True, slots=True)
class State:
    api: str
    repository: str
    home: str  # the repository's page
    listings: dict[str, Listing] = field(default_factory=dict)
    releases_since: str = ""
    release_pages: tuple[ReleasePage, ...] = ()
    incomplete: tuple[str, ...] = ()  # the listings that the last fetch did not finish

    @property
    def origin(self) -> str:
        return origin_of(self.repository)

    @property
    def tags(self) -> dict[str, bool]:
        return {tag: has_notes for page in self.release_pages for tag, has_notes in page.tags.items()}

    def without_etags(self) -> Self:
        """ETags also change with stars and download counts, which are no reason to build a new graph."""
        listings = {name: replace(listing, etag="") for name, listing in self.listings.items()}
        pages = tuple(replace(page, etag="") for page in self.release_pages)
        return replace(self, listings=listings, release_pages=pages)

    def stored(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def restored(cls, fields: Fields) -> Self:
        typed: dict[str, Any] = {
            "listings": {
                name: Listing(**{**listing, "gaps": tuple(Gap(**gap) for gap in listing["gaps"])})
                for name, listing in fields["listings"].items()
            },
            "release_pages": tuple(ReleasePage(**page) for page in fields["release_pages"]),
            "incomplete": tuple(fields["incomplete"]),
        }
        return cls(**{**fields, **typed})


def origin_of(repository: str) -> str:
    return f"github:{repository}"
