import subprocess
import sys

import pytest

from patina_rtos.board import load_board
from patina_rtos.diagnostics import CompositionError
from patina_rtos.interface import Kind, Scalar, check_interfaces, read_interface
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.soc import SOCS

TYPES = """
    #include <patina.h>
    #include <stdbool.h>
    #include <stdint.h>
    struct point { int16_t x, y; };
    typedef struct { uint8_t tag; uint64_t count; } stats_t;
    enum colour { RED, GREEN };
    typedef size_t length_t;
    typedef const struct point *point_ref;
    struct node { struct node *next; };
    struct nest { int a; union { int b; struct { char *text[2]; } inner; }; };
    struct shared { _Atomic(int *) head; };
    struct packet { int length; char data[]; };
    struct half { char bytes[600]; };
    struct huge { char bytes[1025]; };
    struct opaque;
    typedef uint8_t uuid[16];
    int from_another_header(void);
"""


def read(project, declarations, defines=None):
    project.write("types.h", TYPES)
    header = project.write("api.h", f'#include "types.h"\n{declarations}\n')
    return read_interface(header, [], defines or {}, load_board()).functions


VALUE, STRING, ONE, ARRAY = Kind.VALUE, Kind.STRING, Kind.ONE, Kind.ARRAY
CROSSINGS = [
    ("int8_t p", VALUE, "int8_t", 1, "in"),
    ("const uint64_t p", VALUE, "uint64_t", 8, "in"),
    ("enum colour p", VALUE, "enum colour", 1, "in"),
    ("stats_t p", VALUE, "stats_t", 16, "in"),
    ("size_t p", VALUE, "size_t", 4, "in"),
    ("const char *p", STRING, "char", 1, "in"),
    ("const char p[]", STRING, "char", 1, "in"),
    ("const char *p, size_t n", ARRAY, "char", 1, "in"),
    ("const void *p, size_t n", ARRAY, "void", 1, "in"),
    ("void *restrict p, const length_t n", ARRAY, "void", 1, "in out"),
    ("const int32_t p[], size_t n", ARRAY, "int32_t", 4, "in"),
    ("PATINA_OUT double *p, size_t n", ARRAY, "double", 8, "out"),
    ("const struct point *p", ONE, "struct point", 4, "in"),
    ("point_ref p", ONE, "struct point", 4, "in"),
    ("stats_t *p", ONE, "stats_t", 16, "in out"),
    ("PATINA_OUT stats_t *p", ONE, "stats_t", 16, "out"),
    ("float (*p)[3]", ONE, "__typeof__(float[3])", 12, "in out"),
    ("const uuid *p", ONE, "uuid", 16, "in"),
]


@pytest.mark.parametrize(("parameters", "kind", "element", "size", "direction"), CROSSINGS)
def test_how_a_parameter_crosses(project, parameters, kind, element, size, direction):
    [function] = read(project, f"int f({parameters});")
    [p] = function.parameters
    assert (p.name, p.kind, p.size) == ("p", kind, size)
    assert p.element_type == element
    assert (p.copies_in, p.copies_out) == ("in" in direction, "out" in direction)
    assert p.length_name == ("n" if kind == ARRAY else None)


def test_gcc_agrees_on_types_and_layout(project):
    functions = read(project, "".join(f"int f{n}({row[0]});\n" for n, row in enumerate(CROSSINGS)))
    lines = ['#include "api.h"']
    for function in functions:
        [p] = function.parameters
        lines += [
            f"int {function.name}({p.c_type} p{', size_t n' if p.length_name else ''});",
            f"_Static_assert(sizeof({p.element_type}) == {p.size});",
            f"_Static_assert(_Alignof({p.element_type}) == {p.alignment});",
        ]
    flags = ["--specs=picolibc.specs", *SOCS["zynq7000"].cpu_flags, f"-I{SOURCE_ROOT}/lib/patina/include"]
    source = project.write("agree.c", "\n".join(lines))
    gcc = subprocess.run(
        ["arm-none-eabi-gcc", *flags, "-fsyntax-only", source], capture_output=True, text=True
    )
    assert (len(functions), gcc.returncode, gcc.stderr) == (len(CROSSINGS), 0, "")


def test_classes_of_values(project):
    [f] = read(project, "int f(short a, char b, bool c, enum colour d, double e, struct point g);")
    assert [(p.scalar, p.signed) for p in f.parameters] == [
        (Scalar.INTEGER, True),
        (Scalar.INTEGER, False),
        (Scalar.BOOL, False),
        (Scalar.ENUM, False),
        (Scalar.FLOAT, False),
        (Scalar.STRUCT, False),
    ]


def test_only_size_t_is_a_length(project):
    [f] = read(project, "int f(const char *text, unsigned n, int *one, uint32_t m);")
    assert [p.kind for p in f.parameters] == [STRING, VALUE, ONE, VALUE]


def test_unnamed_parameters_get_free_names(project):
    [f] = read(project, "int f(int, int argument1, void *, size_t);")
    assert [p.name for p in f.parameters] == ["argument1_", "argument1", "argument3"]
    assert f.parameters[2].length_name == "argument4"


def test_only_the_headers_own_declarations_count(project):
    declarations = """static inline void helper(void) {}
        int twice(void);
        int twice(void);
        #define DECLARE(name) int name(void)
        DECLARE(by_macro);
        #if EXTRA
        int extra(struct half in, PATINA_OUT struct half *out);
        #endif"""
    assert [(f.name, f.where.line) for f in read(project, declarations)] == [("twice", 3), ("by_macro", 6)]
    assert read(project, declarations, {"EXTRA": "1"})[-1].name == "extra"


