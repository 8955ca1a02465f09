"""The catalog as it stood on a day: what was known then, with the statuses of then. What has no date is kept.

Temporary views take the tables' names, so every query of the catalog works as it is.
"""

from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path

from changegraph.graph.catalog import AMONG, Catalog, listed
from changegraph.ontology.records import Coverage, Edge, Node
from changegraph.ontology.vocabulary import CHANGE_TYPES, Status

_IN_A_LATER_EXCERPT = """
(SELECT end_line FROM later_places AS place
 WHERE place.source = evidence.source AND place.line <= evidence.line
 ORDER BY place.line DESC LIMIT 1) >= evidence.line"""
_IS_SEEN = "edges.id NOT IN later_edges"
_KINDS = "json_each(excerpts.lists, '$[3]')"

# In order. A forge's page is dated by the merge, but could be read from the day on which it was opened.
_STEPS = f"""
CREATE TEMP TABLE shipped AS
    SELECT facets.key, min(date) AS first FROM facets JOIN nodes ON nodes.key = value
    WHERE facet = 'release' AND date <= :day GROUP BY 1;
CREATE UNIQUE INDEX shipped_by_key ON shipped (key);
CREATE TEMP TABLE later_nodes (key TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO later_nodes SELECT key FROM nodes
    WHERE coalesce(min(opened, date), opened, date) > :day AND key NOT IN (SELECT key FROM shipped);
CREATE TEMP TABLE pages (url TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT OR IGNORE INTO pages SELECT url FROM nodes WHERE opened <= :day AND url NOT NULL;

CREATE TEMP TABLE later_excerpts (id INTEGER PRIMARY KEY);
INSERT INTO later_excerpts SELECT id FROM excerpts LEFT JOIN nodes ON key = release
    WHERE coalesce(excerpts.date, nodes.date) > :day AND source NOT IN pages;
INSERT OR IGNORE INTO later_excerpts SELECT excerpt FROM descriptions WHERE key IN later_nodes;
CREATE TEMP TABLE later_places AS SELECT source, line, end_line FROM excerpts WHERE id IN later_excerpts;
CREATE INDEX later_by_place ON later_places (source, line);

CREATE TEMP TABLE later_evidence (edge INT, position INT, PRIMARY KEY (edge, position)) WITHOUT ROWID;
INSERT INTO later_evidence SELECT edge, position FROM evidence WHERE {_IN_A_LATER_EXCERPT};
CREATE TEMP TABLE unquoted (id INTEGER PRIMARY KEY);
INSERT INTO unquoted SELECT edge FROM later_evidence AS later GROUP BY 1
    HAVING count(*) = (SELECT count(*) FROM evidence WHERE edge = later.edge);
DELETE FROM later_evidence WHERE edge IN unquoted;
CREATE TEMP TABLE later_edges (id INTEGER PRIMARY KEY);
INSERT INTO later_edges SELECT id FROM edges
    WHERE subject IN later_nodes OR object IN later_nodes OR (date IS NULL AND id IN unquoted)
    OR (date > :day AND NOT EXISTS (SELECT 1 FROM evidence WHERE edge = id AND source IN pages));

INSERT OR IGNORE INTO later_nodes SELECT key FROM nodes
    WHERE date IS NULL AND opened IS NULL AND type IN ('api', 'issue', 'pull-request', 'commit', 'entry')
    AND (EXISTS (SELECT 1 FROM edges WHERE subject = key OR object = key)
         OR EXISTS (SELECT 1 FROM descriptions WHERE descriptions.key = nodes.key))
    AND NOT EXISTS (SELECT 1 FROM edges WHERE (subject = key OR object = key) AND {_IS_SEEN})
    AND NOT EXISTS (
        SELECT 1 FROM descriptions WHERE descriptions.key = nodes.key AND excerpt NOT IN later_excerpts);
INSERT OR IGNORE INTO later_nodes
    SELECT value FROM facets WHERE facet = 'component' GROUP BY 1 HAVING min(key IN later_nodes);
INSERT OR IGNORE INTO later_nodes SELECT 'source:' || source FROM excerpts
    WHERE source GLOB '*://*' GROUP BY 1 HAVING min(id IN later_excerpts);

CREATE TEMP TABLE later_kinds (key TEXT, kind TEXT, PRIMARY KEY (key, kind)) WITHOUT ROWID;
INSERT INTO later_kinds SELECT descriptions.key, kind.value
    FROM descriptions JOIN excerpts ON excerpts.id = excerpt, {_KINDS} AS kind
    WHERE descriptions.key IN (
        SELECT key FROM descriptions WHERE excerpt IN later_excerpts AND key NOT IN later_nodes)
    GROUP BY 1, 2 HAVING min(excerpt IN later_excerpts)
"""
_VIEWS = """
CREATE TEMP VIEW nodes AS SELECT key, type, project,
    iif(date > :day AND key NOT IN (SELECT key FROM shipped), 'open', status) AS status,
    iif(date > :day, coalesce((SELECT first FROM shipped WHERE shipped.key = node.key), opened), date)
    AS date, opened, title, url, lists
    FROM main.nodes AS node WHERE key NOT IN later_nodes;
CREATE TEMP VIEW facets AS SELECT * FROM main.facets AS facet WHERE key NOT IN later_nodes
    AND NOT (facet = 'release' AND value IN later_nodes)
    AND NOT (facet = 'kind' AND EXISTS (SELECT 1 FROM later_kinds WHERE key = facet.key AND kind = value));
CREATE TEMP VIEW edges AS SELECT id, subject, relation, object, basis, confidence, bound, releases,
    iif(date > :day, NULL, date) AS date FROM main.edges WHERE id NOT IN later_edges;
CREATE TEMP VIEW evidence AS SELECT * FROM main.evidence AS quote
    WHERE NOT EXISTS (SELECT 1 FROM later_evidence WHERE edge = quote.edge AND position = quote.position);
CREATE TEMP VIEW excerpts AS SELECT * FROM main.excerpts WHERE id NOT IN later_excerpts;
CREATE TEMP VIEW descriptions AS SELECT * FROM main.descriptions WHERE excerpt NOT IN later_excerpts
"""


