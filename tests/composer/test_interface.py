import pytest

from patina_rtos.board import load_board
from patina_rtos.cli import main
from patina_rtos.compiler import common_flags, compiler
from patina_rtos.diagnostics import CompositionError
from patina_rtos.interface import Form, check_interfaces, read_interface, reader
from patina_rtos.interface.wording import crossing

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
    struct tree { struct tree *children[2]; };
    struct nest { int a; union { int b; struct { char *text[2]; } inner; }; };
    struct shared { _Atomic(int *) head; };
    struct packet { int length; char data[]; };
    struct half { char bytes[600]; };
    struct huge { char bytes[1025]; };
    struct opaque;
    typedef uint8_t uuid[16];
    int from_another_header(void);
"""


def interface(project, header, *flags):
    return read_interface(header, [*compiler(load_board()), *common_flags(), *flags], project.folder, 1024)


def read_all(project, declarations, *flags):
    project.write("types.h", TYPES)
    return interface(project, project.write("api.h", f'#include "types.h"\n{declarations}\n'), *flags)


def read(project, declarations, *flags):
    return read_all(project, declarations, *flags).functions


def counted(things, count, directions):
    return f"{things}{',' * (things != 'bytes')} counted by '{count}', {directions}"


#: How `p` crosses, and the annotation that the warning must offer, if there is to be one.
CROSSINGS = {
    "int8_t p": ("a value of type int8_t", None),
    "const stats_t p": ("a value of type stats_t", None),
    "const char *p": ("a string, in", None),
    "const char p[]": ("a string, in", None),
    "const struct point *p": ("one struct point, in", None),
    "point_ref p": ("one struct point, in", None),
    "stats_t *p": ("one stats_t, in and out", None),
    "PATINA_OUT stats_t *p": ("one stats_t, out", None),
    "stats_t PATINA_OUT *p": ("one stats_t, out", None),
    "float (*p)[3]": ("one float[3], in and out", None),
    "const uuid *p": ("one uint8_t[16], in", None),
    "PATINA_OUT uint8_t *p": ("one uint8_t, out", None),
    "size_t size, PATINA_OUT uint32_t *p": ("one uint32_t, out", None),
    "const char *p, const void *value, size_t length": ("a string, in", None),
    "const char *p, PATINA_OUT char *reply, size_t capacity": ("a string, in", None),
    "const struct point *p, void *value, size_t length": ("one struct point, in", None),
    "size_t *p, size_t *capacity": ("one size_t, in and out", None),
    "int *p, int flags": ("one int, in and out", None),
    # A size_t counts whatever comes before it.
    "const char *p, size_t len": (counted("bytes", "len", "in"), None),
    "void *restrict p, const length_t n": (counted("bytes", "n", "in and out"), None),
    "const int32_t p[], size_t n": (counted("int32_t of 4 bytes each", "n", "in"), None),
    "PATINA_OUT double *p, size_t n": (counted("double of 8 bytes each", "n", "out"), None),
    "const uint_fast16_t *p, size_t n": (counted("uint_fast16_t of 4 bytes each", "n", "in"), None),
    # Other integers count by their names.
    "const uint8_t *p, uint32_t length": (counted("bytes", "length", "in"), None),
    "const void *p, long long NBYTES": (counted("bytes", "NBYTES", "in"), None),
    "char *p, signed char Capacity": (counted("bytes", "Capacity", "in and out"), None),
    "unsigned char p[], int len": (counted("bytes", "len", "in and out"), None),
    "const float *p, int p_len": (counted("float of 4 bytes each", "p_len", "in"), None),
    "enum colour *p, short pCount": (counted("enum colour of 1 byte each", "pCount", "in and out"), None),
    "int n, const int p[n]": (counted("int of 4 bytes each", "n", "in"), None),
    "int n; const int p[static n], int n": (counted("int of 4 bytes each", "n", "in"), None),
    # Arrays.
    "uint8_t p[6]": ("6 uint8_t, in and out", None),
    "PATINA_OUT uint8_t p[static const 2 * sizeof(int)]": ("8 uint8_t, out", None),
    "const uuid p": ("16 uint8_t, in", None),
    "const char (p)[4]": ("4 char, in", None),
    "int p[2][3]": ("2 int[3], in and out", None),
    # Annotations.
    "int n, PATINA_COUNT(n) const stats_t *p": (counted("stats_t of 16 bytes each", "n", "in"), None),
    "PATINA_COUNT(n) PATINA_OUT void *p, size_t at, int n": (counted("bytes", "n", "out"), None),
    "PATINA_COUNT(n) uint8_t p[64], int n": (counted("bytes", "n", "in and out"), None),
    "PATINA_ONE uint8_t *p, size_t size": ("one uint8_t, in and out", None),
    "PATINA_ONE uint8_t p[6], int count": ("6 uint8_t, in and out", None),
    "PATINA_STRING char *p, size_t size": ("a string, in", None),
    # Doubts.
    "uint8_t *p, uint8_t number": ("one uint8_t, in and out", "PATINA_COUNT(number)"),
    "int address, uint8_t *p": ("one uint8_t, in and out", "PATINA_ONE"),
    "const uint8_t *p": ("one uint8_t, in", "PATINA_ONE"),
    "const int8_t *p, int length": ("one int8_t, in", "PATINA_COUNT(length)"),
    "uint8_t *p, size_t *length": ("one uint8_t, in and out", "PATINA_ONE"),
    "const int16_t *p, int count": ("one int16_t, in", "PATINA_COUNT(count)"),
    "const int16_t *p, int channel, int n": ("one int16_t, in", "PATINA_COUNT(n)"),
    "int *p, int n, PATINA_COUNT(n) float *q": ("one int, in and out", "PATINA_COUNT(n)"),
    "int num_samples, int16_t *p": ("one int16_t, in and out", "PATINA_COUNT(num_samples)"),
    "const uint16_t *p, uint16_t *rx, size_t count": ("one uint16_t, in", "PATINA_COUNT(count)"),
    "const struct point *p, int p_count": ("one struct point, in", "PATINA_COUNT(p_count)"),
    "const char *p, int p_len": ("a string, in", "PATINA_STRING"),
    "int16_t *p, int np": ("one int16_t, in and out", "PATINA_COUNT(np)"),
    "stats_t *p, int nentries": ("one stats_t, in and out", "PATINA_COUNT(nentries)"),
    "float *p, int numberOfPoints": ("one float, in and out", "PATINA_COUNT(numberOfPoints)"),
    "const int16_t *p, unsigned frames": ("one int16_t, in", "PATINA_COUNT(frames)"),
    "stats_t *p, size_t *count": ("one stats_t, in and out", "PATINA_ONE"),
    "char *p": ("one char, in and out", "PATINA_STRING"),
    "uint8_t p[64], size_t length": ("64 uint8_t, in and out", "PATINA_COUNT(length)"),
    "const char *p, size_t new_size": (counted("bytes", "new_size", "in"), "PATINA_STRING"),
    "stats_t *p, size_t size": (counted("stats_t of 16 bytes each", "size", "in and out"), "PATINA_ONE"),
    "const int *p, int p_bytes": (counted("int of 4 bytes each", "p_bytes", "in"), "a void pointer"),
    "int *p, size_t offset": (counted("int of 4 bytes each", "offset", "in and out"), "PATINA_ONE"),
}


def test_how_each_parameter_crosses_and_which_are_doubtful(project):
    found = read_all(project, "".join(f"int f{n}({text});\n" for n, text in enumerate(CROSSINGS)))
    hints = {doubt.where.line: doubt.hint for doubt in found.doubts}
    for function, (text, (expected, advice)) in zip(found.functions, CROSSINGS.items(), strict=True):
        [p] = (parameter for parameter in function.parameters if parameter.name == "p")
        assert crossing(p) == expected, text
        hint = hints.get(function.where.line)
        assert advice in (hint or "") if advice else hint is None, text


def test_only_a_signed_word_has_room_for_an_error(project):
    with_room = ["int", "int32_t", "long", "ssize_t", "int_fast8_t"]
    without = ["void", "unsigned", "short", "int64_t", "bool", "float", "enum wide", "_Complex double"]
    text = "#include <sys/types.h>\nenum wide { LOW = -1, HIGH = 70000 };\n"
    functions = read(project, text + "".join(f"{t} f{n}(void);" for n, t in enumerate(with_room + without)))
    assert [f.returns_errors for f in functions] == [True] * len(with_room) + [False] * len(without)


def test_the_flags_of_the_build_decide_a_layout(project):
    def seen(*flags):
        [f] = read(project, "int f(stats_t a, enum colour b, char c);", *flags)
        return [f.parameters[0].size, f.parameters[1].size, f.parameters[2].type.signed]

    assert seen() == [16, 1, False]
    assert seen("-fpack-struct", "-fno-short-enums", "-fsigned-char") == [9, 4, True]
    assert seen("-g0", "-flto", "-std=c99", "-pedantic-errors", "-Werror", "-gdwarf-2", "-C") == [
        16,
        1,
        False,
    ]


ODD_C = r"""
    #if !defined __GNUC__ || defined __clang__
    #error "only for GCC"
    #endif
    #include <arm_acle.h>
    static inline int outer(int x) { int nested(int y) { return x + y; } return nested(1); }
    int old_style(a, b) int a; char *b; { return a + *b; }
    static const char table[] = "int not_one(void); }", brace = '}';
    struct __attribute__((packed)) tight { char a; int b; } variable = {1, 2}, *(*pointer)(int, int);
    extern int (*callback)(int length), array<:3:>;
    _Static_assert(sizeof(struct tight) == 5, "");
    __asm__("");
    typedef int reader(PATINA_OUT uint8_t *data, int length);
    void release(void *pointer, size_t size);
    __extension__ extern int __attribute__((cold)) first(struct tight), (second)(uint8_t[3]), count;
    reader third;
    __typeof__(third) fourth;
    [[nodiscard]] int fifth([[maybe_unused]] register const _Float32 x, _Accum y) __asm__("other" "_name");
    enum { HERE } sixth(int é, int $);
    #line 500 "elsewhere.y"
    int last(void);
