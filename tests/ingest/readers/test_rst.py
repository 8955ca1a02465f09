def test_roles_links_and_code(read, marked):
    document = read("""
        .. _changes:

        mill 1.2.0 (2026-03-02)
        =======================

        Bug Fixes
        ---------

        - `#12 <https://github.com/acme/mill/issues/12>`_: :meth:`~mill.Sail.furl` keeps ``reef``
          (:pr:`13`, :gh:`14`). See :ref:`the guide <guide>` and wiki_.

          .. code-block:: python
             :linenos:

             sail.furl()

        - Oil the axle.

        .. _wiki: https://example.org/wiki
    """)
    first, second = document.passages
    assert document.coverage.format == "rst"
    assert first.text == "#12: mill.Sail.furl keeps reef (#13, #14). See the guide and wiki."
    assert [target for _, _, target in marked(first)] == [
        "https://github.com/acme/mill/issues/12",
        "mill.Sail.furl",
        None,
        "pull:13",
        "issue:14",
        "https://example.org/wiki",
    ]
    assert [sample.text for sample in first.code] == ["sail.furl()"]
    assert (first.line, first.end_line, second.line) == (9, 15, 17)
    assert (second.release, second.kinds) == ("acme/mill@v1.2.0", ("fix",))


def test_title_styles_out_of_order(entries):
    text = "2.0.0\n=====\n\n1.1.0\n-----\n\n1.0.0\n=====\n\nFixes\n~~~~~\n\n- Oil ``it``\n"
    assert [(entry.release, entry.kinds) for entry in entries(text)] == [("mill@v1.0.0", ("fix",))]


def test_no_file_is_included(read, tmp_path):
    other = tmp_path / "other.rst"
    other.write_text("- Unwanted")
    directives = f".. include:: {other}\n\n.. raw:: html\n   :file: {other}\n\n.. note:: Mind the step.\n"
    document = read(f"1.0.0\n=====\n\n{directives}\n- Oil it\n")
    assert [passage.text for passage in document.passages] == ["Mind the step.", "Oil it"]


def test_a_long_list_keeps_its_lines(entries):
    found = entries("1.0.0\n=====\n\n" + "- Oil ``it``\n" * 450, "a.rst")
    assert [entry.line for entry in found] == list(range(4, 454))


def test_a_table(entries):
    rule = "===  =========\n"
    (entry,) = entries(f".. _a:\n\n{rule}PR   Title\n{rule}#12  Oil it\n{rule}", "a.rst")
    assert (entry.credits, entry.text, entry.line) == (("mill#12",), "Oil it", 6)


def test_a_bold_version_opens_a_release_even_above_a_paragraph(read):
    document = read("""
        **1.1.0**

        - Oil the axle.

        **1.0.0**

        This is the first release.

        - Add the sail.
    """)
    assert [each.release.partition("@")[2] for each in document.passages] == ["v1.1.0", "v1.0.0", "v1.0.0"]