class PastCatalog(Catalog):
    def __init__(self, folder: Path, day: str) -> None:
        """`day` is a checked date: a view takes no parameters, so it is written into the SQL."""
        super().__init__(folder)
        self.day = day
        self.query("PRAGMA temp_store=MEMORY")
        for statement in f"{_STEPS};{_VIEWS}".replace(":day", f"'{date.fromisoformat(day)}'").split(";"):
            self.query(statement)
        self._database.commit()
        later = self.query("SELECT key FROM main.nodes WHERE type = 'release' AND key IN later_nodes")
        self._later_releases = {key for (key,) in later}

    @cached_property
    def coverage(self) -> list[Coverage]:
        return [
            replace(
                each,
                releases=self._out_by_then(each.releases),
                known_until=each.known_until and min(each.known_until, self.day),
            )
            for each in super().coverage
        ]

    def edges_where(self, condition: str, *values: object, limit: int = 0) -> list[Edge]:
        found = super().edges_where(condition, *values, limit=limit)
        return [replace(edge, releases=self._out_by_then(edge.releases)) for edge in found]

    def _nodes(self, selection: str, *values: object) -> list[Node]:
        found = super()._nodes(selection, *values)
        later = set(self.query(f"SELECT * FROM later_kinds WHERE key {AMONG}", listed(n.key for n in found)))
        return [self._then(node, later) for node in found]

    def _then(self, node: Node, later_kinds: set[tuple[str, ...]]) -> Node:
        reports = tuple(report for report in node.disagreements if report.as_of <= self.day)
        is_unmerged = node.status is Status.OPEN and node.type in CHANGE_TYPES
        return replace(
            node,
            kinds=tuple(kind for kind in node.kinds if (node.key, kind) not in later_kinds),
            releases=self._out_by_then(node.releases),
            commits=() if is_unmerged else node.commits,
            disagreements=reports if len({report.value for report in reports}) > 1 else (),
            opened=None if node.status is Status.OPEN else node.opened,
        )

    def _out_by_then(self, releases: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(release for release in releases if release not in self._later_releases)