"""


def test_a_header_may_be_anything_that_gcc_accepts(project):
    functions = read(project, ODD_C)
    assert {f.name: [p.name for p in f.parameters] for f in functions} == {
        "release": ["pointer", "size"],
        "first": ["argument1"],
        "second": ["argument1"],
        "third": ["data", "length"],
        "fourth": ["data", "length"],
        "fifth": ["x", "y"],
        "sixth": ["é", "$"],
        "last": [],
    }
    _, first, second, third, fourth, fifth, sixth, _ = functions
    assert (first.parameters[0].size, second.parameters[0].size) == (5, 3)
    assert (
        crossing(third.parameters[0]) == crossing(fourth.parameters[0]) == counted("bytes", "length", "out")
    )
    assert (fifth.symbol, sixth.result.form) == ("other_name", Form.ENUM)


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_a_header_saved_on_windows_reads_the_same(project, start):
    header = project.folder / "api.h"
    header.write_bytes(start + b"/* caf\xe9 */\r\n#pragma once\r\nint f(const void *data, \\\r\n int len);")
    [f] = interface(project, header).functions
    assert (f.where.line, crossing(f.parameters[0])) == (3, counted("bytes", "len", "in"))


def test_unnamed_parameters_get_free_names(project):
    [f] = read(project, "int f(int, int argument1, void *, size_t);")
    assert [p.name for p in f.parameters] == ["argument1_", "argument1", "argument3", "argument4"]
    assert f.parameters[2].count == "argument4"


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
    assert read(project, declarations, "-DEXTRA")[-1].name == "extra"


@pytest.mark.parametrize(
    ("declaration", "words"),
    [
        ("char *f(void);", "f returns 'char *', which cannot cross"),
        ("struct point f(void);", "f returns 'struct point', which cannot cross"),
        ("int f();", "f does not declare its parameters; write f(void)"),
        ("int f(int p, ...);", "f takes a variable number of parameters"),
        (
            "int f(const struct node *p);",
            "'p' of f cannot cross: 'struct node' holds a pointer in its member 'next'",
        ),
        ("int f(struct tree *p);", "holds a pointer in its member 'children'"),
        ("int f(struct nest p);", "holds a pointer in its member 'inner.text'"),
        ("int f(struct shared *p);", "holds a pointer in its member 'head'"),
        ("int f(int, char **);", "parameter 2 of f cannot cross: 'char *' is a pointer"),
        ("int f(int (*p)(void));", "'p' of f is a function pointer"),
        ("int f(int p(void));", "'p' of f is a function pointer"),
        ("int f(void *p, unsigned n);", "'p' of f is a void pointer with no length"),
        ("int f(struct opaque *p);", "'struct opaque' is incomplete"),
        ("int f(struct opaque p);", "incomplete type 'struct opaque'"),
        ("int f(struct packet *p);", "has an array of no fixed length in its member 'data'"),
        ("int f(int n, int p[n + 1]);", "'p' of f is counted by 'n + 1', which is not an integer parameter"),
        ("int f(int n, int p[2][n]);", "has an array of no fixed length"),
        ("int f(PATINA_COUNT(cuont) int *p, int count);", "did you mean 'count'?"),
        ("int f(PATINA_COUNT(n) int *p, int *n);", "which is not an integer parameter"),
        ("int f(PATINA_ONE PATINA_STRING char *p);", "is marked both PATINA_ONE and PATINA_STRING"),
        ("int f(PATINA_ONE void *p, size_t n);", "is a void pointer with no length"),
        ("int f(PATINA_STRING int *p);", "is marked PATINA_STRING but points to 'int'"),
        ("int f(PATINA_OUT PATINA_STRING char *p);", "a string goes in"),
        ("int f(PATINA_PARTIAL int *p);", "no parameter counts it"),
        ("int f(PATINA_FILLED int *p);", "PATINA_FILLED but no parameter counts it"),
        ("int f(PATINA_FILLED const void *p, size_t n);", "PATINA_FILLED but points to const"),
        ("void f(PATINA_FILLED void *p, size_t n);", "no int result counts it"),
        ("int f(char p[1025]);", "raise the server's `call_size`"),
        ("int f(int p[]);", "'p' of f is the array 'int[]'"),
        ("int f(struct { int a; } p);", "its type has no name"),
        ("int f(PATINA_OUT int p);", "'p' of f is marked PATINA_OUT but is not a pointer"),
        ("int f(PATINA_OUT const int *p);", "'p' of f is marked PATINA_OUT but points to const"),
        ("int f(struct half p, const struct half *q);", "'p' of f brings the call to 1200 bytes"),
        ("int f(PATINA_OUT struct huge *p);", "'p' of f brings the call to 1025 bytes"),
        ("int f(struct huge *p, size_t n);", "a call carries at most 1024 each way"),
        ("int f(mystery_t p);", "unknown type name 'mystery_t'"),
        ('#include "gone.h"', "gone.h: No such file"),
    ],
)
def test_refused_declaration(project, declaration, words):
    with pytest.raises(CompositionError) as caught:
        read(project, declaration)
    [message] = str(caught.value).splitlines()
    assert message.startswith("api.h:2: ") and words in message


def test_each_bad_parameter_shows_at_its_own_line(project):
    with pytest.raises(CompositionError) as caught:
        read(project, "int f(char **a,\n      void *b);\nint *g(void);")
    assert [diagnostic.where.line for diagnostic in caught.value.diagnostics] == [2, 3, 4]


def test_cache_follows_what_the_header_includes(project):
    header = project.write("api.h", '#include "item.h"\nint f(item_t item);')

    def size():
        return interface(project, header, "-Iinc").functions[0].parameters[0].size

    project.write("inc/item.h", "typedef char item_t;")
    assert size() == size() == 1
    project.write("inc/item.h", "typedef long item_t;")
    assert size() == 4
    project.write("item.h", "typedef short item_t;")
    assert size() == 2
    [entry] = (project.folder.parent / "cache/interfaces").iterdir()
    entry.write_text("{ torn")
    assert size() == 2


def test_an_unchanged_header_is_not_read_again(project, monkeypatch):
    header = project.write("api.h", "int f(void);")
    first = interface(project, header)
    monkeypatch.setattr(reader, "read_header", None)
    assert interface(project, header) == first


def test_check_lists_the_interfaces_and_warns(project, capsys):
    project.write("api.h", "#include <stdint.h>\nvoid send(int port,\n  uint8_t *data);\n")
    project.load("""
        [component.app]
        sources = ["app.c"]
        provides = ["api.h"]
        call_size = "2K"
        max_restarts = 3
        [component.other]
        sources = ["app.c"]
        call_size = "2K"
        on_fault = "restart"
        max_restarts = 3
    """)
    assert main(["check", ".", "--interfaces"]) == 0
    listing, warnings = capsys.readouterr()
    assert listing.splitlines()[:-1] == [
        "app serves, with at most 2K each way:",
        "  send, at api.h:2",
        "    port: a value of type int",
        "    data: one uint8_t, in and out",
        "    It returns nothing, and a failed call is a fault of the caller.",
    ]
    assert warnings.splitlines() == [
        "system.toml:5: warning: max_restarts has no effect, since 'app' never restarts; "
        'add on_fault = "restart"',
        "system.toml:8: warning: call_size has no effect, since 'other' provides nothing; "
        "it belongs in the server's table",
        "api.h:3: warning: parameter 'data' of send crosses as one uint8_t, in and out; "
        "write PATINA_ONE if that is meant, or PATINA_COUNT(port) for a buffer",
    ]


def test_clients_get_the_defines_that_a_header_depends_on_and_no_others(project):
    project.write("inner.h", "#define SETTING(x) CONFIG_##x\n#define ROOM (SLOTS * 2) /* not SECRET */\n")
    project.write("kv.h", '#include <assert.h>\n#include "inner.h"\nint kv_get(char key[SETTING(KEY)]);')
    project.write("relay.h", '#include "inner.h"\nint relay(void);')
    project.write("twin.h", "int twin(char key[SLOTS]);")
    views = check_interfaces(
        project.load("""
        [component]
        app = { sources = ["app.c"], uses = ["relay"] }
        both = { sources = ["app.c"], uses = ["kv", "twin"], defines = { BASE = 9 } }
        relay = { sources = ["app.c"], provides = ["relay.h"], uses = ["kv"] }
        twin = { sources = ["app.c"], provides = ["twin.h"], defines = { SLOTS = 1 } }
        [component.kv]
        sources = ["app.c"]
        provides = ["kv.h"]
        defines = { CONFIG_KEY = 4, SLOTS = "BASE + 1", BASE = 2, SECRET = 3, NDEBUG = 1 }
    """)
    )
    assert views["relay"].defines == {"CONFIG_KEY": "4", "SLOTS": "BASE + 1", "BASE": "2"}
    assert views["app"].defines == {"SLOTS": "BASE + 1", "BASE": "2"}
    assert views["both"].defines["BASE"] == "9"
    [warning] = views["both"].warnings
    assert "'kv' and 'twin' need different values of SLOTS" in warning.message


def check(project, uses, provides='"kv.h"'):
    project.write("kv.h", "int kv_get(void);\nint kv_put(void);")
    project.write("more.h", "int kv_get(void);")
    project.write("init.h", "int patina_init(void);")
    project.write("bad.h", "void *kv_clear(void);")
    system = project.load(f"""
        [component]
        app = {{ sources = ["app.c"], uses = [{uses}] }}
        kv = {{ sources = ["app.c"], provides = [{provides}] }}
        twin = {{ sources = ["app.c"], provides = ["more.h"] }}
    """)
    return {name: [f.name for f in view.functions] for name, view in check_interfaces(system).items()}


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
        ('"kv"', '"kv.h", "more.h"', "more.h:1: 'kv' already provides kv_get, at kv.h:1"),
        ('"kv"', '"init.h"', "init.h:1: patina_init is an entry point"),
        ('"kv.kv_clear"', '"bad.h"', "bad.h:1: kv_clear returns 'void *'"),
    ],
)
def test_refused_use(project, uses, provides, start):
    with pytest.raises(CompositionError) as caught:
        check(project, uses, provides)
    [message] = str(caught.value).splitlines()
    assert message.startswith(start)


def test_a_flag_for_the_linker_is_not_dropped_in_silence(project, capsys):
    project.write("app.c", "")
    project.write(
        "system.toml", '[component.app]\nsources = ["app.c"]\ncflags = ["-Wall", "-Wl,--wrap=puts", "-lz"]'
    )
    assert main(["check", str(project.folder)]) == 0
    assert [line.partition("system.toml:3: ")[2] for line in capsys.readouterr().err.splitlines()] == [
        "warning: -Wl,--wrap=puts has no effect, since cflags do not reach the linker; "
        "put it in the component's `ldflags`",
        "warning: -lz has no effect, since cflags do not reach the linker; name an archive under `libraries`",
    ]
