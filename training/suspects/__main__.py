"""python -m training.suspects --clones DIR: mine the fixes, fit, report, and write the weights."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from changegraph.answers.suspects.ranking import WEIGHTS_FILE, bundled_model
from changegraph.errors import ChangegraphError, InputError
from changegraph.repository.git import GitError, Repository, is_repository
from training.suspects.fitting import cross_validate, figures, fit, guess
from training.suspects.mining import Example, example_of, named_culprits

_HERE = Path(__file__).parent
_HELD_OUT = "openvswitch/ovs"  # the published figure is measured on it


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.suspects", description=__doc__)
    parser.add_argument("--clones", type=Path, required=True, help="holds OWNER+NAME or OWNER+NAME/repo")
    parser.add_argument("--repositories", type=Path, default=_HERE / "repositories.txt")
    parser.add_argument("--per-project", type=int, default=60, help="the most fixes to take from each")
    parser.add_argument("--output", type=Path, default=_HERE.parents[1] / "data" / WEIGHTS_FILE)
    options = parser.parse_args()
    try:
        examples = list(_examples(options.repositories, options.clones, options.per_project))
    except (ChangegraphError, OSError) as error:
        parser.error(str(error))
    if len(projects := {example.project for example in examples}) < 2:
        parser.error("Cross-validation needs fixes of two projects or more. List more repositories.")

    proposed = sum(example.culprit in example.candidates for example in examples)
    print(f"{len(examples)} fixes of {len(projects)} projects; the culprit is a candidate in {proposed}")
    print("Bundled weights:", figures([guess(bundled_model(), example) for example in examples]))
    print("Cross-validated by project:", figures(list(cross_validate(examples))))
    model = fit(examples)
    saved = {"weights": model.weights._asdict(), "someone_else": model.someone_else}
    options.output.write_text(json.dumps(saved, indent=2) + "\n", encoding="utf-8")
    print(f"Wrote {options.output}")


def _examples(listing: Path, clones: Path, most: int) -> Iterator[Example]:
    for line in listing.read_text(encoding="utf-8").splitlines():
        project, _, tip = line.partition("#")[0].strip().partition(" ")
        if not project:
            continue
        if project.lower() == _HELD_OUT:
            raise InputError(f"{project} is held out for testing. Take it off the list.")
        folder = clones / project.replace("/", "+")
        path = next(filter(is_repository, (folder, folder / "repo")), None)
        if not path:
            raise InputError(f"No clone of {project}. Run `git clone https://github.com/{project} {folder}`.")
        repository = Repository(path)
        fixes = sorted(named_culprits(repository, repository.resolve(tip.strip() or "HEAD")))
        print(f"{project}: {min(len(fixes), most)} of {len(fixes)} fixes", flush=True)
        # The order of hashes is a random one that is the same on every run.
        for fix, culprit in fixes[:most]:
            try:
                yield example_of(repository, project, fix, culprit)
            except GitError as error:
                print(f"  Skipped {fix}: {error}")


if __name__ == "__main__":
    main()
