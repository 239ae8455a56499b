"""What goes wrong around <uses/SERVER.h>. tests/system/iface-several-servers has what goes right."""

import pytest

SERVER = '[component.{}]\nsources = ["server.c"]\nprovides = ["server.h"]\n'.format


@pytest.mark.parametrize(
    ("uses", "source", "words"),
    [
        (
            '"a", "b"',
            "#include <server.h>\nCALL(rand())",
            "rand, which is provided by both 'a' and 'b'; include <uses/a.h>",
        ),
        ('"a.rand", "b"', "#include <uses/a.h>\nCALL(a_b_get(0))", 'does not allow; add "a.b_get" to it'),
        (
            '"a"',
            "#include <uses/b.h>",
            "app.c:2: <uses/b.h> exists only for a component that uses 'b'; add \"b\"",
        ),
        ('"a", "a_b"', "#include <uses/a.h>", "a_b_get would stand for both a.b_get and a_b.get"),
        ('"9p"', "#include <uses/9p.h>", "cannot begin with a digit"),
        (
            '"a_b", "b"',
            "#pragma pack(1)\n#include <uses/a_b.h>\nCALL(a_b_b_get(0))",
            "sees a_b_b_get otherwise than 'a_b' serves it",
        ),
    ],
)
def test_mistake(project, patina, uses, source, words):
    project.write(
        "server.h", "struct s { char c; int i; };\nint rand(void), get(void), b_get(struct s *s);\n"
    )
    definitions = ("rand(void)", "get(void)", "b_get(struct s *s)")
    project.write(
        "server.c", '#include "server.h"\n' + "".join(f"int {d} {{ return 0; }}\n" for d in definitions)
    )
    project.write("app.c", f"#define CALL(what) int main(void) {{ return what; }}\n{source}\n")
    servers = "".join(map(SERVER, ("a", "b", "a_b", "9p")))
    project.write("system.toml", f'{servers}[component.app]\nsources = ["app.c"]\nuses = [{uses}]')
    assert words in patina("build", status=2)
