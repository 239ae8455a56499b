/* Standard input, for the component with `stdin`. As on a terminal, a line can be corrected until it is
 * entered. What the reading thread has printed of its own line is the prompt. */
#include <blockpoint/mutex.h>
#include <patina/console_stream.h>
#include <string.h>
#include <stubs/console/input.h>
#include <text/text.h>
#include <unistd.h>

/* A longer line reaches the reader in pieces. */
#define TYPED_BYTES 256
/* Of a line, the console needs no more to fill its row. */
#define SHOWN_BYTES sizeof(((struct text *)0)->bytes)

#define CONTROL(letter) ((letter)&0x1F)
#define DELETE          0x7F

/* The composer adds a blockpoint to a component in which it finds this name. */
patina_mutex_t patina_runtime_input_lock;

/* Guarded by that lock, whose holder can be killed at any point: no index is ever past its buffer. */
static struct {
    struct console_bytes bytes;
    uint8_t taken, count;
} arrived;

static struct {
    char bytes[TYPED_BYTES];
    uint16_t taken, length;
    bool is_entered, after_return;
} typed;

static void create_input_lock(void) { require(patina_mutex_create(&patina_runtime_input_lock, 0) == 0); }

static void (*const input_lock_constructor)(void)
    __attribute__((used, section(".init_if_used"))) = create_input_lock;

static int lock_input(patina_time_t deadline)
{
    KEEP_WITH_CODE(input_lock_constructor);
    int error = patina_mutex_lock_until(&patina_runtime_input_lock, deadline);
    return error == -EOWNERDEAD ? 0 : error;
}

static int await_bytes(patina_time_t deadline)
{
    arrived.count = 0;
    arrived.taken = 0;
    int count = console_read(sizeof arrived.bytes.each, deadline, &arrived.bytes);
    if (count < 0)
        return count;
    require(!SEALED || (size_t)count <= sizeof arrived.bytes.each);
    arrived.count = (uint8_t)count;
    return 0;
}

int patina_io_read(void *bytes, size_t size, patina_time_t deadline)
{
    if (!bytes || size == 0)
        return -EINVAL;
    int error = lock_input(deadline), count = 0;
    if (error)
        return error;
    if (arrived.taken >= arrived.count)
        error = await_bytes(deadline);
    while ((size_t)count < size && arrived.taken < arrived.count)
        ((char *)bytes)[count++] = arrived.bytes.each[arrived.taken++];
    patina_mutex_unlock(&patina_runtime_input_lock);
    return error ? error : count;
}

int patina_io_prompt(const char *text, size_t cursor)
{
    if (!text)
        return console_hide_prompt();
    if (cursor > strlen(text))
        return -EINVAL;
    size_t skipped = cursor > SHOWN_BYTES ? cursor - SHOWN_BYTES : 0;
    struct text shown = {0};
    text_add(&shown, text + skipped);
    return console_show_prompt(&shown, cursor - skipped);
}

int patina_runtime_flush(FILE *)
{
    if (patina_runtime_line.length > 0)
        console_show_prompt(&patina_runtime_line, patina_runtime_line.length);
    return 0;
}

/* The end of the prompt and the typed text, taken together. */
static void show_typed(void)
{
    const struct text *prompt = &patina_runtime_line;
    struct text shown = {0};
    size_t total = prompt->length + typed.length;
    for (size_t at = total > SHOWN_BYTES ? total - SHOWN_BYTES : 0; at < total; at++)
        text_add_byte(&shown, at < prompt->length ? prompt->bytes[at] : typed.bytes[at - prompt->length]);
    console_show_prompt(&shown, shown.length);
}

/* The echo completes the thread's line. */
static void enter(void)
{
    for (size_t i = 0; i < typed.length; i++)
        patina_runtime_put_byte(typed.bytes[i], NULL);
    if (typed.length > 0 ? typed.bytes[typed.length - 1] != '\n' : patina_runtime_line.length > 0)
        patina_runtime_put_byte('\n', NULL);
    console_hide_prompt();
    typed.is_entered = true;
}

static void erase_character(void)
{
    while (typed.length > 0 && is_continuation(typed.bytes[--typed.length])) {
    }
}

static void erase_word(void)
{
    while (typed.length > 0 && typed.bytes[typed.length - 1] == ' ')
        typed.length--;
    while (typed.length > 0 && typed.bytes[typed.length - 1] != ' ')
        typed.length--;
}

static void type(char byte)
{
    bool ends_pair = typed.after_return && byte == '\n';
    typed.after_return = byte == '\r';
    if (byte == DELETE || byte == '\b')
        erase_character();
    else if (byte == CONTROL('W'))
        erase_word();
    else if (byte == CONTROL('U'))
        typed.length = 0;
    else if (byte == CONTROL('D'))
        enter();
    else if (!ends_pair && typed.length < TYPED_BYTES)
        typed.bytes[typed.length++] = byte == '\r' ? '\n' : byte;
    if (typed.length == TYPED_BYTES || (!ends_pair && (byte == '\r' || byte == '\n')))
        enter();
}

static int await_line(void)
{
    while (!typed.is_entered) {
        if (arrived.taken >= arrived.count) {
            show_typed();
            int error = await_bytes(PATINA_FOREVER);
            if (error)
                return error;
        }
        type(arrived.bytes.each[arrived.taken++]);
    }
    return 0;
}

/* From one line. An entry with nothing in it gives 0, which is the end of the input. */
static int read_typed(char *bytes, size_t size)
{
    int error = lock_input(PATINA_FOREVER), count = 0;
    if (error)
        return error;
    error = await_line();
    while (!error && (size_t)count < size && typed.taken < typed.length)
        bytes[count++] = typed.bytes[typed.taken++];
    if (!error && typed.taken >= typed.length) {
        typed.length = 0;
        typed.taken = 0;
        typed.is_entered = false;
    }
    patina_mutex_unlock(&patina_runtime_input_lock);
    return error ? error : count;
}

int patina_runtime_get_byte(FILE *stream)
{
    /* C wants the end to last until clearerr(), and picolibc does not see to that. */
    if (stream->flags & __SEOF)
        return _FDEV_EOF;
    char byte = 0;
    int count = read_typed(&byte, 1);
    if (count < 0)
        errno = -count;
    return count > 0 ? (unsigned char)byte : count == 0 ? _FDEV_EOF : _FDEV_ERR;
}

WEAK ssize_t read(int descriptor, void *bytes, size_t size)
{
    int count = descriptor != STDIN_FILENO ? -ENOSYS : size > 0 ? read_typed(bytes, size) : 0;
    if (count < 0)
        errno = -count;
    return count < 0 ? -1 : count;
}
