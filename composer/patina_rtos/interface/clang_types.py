"""Questions about C types, put to libclang."""

from collections.abc import Iterator

from clang.cindex import Type, TypeKind, conf, register_function

from patina_rtos.interface.model import Scalar

# libclang has these, but its Python bindings leave them out.
for _name in ("clang_getUnqualifiedType", "clang_Type_getValueType"):
    register_function(conf.lib, (_name, [Type], Type, Type.from_result), False)

ARRAYS = {TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY, TypeKind.VARIABLEARRAY}
FUNCTIONS = {TypeKind.FUNCTIONPROTO, TypeKind.FUNCTIONNOPROTO}
CHARS = {TypeKind.CHAR_S, TypeKind.CHAR_U}
_SIGNED = {TypeKind.CHAR_S, TypeKind.SCHAR, TypeKind.SHORT, TypeKind.INT, TypeKind.LONG, TypeKind.LONGLONG}
_UNSIGNED = {
    TypeKind.CHAR_U,
    TypeKind.UCHAR,
    TypeKind.USHORT,
    TypeKind.UINT,
    TypeKind.ULONG,
    TypeKind.ULONGLONG,
}

SCALARS = dict.fromkeys(_SIGNED | _UNSIGNED, Scalar.INTEGER) | {
    TypeKind.BOOL: Scalar.BOOL,
    TypeKind.ENUM: Scalar.ENUM,
    TypeKind.FLOAT: Scalar.FLOAT,
    TypeKind.DOUBLE: Scalar.FLOAT,
    TypeKind.RECORD: Scalar.STRUCT,
}


def kind_of(c_type: Type) -> TypeKind:
    return c_type.get_canonical().kind


def is_signed(c_type: Type) -> bool:
    if kind_of(c_type) == TypeKind.ENUM:
        c_type = c_type.get_canonical().get_declaration().enum_type
    return kind_of(c_type) in _SIGNED


def _aliases(c_type: Type) -> Iterator[Type]:
    """The type, then what each of its typedefs stands for."""
    yield c_type
    while c_type.kind in (TypeKind.ELABORATED, TypeKind.TYPEDEF):
        elaborated = c_type.kind == TypeKind.ELABORATED
        c_type = c_type.get_named_type() if elaborated else c_type.get_declaration().underlying_typedef_type
        yield c_type


def is_size_t(c_type: Type) -> bool:
    return any(
        alias.kind == TypeKind.TYPEDEF and alias.get_typedef_name() == "size_t" for alias in _aliases(c_type)
    )


def target_of(c_type: Type) -> Type:
    """What a pointer or an array refers to, under the name that the header gives it."""
    *_, bare = _aliases(c_type)
    if bare.kind != kind_of(bare):
        bare = bare.get_canonical()
    return bare.element_type if bare.kind in ARRAYS else bare.get_pointee()


def unqualified(c_type: Type) -> Type:
    return conf.lib.clang_getUnqualifiedType(c_type)


def spell(c_type: Type) -> str:
    """C that declares a variable of the type when a name follows it."""
    text = str(c_type.spelling)
    return f"__typeof__({text})" if "[" in text else text


def obstacle(c_type: Type, member: str = "") -> str | None:
    """Why a copy of the type's bytes would mean nothing in another component, or None."""
    c_type = c_type.get_canonical()
    place = f" in its member '{member}'" if member else ""
    if c_type.kind == TypeKind.POINTER:
        return f"holds a pointer{place}" if member else "is a pointer"
    if c_type.kind == TypeKind.ATOMIC:
        return obstacle(conf.lib.clang_Type_getValueType(c_type), member)
    if c_type.kind in ARRAYS:
        if c_type.kind != TypeKind.CONSTANTARRAY or c_type.element_count == 0:
            return f"has an array of no fixed length{place}"
        return obstacle(c_type.element_type, member)
    if c_type.kind == TypeKind.RECORD:
        for field in c_type.get_fields():
            name = field.spelling if field.spelling.isidentifier() else ""
            if found := obstacle(field.type, ".".join(filter(None, (member, name)))):
                return found
    return None
