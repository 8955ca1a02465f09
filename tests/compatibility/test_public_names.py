"""A program written against a release keeps working: no line may leave public_names.txt.

To add new names to it, run this file.
"""

import asyncio
import dataclasses
import inspect
import re
import typing
from enum import Enum
from pathlib import Path

import typer

import changegraph
from changegraph import KnowledgeBase, errors
from changegraph.answers.records import backports, releases, results, suspicions, upgrades
from changegraph.cli.main import create_app
from changegraph.graph import records
from changegraph.ontology import claims
from changegraph.server.app import create_api
from changegraph.server.assistant.host import create_server
from changegraph.workspace import reports

PINNED = Path(__file__).with_name("public_names.txt")
MODULES = (backports, claims, records, releases, reports, results, suspicions, upgrades)
RECORDS = {name: value for module in MODULES for name, value in vars(module).items()}


def command_names():
    root = typer.main.get_command(create_app())
    for name, command in {"(any)": root, **root.commands}.items():
        yield f"command {name}"
        for parameter in command.params:
            for spelling in parameter.opts if parameter.param_type_name == "option" else ():
                yield f"option {name} {spelling}"


def record_names(annotation):
    for argument in typing.get_args(annotation):
        yield from record_names(argument)
    if dataclasses.is_dataclass(annotation):
        for name, field_type in typing.get_type_hints(annotation).items():
            yield f"field {annotation.__name__}.{name}"
            yield from record_names(field_type)
    elif inspect.isclass(annotation) and issubclass(annotation, Enum):
        yield from (f"value {annotation.__name__}.{member.name} {member.value}" for member in annotation)


def library_names():
    for name in changegraph.__all__:
        yield f"name changegraph.{name}"
        yield from record_names(getattr(changegraph, name))
    for name, error in inspect.getmembers(errors, inspect.isclass):
        if issubclass(error, errors.ChangegraphError):
            yield f"error {name} exits {error.exit_code}"
    for name, member in inspect.getmembers(KnowledgeBase):
        if name == "__init__" or not name.startswith("_"):
            yield f"member {name}"
            if callable(member):
                yield from signature_names(name, inspect.signature(member))


def signature_names(method, signature):
    for position, (name, parameter) in enumerate(signature.parameters.items()):
        place = "by name" if parameter.kind is parameter.KEYWORD_ONLY else f"at {position}"
        required = parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL
        if name != "self":
            yield f"argument {method} {name} {place}{' required' if required else ''}"
    for word in re.findall(r"\w+", str(signature.return_annotation)):
        yield from record_names(RECORDS.get(word))


def term_names():
    vocabulary = Path(changegraph.ontology.__file__).with_name("vocabulary.ttl").read_text(encoding="utf-8")
    return (f"term {term}" for term in re.findall(r"^cg:\w+", vocabulary, re.M))


def route_names():
    described = create_api().openapi()
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            yield f"route {route}"
            for parameter in operation.get("parameters", ()):
                yield f"parameter {route} {parameter['name']}{' required' * parameter.get('required', False)}"
            for media_type in operation["responses"]["200"]["content"]:
                yield f"reply {route} {media_type}"
    for name, schema in described["components"]["schemas"].items():
        yield from (f"field {name}.{field}" for field in schema.get("properties", ()))


def tool_names():
    for tool in asyncio.run(create_server(KnowledgeBase()).list_tools()):
        yield f"tool {tool.name}"
        for name in tool.input_schema["properties"]:
            required = name in tool.input_schema.get("required", ())
            yield f"tool-argument {tool.name} {name}{' required' * required}"


def public_names():
    return {*command_names(), *library_names(), *term_names(), *route_names(), *tool_names()}


def pinned_names():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def test_nothing_public_has_gone():
    assert sorted(pinned_names() - public_names()) == []


def test_everything_public_is_pinned():
    assert sorted(public_names() - pinned_names()) == []


if __name__ == "__main__":
    PINNED.write_text("\n".join(sorted(pinned_names() | public_names())) + "\n", encoding="utf-8")
