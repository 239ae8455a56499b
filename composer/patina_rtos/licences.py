"""Which texts are licence expressions that every reader of SPDX knows."""

import re

#: The usual ones in embedded C. SPDX's whole list is long, and grows.
_LICENCE = (
    r"0BSD|AFL-(2\.1|3\.0)|Apache-(1\.1|2\.0)|Artistic-2\.0|Beerware|blessing|BlueOak-1\.0\.0|BSL-1\.0|BUSL-1\.1"
    r"|BSD-[1-4]-Clause|BSD-2-Clause-Patent|BSD-3-Clause-(Attribution|Clear)|BSD-Source-Code|bzip2-1\.0\.6"
    r"|CC0-1\.0|CC-BY(-SA)?-[34]\.0|CDDL-1\.[01]|curl|EPL-[12]\.0|EUPL-1\.[12]|FTL|HPND|IJG|ISC|Libpng"
    r"|(GPL-[123]\.0|LGPL-(2\.[01]|3\.0)|AGPL-3\.0)(-only|-or-later)?|libpng-2\.0|MIT|MIT-0|MPL-(1\.1|2\.0)"
    r"|MS-PL|NCSA|OFL-1\.1|OpenSSL|PSF-2\.0|Unicode-DFS-2016|Unlicense|UPL-1\.0|WTFPL|X11|Zlib"
)
_EXCEPTION = (
    r"(Classpath|eCos|freertos|u-boot)-exception-2\.0|GCC-exception-(2\.0|3\.1)|LLVM-exception"
    r"|Linux-syscall-note"
)
_SIMPLE = re.compile(rf"(?<![^ (])({_LICENCE})( WITH ({_EXCEPTION}))?(?![^ )])")
_COMPOUND = re.compile(r"\(\n\)|\n (AND|OR) \n")


def is_known_expression(text: str) -> bool:
    """Each part that is an expression shrinks to a line break, which no manifest's text can hold."""
    rest, count = _SIMPLE.subn("\n", text)
    while count:
        rest, count = _COMPOUND.subn("\n", rest)
    return rest == "\n"
