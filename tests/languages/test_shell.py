import pytest

from synapse.languages.notations import notation
from tests.fixture import derive


def test_symbols():
    graph = derive("""
        --- deploy.sh
        #!/bin/sh
        readonly TARGET=live
        tries=1; tries=2
        IFS=,
        ONCE=1 env
        # Ships the site.
        # Twice.
        function site::ship {
          local TARGET=$TARGET
          inner() { echo "$tries"; }
        }
        main() ( local tries; echo $tries; inner )
        main "$@"
    """)
    assert [each.partition(":")[2] for each in graph.symbols] == [
        "<module>:module",
        "TARGET:constant",
        "tries:variable",
        "site%3A%3Aship:function",
        "site%3A%3Aship.inner:function",
        "main:function",
    ]
    ship = graph.symbols["deploy.sh:site%3A%3Aship:function"]
    assert (ship.signature, ship.doc) == ("function site::ship", "Ships the site. Twice.")
    assert "entry" in graph.symbols["deploy.sh:<module>:module"].tags
    assert graph.targets("deploy.sh:main:function") == {"deploy.sh:site%3A%3Aship.inner:function"}
    assert graph.pairs("REFERENCES") == {
        (ship.id, "deploy.sh:TARGET:constant"),
        ("deploy.sh:<module>:module", "deploy.sh:tries:variable"),
        ("deploy.sh:site%3A%3Aship.inner:function", "deploy.sh:tries:variable"),
    }


@pytest.mark.parametrize(
    "line",
    [
        '. "$(dirname "$0")/../lib/say.sh"',
        'source "${BASH_SOURCE%/*}"/../lib/say.sh',
        "source lib/say.sh",
        'LIB="$ROOT/lib"; source "${LIB}/say.sh"',
        'D=$HERE; case $D in "") D=/ ;; esac; [ -d "$D" ] || D=/usr; . "$D/lib/say.sh"',
        'F=old/say.sh; if x; then local F=lib/say.sh; . "$F"; fi',
        'for each in "$ROOT"/lib/*.sh; do . "$each"; done',
        'use() { source "$ROOT/lib/$1.sh"; }',
        '# shellcheck source=lib/say.sh\n. "$(find_it)"',
    ],
)
def test_ways_to_source(line):
    say = "say() { :; }\n"
    graph = derive({"lib/say.sh": say, "old/say.sh": say, "bin/run.sh": f"{line}\nsay\n"})
    assert graph.targets("bin/run.sh:<module>:module") == {"lib/say.sh:say:function"}
    assert graph.targets("bin/run.sh:<module>:module", "IMPORTS") == {"lib/say.sh:<module>:module"}


def test_files_that_are_sourced_together_share_their_names():
    graph = derive("""
        --- main.sh
        . ./all.sh
        usage() { :; }
        --- all.sh
        . ./log.sh; . ./net.sh
        --- log.sh
        LEVEL=1
        log() { :; }
        --- net.sh
        get() { log "$LEVEL"; usage; elsewhere; curl; }
        --- other.sh
        log() { :; }
        elsewhere() { get; }
    """)
    assert graph.targets("net.sh:get:function") == {"log.sh:log:function", "main.sh:usage:function"}
    assert graph.targets("net.sh:get:function", "REFERENCES") == {"log.sh:LEVEL:constant"}
    assert not graph.targets("other.sh:elsewhere:function")


def test_what_runs_a_function():
    graph = derive("""
        --- a.sh
        one() { :; }; two() { :; }; three() { :; }; init() { :; }; retry() { "$@"; }
        trapped() { trap 'one; two "$x"' EXIT; trap three INT; }
        nested() { x="$(one)" && if ! two | three; then :; fi; }
        passed() { retry one; git init; command two; echo three; }
    """)
    all_three = {f"a.sh:{name}:function" for name in ("one", "two", "three")}
    assert graph.targets("a.sh:trapped:function") == all_three
    assert graph.targets("a.sh:nested:function") == all_three
    assert graph.targets("a.sh:passed:function") == {"a.sh:retry:function"}
    assert graph.targets("a.sh:passed:function", "REFERENCES") == {"a.sh:one:function"}


def test_bats():
    graph = derive("""
        --- test/helper.bash
        source "$BATS_TEST_DIRNAME/../say.sh"
        --- say.sh
        say() { :; }
        --- test/say.bats
        load helper
        @test "says {it} à tous" {
          run -0 say hello
        }
        @test short { say; }
    """)
    tests = [each for each, symbol in graph.symbols.items() if "test" in symbol.tags]
    assert tests == ["test/say.bats:says {it} à tous:function", "test/say.bats:short:function"]
    assert graph.pairs() == {(test, "say.sh:say:function") for test in tests}
    assert not graph.diagnostics


def test_what_a_formatter_changes():
    def tokens(text):
        return list(notation("shell").canonical(text))

    tidy = tokens("f() {\n\tif a; then\n\t\tb >c |\n d\n\tfi\n}")
    assert tokens("function f\n{ if a\nthen b > c \\\n | d; fi # done\n}") == tidy
    for one, other in ("a=1", "a =1"), ("a b", "a\nb"), ('"$a"', "$a"), ("a#b", "a"):
        assert tokens(one) != tokens(other)


def test_a_plug_in_sees_the_program_that_sources_a_computed_path():
    graph = derive("""
        --- host.sh
        #!/bin/sh
        log() { :; }; say() { :; }
        . "$1"
        --- plugin.sh
        start() { log; say; }
        --- program.sh
        #!/bin/sh
        say() { :; }
        log
    """)
    assert graph.pairs() == {("plugin.sh:start:function", "host.sh:log:function")}


@pytest.mark.parametrize(
    "line",
    [
        'x="${a:$i:1}" y=${n%\\]} z="${t#[}" w="${o:+${o};}1"',
        'case a in\n*"$n"*"a"*) : ;;\nesac',
        "export -f a::b",
        "H=-1 2> /dev/null || true",
        "echo $((8#$m))",
        "[[ $cur = -* && $b != exec ]]",
        "[ a -a \\( b \\) ]",
        "exec 3<>file",
        "A=1 a::b x",
        '{ a; } <<<"$b"',
        '[ "$a" \\> "$b" ]',
        "if [ -v a[$s] ]; then :; fi",
        '[[ $o = *"E \\`$R\\` f"* ]]',
        'cat >a <<<"$b"',
        "( : <>file ) 2>/dev/null",
        '[ "$a" = ~ -o "$b" = ~ ]',
        '[ "$(a)" "$@" ]',
        "cat <<SH\nB=\\${0%/*}\nSH",
        "for x do :; done",
    ],
)
def test_what_the_grammar_rejects_is_repaired(line):
    graph = derive({"a.sh": f"f() {{\n{line}\ng\n}}\ng() {{ :; }}\n"})
    assert not graph.diagnostics
    assert graph.pairs() == {("a.sh:f:function", "a.sh:g:function")}
