"""Rate limits, tokens and redirects, through the library and the command."""

import pytest

from changegraph.errors import InputError, SourceError
from changegraph.ingest.github.endpoint import endpoint_at

pytestmark = pytest.mark.slow

TOKEN = "invented-for-this-test-4711"
NOW = 3600  # on the server's clock
USED_UP = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": NOW + 90}


@pytest.fixture
def token(monkeypatch):
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)


@pytest.mark.parametrize(
    ("status", "message", "headers", "times", "seconds"),
    [
        (429, "", {"retry-after": 7} | USED_UP, 1, 7),
        (403, "", {"retry-after": "Thu, 01 Jan 1970 01:00:30 GMT"}, 1, 30),
        (403, "API rate limit exceeded", USED_UP, 1, 91),
        (200, "", USED_UP, 1, 91),
        (403, "A secondary rate limit was hit", {"x-ratelimit-remaining": 40}, 3, 60 + 120 + 240),
        (429, "", {"retry-after": "soon"}, 1, 60),
        (503, "", {}, 2, 1 + 2),
    ],
)
def test_limits_and_passing_faults_are_waited_out(
    github, fetch, slept, status, message, headers, times, seconds
):
    github.pull(1, "Start the mill")
    github.fail("/pulls", status, message, headers, times=times)
    counted = []
    update = fetch(
        progress=lambda stage, done, total: stage.startswith("Waiting") and counted.append(total - done)
    )
    assert (update.warnings, update.stats.nodes["pull-request"]) == ((), 1)
    assert sum(slept) == len(list(filter(None, counted))) == seconds
    assert counted[-2:] == [1, 0]


@pytest.mark.parametrize(("headers", "seconds"), [({}, 1800), ({"retry-after": 86400}, 0)])
def test_a_limit_that_does_not_lift_ends_the_fetch(github, fetch, slept, headers, seconds):
    github.fail("/pulls", 429, headers=headers, times=99)
    assert "rate limit" in fetch().warnings[0]
    assert (sum(slept), github.asked("/issues")) == (seconds, [])


def test_a_missing_permission_is_not_waited_for(busy, fetch, slept, numbers):
    busy.fail("/pulls", 403, "This token may not read that", {"x-ratelimit-remaining": 40})
    assert "token may read" in fetch().warnings[0]
    assert not slept and numbers("issue")


def test_the_command_counts_down_without_a_terminal_and_hides_the_token(busy, token, command, tmp_path):
    busy.fail("/pulls", 429, headers={"retry-after": 1})
    busy.fail("/issues", 401, f"{TOKEN} has expired")
    done = command(
        "ingest", "github:Acme/Mill", "--github-url", busy.url, "--no-embed", "--json", cwd=tmp_path
    )
    assert (done.returncode, done.json["added"]) == (0, ["github:acme/mill"])
    assert "Waiting for GitHub's rate limit: 1 s left" in done.stderr
    assert "is partial" in done.stderr and TOKEN not in done.stderr + done.stdout
    assert command("show", f"{busy.home}/pull/3", "--json", cwd=tmp_path).json["node"]["status"] == "merged"


def test_the_command_names_the_remedy_for_a_wrong_address(github, command, tmp_path):
    done = command(
        "ingest", "github:acme/mill", "--github-url", github.url.removesuffix("/api/v3"), cwd=tmp_path
    )
    assert done.returncode == 2
    assert "/api/v3" in done.stderr and "Traceback" not in done.stderr


def test_the_token_is_sent_but_never_stored(busy, token, fetch, stored_bytes):
    fetch()
    assert {request.headers["authorization"] for request in busy.requests} == {f"Bearer {TOKEN}"}
    assert TOKEN.encode() not in stored_bytes()


def test_links_and_redirects_to_another_server_are_followed_without_it(
    busy, elsewhere, token, fetch, numbers
):
    busy.links_to = elsewhere.url
    busy.fail("/releases", 307, headers={"Location": f"{elsewhere.url}/repos/acme/mill/releases"})
    fetch()
    assert numbers("pull-request") == list(range(1, 8))
    assert elsewhere.asked("/releases") and elsewhere.asked("/pulls")
    assert not any("authorization" in request.headers for request in elsewhere.requests)


def test_a_redirect_within_the_server_keeps_it(github, token, fetch):
    github.name = "acme/quern"
    fetch()
    assert github.asked("/repositories/7")[0].headers["authorization"] == f"Bearer {TOKEN}"


def test_redirects_without_end_are_given_up(github, fetch):
    github.fail("/pulls", 302, headers={"Location": f"{github.url}/repos/acme/mill/pulls"}, times=99)
    assert "redirects" in fetch().warnings[0]


def test_a_token_for_github_com_does_not_go_to_another_server(github, fetch, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", TOKEN)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    fetch()
    assert not any("authorization" in request.headers for request in github.requests)


def test_a_rejected_token_is_named_by_its_variable(github, token, fetch):
    github.fail("/", 401, f"Bad credentials: {TOKEN}")
    with pytest.raises(SourceError, match="GH_ENTERPRISE_TOKEN") as caught:
        fetch()
    assert TOKEN not in str(caught.value)


# Choosing an endpoint opens no connection.
@pytest.mark.parametrize(
    ("url", "environment", "expected"),
    [
        (None, {"GH_TOKEN": "a", "GITHUB_TOKEN": "b", "GH_ENTERPRISE_TOKEN": "c"}, "a"),
        (None, {"GH_TOKEN": "", "GITHUB_TOKEN": "b\n"}, "b"),
        (None, {"GH_ENTERPRISE_TOKEN": "c"}, ""),
        ("https://api.acme.ghe.com", {"GH_TOKEN": "a", "GH_ENTERPRISE_TOKEN": "c"}, "a"),
        ("https://forge.example/api/v3/", {"GH_TOKEN": "a", "GITHUB_ENTERPRISE_TOKEN": "d"}, "d"),
    ],
)
def test_tokens_are_chosen_as_gh_chooses(url, environment, expected):
    assert endpoint_at(url, environment).token == expected


def test_the_token_is_for_one_scheme_host_and_port():
    endpoint = endpoint_at("https://forge.example/api/v3", {"GH_ENTERPRISE_TOKEN": TOKEN})
    assert endpoint.token_for("https://FORGE.example:443/x") == TOKEN
    others = ("http://forge.example/", "https://forge.example:8443/", "https://forge.example@other.example/")
    assert not any(map(endpoint.token_for, others))
    assert TOKEN not in repr(endpoint)


@pytest.mark.parametrize(
    ("url", "secret"),
    [
        ("http://forge.example/api/v3", TOKEN),
        (f"https://me:{TOKEN}@forge.example", ""),
        ("forge.example", ""),
        ("https://forge.example", f"{TOKEN}\nmore"),
    ],
)
def test_unsafe_settings_are_refused_without_repeating_the_secret(url, secret):
    with pytest.raises(InputError) as caught:
        endpoint_at(url, {"GH_ENTERPRISE_TOKEN": secret})
    assert TOKEN not in str(caught.value)
