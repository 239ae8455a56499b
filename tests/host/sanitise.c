/* Sanitises each record of the input, which is a byte of length and that much text. The model is
 * Python's UTF-8 decoder. */
#include "property.h"
#include <console/sanitise.h>

int main(void)
{
    for (int length; (length = getchar()) != EOF;) {
        char *text = malloc((size_t)length), *clean = malloc((size_t)length);
        CHECK(fread(text, 1, (size_t)length, stdin) == (size_t)length);
        size_t written = sanitise(clean, text, (size_t)length);
        CHECK(fwrite(clean, 1, written, stdout) == written && putchar('\n') != EOF);
        free(text);
        free(clean);
    }
}