@pytest.mark.parametrize(
    ("declaration", "words"),
    [
        ("void f(void);", "f returns 'void', not int"),
        ("int32_t f(void);", "f returns 'int32_t', not int"),
        ("int f();", "f does not declare its parameters; write f(void)"),
        ("int f(int p, ...);", "f takes a variable number of parameters"),
        (
            "int f(const struct node *p);",
            "'p' of f cannot cross: 'struct node' holds a pointer in its member 'next'",
        ),
        ("int f(struct nest p);", "holds a pointer in its member 'inner.text'"),
        ("int f(struct shared *p);", "holds a pointer in its member 'head'"),
        ("int f(int, char **);", "parameter 2 of f cannot cross: 'char *' is a pointer"),
        ("int f(int (*p)(void));", "'p' of f is a function pointer"),
        ("int f(int p(void));", "'p' of f is a function pointer"),
        ("int f(void *p, unsigned n);", "'p' of f is a void pointer with no size_t after it"),
        ("int f(struct opaque *p);", "'struct opaque' is incomplete"),
        ("int f(struct packet *p);", "has an array of no fixed length in its member 'data'"),
        ("int f(uint8_t p[6]);", "'p' of f is the array 'uint8_t[6]'"),
        ("int f(uuid p);", "'p' of f is the array 'uuid'"),
        ("int f(int p[]);", "'p' of f is the array 'int[]'"),
        ("int f(struct { int a; } p);", "its type has no name"),
        ("int f(_Complex float p);", "'p' of f cannot cross as a '_Complex float'"),
        ("int f(PATINA_OUT int p);", "'p' of f is marked PATINA_OUT but is not a pointer"),
        ("int f(PATINA_OUT const int *p);", "'p' of f is marked PATINA_OUT but points to const"),
        ("int f(struct half p, const struct half *q);", "'p' of f brings the call to 1200 bytes"),
        ("int f(PATINA_OUT struct huge *p);", "'p' of f brings the call to 1025 bytes"),
        ("int f(struct huge *p, size_t n);", "a call carries at most 1024 each way"),
        ("int f(mystery_t p);", "unknown type name 'mystery_t'"),
        ('#include "gone.h"', "'gone.h' file not found"),
    ],
)
def test_refused_declaration(project, declaration, words):
    with pytest.raises(CompositionError) as caught:
        read(project, declaration)
    [message] = str(caught.value).splitlines()
    assert message.startswith("api.h:2: ") and words in message


def test_each_bad_parameter_shows_at_its_own_line(project):
    with pytest.raises(CompositionError) as caught:
        read(project, "int f(char **a,\n      void *b);\nlong g(void);")
    assert [diagnostic.where.line for diagnostic in caught.value.diagnostics] == [2, 3, 4]


def test_cache_follows_what_the_header_includes(project):
    header = project.write("api.h", '#include "item.h"\nint f(item_t item);')

    def size():
        return (
            read_interface(header, [project.folder / "inc"], {}, load_board()).functions[0].parameters[0].size
        )

    project.write("inc/item.h", "typedef char item_t;")
    assert size() == size() == 1
    project.write("inc/item.h", "typedef long item_t;")
    assert size() == 4
    project.write("item.h", "typedef short item_t;")
    assert size() == 2
    [entry] = (project.folder.parent / "cache/interfaces").iterdir()
    entry.write_text("{ torn")
    assert size() == 2


def test_warm_check_does_not_load_libclang(project):
    project.write("api.h", "int f(void);")
    project.load('component.app = { sources = ["app.c"], provides = ["api.h"] }')
    program = "import sys, patina_rtos.cli as cli; cli.main(['check', '.']); print('clang' in sys.modules)"
    runs = [subprocess.check_output([sys.executable, "-c", program], text=True) for _ in range(2)]
    assert [output.split()[-1] for output in runs] == ["True", "False"]


def check(project, uses, provides='"kv.h"'):
    project.write("kv.h", "int kv_get(void);\nint kv_put(void);")
    project.write("more.h", "int kv_get(void);")
    project.write("init.h", "int patina_init(void);")
    project.write("bad.h", "void kv_clear(void);")
    system = project.load(f"""
        [component]
        app = {{ sources = ["app.c"], uses = [{uses}] }}
        kv = {{ sources = ["app.c"], provides = [{provides}] }}
        twin = {{ sources = ["app.c"], provides = ["more.h"] }}
    """)
    return {name: [f.name for f in functions] for name, functions in check_interfaces(system).items()}


def test_two_servers_may_share_a_name_that_a_client_takes_from_one(project):
    provided = check(project, '"kv.kv_put", "twin"')
    assert provided == {"app": [], "kv": ["kv_get", "kv_put"], "twin": ["kv_get"]}


@pytest.mark.parametrize(
    ("uses", "provides", "start"),
    [
        (
            '"kv.kv_pot"',
            '"kv.h"',
            "system.toml:2: uses: 'kv' provides no function 'kv_pot'; did you mean 'kv_put'?",
        ),
        ('"kv"', "", "system.toml:2: uses: 'kv' provides no function;"),
        ('"kv", "twin"', '"kv.h"', "system.toml:2: uses: kv_get is provided by both 'kv' and 'twin'"),
        ('"kv"', '"kv.h", "more.h"', "more.h:1: 'kv' already provides kv_get, at kv.h:1"),
        ('"kv"', '"init.h"', "init.h:1: patina_init is an entry point"),
        ('"kv.kv_clear"', '"bad.h"', "bad.h:1: kv_clear returns 'void'"),
    ],
)
def test_refused_use(project, uses, provides, start):
    with pytest.raises(CompositionError) as caught:
        check(project, uses, provides)
    [message] = str(caught.value).splitlines()
    assert message.startswith(start)
