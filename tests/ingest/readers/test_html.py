def test_a_saved_release_page(read, marked):
    document = read(
        """
        <!DOCTYPE html><html><head><title>Release v1.2.0 · acme/mill · GitHub</title>
        <script>var list = "<li>Not this</li>";</script></head>
        <body><ul><li>Sign in</li></ul><main><nav><ul><li>Code</li></ul></nav>
        <h1>v1.2.0</h1>
        <h2>Bug fixes<a class="headerlink" href="#fixes">¶</a></h2>
        <ul><li>Keep <code>Sack&lt;T&gt;</code> shut
        (<a href="https://github.com/acme/mill/pull/12">#12</a>)<pre>sack.tie()</pre>
        <li><p>Oil the axle</p><![unknown]></ul>
        <table><tr><th>PR<th>Title<tr><td>#14<td><p>Sweep</p></table>
        </main><footer><p>Terms</p></footer></body></html>
        """,
        home=None,
    )
    first, second, third = document.passages
    assert (first.text, first.line, first.end_line) == ("Keep Sack<T> shut (#12)", 6, 7)
    assert marked(first) == [("Sack<T>", True, None), ("#12", False, "https://github.com/acme/mill/pull/12")]
    assert first.code[0].text == "sack.tie()"
    assert (second.text, second.line, second.kinds) == ("Oil the axle", 8, ("fix",))
    assert (third.credits, third.text) == (("acme/mill#14",), "Sweep")
    assert document.coverage.releases == ("acme/mill@v1.2.0",)


def test_a_page_on_one_line(entries):
    found = entries("<h2>1.0.0</h2><ul><li>Hopper<ul><li>Widen&#10;it</li><li>Oil it</li></ul></li></ul>")
    assert [(e.saved, e.line, e.component) for e in found] == [
        ("Widen it", 1, "Hopper"),
        ("Oil it", 1, "Hopper"),
    ]
