"""Names that belong to the languages and to their standard libraries."""

import re
from typing import Final

_KEYWORDS = """
alignas alignof asm auto bool break case catch char class const const_cast constexpr continue
decltype default defined delete do double dynamic_cast else enum explicit extern false float for
friend goto if inline int long mutable namespace new noexcept nullptr operator override private
protected public register reinterpret_cast return short signed sizeof static static_assert
static_cast struct switch template this throw true try typedef typeid typename typeof union
unsigned using virtual void volatile while NULL __VA_ARGS__ __FILE__ __LINE__ __attribute__
"""
_HEADERS = """
assert complex ctype dirent dlfcn endian errno fcntl fenv float getopt glob grp inttypes io limits
locale malloc math memory netdb poll process pthread pwd regex sched search semaphore setjmp signal
stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string strings syslog termios threads
time unistd wchar wctype windows
"""
_FUNCTIONS = """
abort abs accept access assert atexit atof atoi atol bind bsearch calloc ceil chdir close connect
cos dup dup2 errno error exit exp fabs fclose fcntl fflush fgets floor fopen fork fprintf fputc
fputs fread free fseek fstat ftell fwrite getc getenv getopt getpid gettimeofday ioctl isalnum
isalpha isdigit isspace kill link listen log lseek malloc max memchr memcmp memcpy memmove memset
min mkdir mmap munmap open perror pipe poll pow printf putc putchar puts qsort raise rand read
realloc recv remove rename round select send setenv signal sin sleep snprintf socket sprintf sqrt
srand sscanf stat strcasecmp strcat strchr strcmp strcpy strdup strerror strlen strncmp strncpy
strndup strnlen strrchr strstr strtod strtol strtoul system time tolower toupper unlink usleep
vfprintf vsnprintf wait write
"""
_PLATFORMS = """
aix android apple arm arm64 aarch64 bsd cygwin darwin dos emscripten freebsd fuchsia haiku ios linux
mac macos macosx mingw msvc netbsd openbsd os2 osx posix qnx riscv solaris sunos unix wasi wasm win
win32 win64 windows x64 x86
"""

KEYWORDS: Final = frozenset(_KEYWORDS.split())
FUNCTIONS: Final = frozenset(_FUNCTIONS.split())
SYSTEM_HEADER: Final = re.compile(
    rf"(?:{'|'.join(_HEADERS.split())})\.h|(?:sys|linux|arpa|netinet)/.*"
)


def platforms(path: str) -> set[str]:
    """The systems and processors that the words of a path name."""
    return set(re.findall(r"[a-z0-9]+", path.lower())).intersection(_PLATFORMS.split())
