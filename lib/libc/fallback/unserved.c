/* Calls that nothing serves. Each fails with ENOSYS and reads no argument, so all that fail in the same
 * way are one function. picolibc builds fopen, tmpfile, remove, clock and the like on them. */
#include <errno.h>
#include <stdint.h>

static int fail_with_minus_one(void)
{
    errno = ENOSYS;
    return -1;
}

static int fail_with_zero(void)
{
    errno = ENOSYS;
    return 0;
}

static int fail_with_number(void) { return ENOSYS; }

/* An int in r0 stands for any result of up to a word: a length, an offset or a null pointer. */
#define UNSERVED(name, how) int unserved_##name(void) __asm__(#name) __attribute__((weak, alias(#how)));
#define MINUS_ONE(name)     UNSERVED(name, fail_with_minus_one)
#define ZERO(name)          UNSERVED(name, fail_with_zero)
#define NUMBER(name)        UNSERVED(name, fail_with_number)

/* clang-format off */

/* Descriptors */
MINUS_ONE(open) MINUS_ONE(openat) MINUS_ONE(creat) MINUS_ONE(close) MINUS_ONE(read) MINUS_ONE(write)
MINUS_ONE(pread) MINUS_ONE(pwrite) MINUS_ONE(lseek) MINUS_ONE(fstat) MINUS_ONE(fsync) MINUS_ONE(fdatasync)
MINUS_ONE(ftruncate) MINUS_ONE(fchmod) MINUS_ONE(fchown) MINUS_ONE(futimens) MINUS_ONE(fcntl)
MINUS_ONE(ioctl) MINUS_ONE(flock) MINUS_ONE(lockf) MINUS_ONE(dup) MINUS_ONE(dup2) MINUS_ONE(pipe)
MINUS_ONE(fpathconf) ZERO(isatty) ZERO(ttyname) NUMBER(ttyname_r) ZERO(sync) MINUS_ONE(dup3)
MINUS_ONE(pipe2) MINUS_ONE(futimes) MINUS_ONE(select) MINUS_ONE(pselect)

/* Paths */
MINUS_ONE(stat) MINUS_ONE(lstat) MINUS_ONE(fstatat) MINUS_ONE(access) MINUS_ONE(faccessat)
MINUS_ONE(unlink) MINUS_ONE(unlinkat) MINUS_ONE(rename) MINUS_ONE(renameat) MINUS_ONE(link)
MINUS_ONE(symlink) MINUS_ONE(readlink) MINUS_ONE(truncate) MINUS_ONE(chmod) MINUS_ONE(chown)
MINUS_ONE(utime) MINUS_ONE(utimes) MINUS_ONE(utimensat) MINUS_ONE(mkfifo) MINUS_ONE(pathconf)
ZERO(realpath) MINUS_ONE(linkat) MINUS_ONE(symlinkat) MINUS_ONE(readlinkat) MINUS_ONE(fchmodat)
MINUS_ONE(fchownat) MINUS_ONE(lchown) MINUS_ONE(lutimes) MINUS_ONE(futimesat) MINUS_ONE(mkfifoat)
MINUS_ONE(mknod) MINUS_ONE(mknodat) MINUS_ONE(eaccess) MINUS_ONE(euidaccess) MINUS_ONE(mkostemp)
MINUS_ONE(umask)

/* Directories */
MINUS_ONE(mkdir) MINUS_ONE(mkdirat) MINUS_ONE(rmdir) MINUS_ONE(chdir) MINUS_ONE(fchdir) ZERO(getcwd)
ZERO(mkdtemp) ZERO(opendir) ZERO(fdopendir) ZERO(readdir) NUMBER(readdir_r) ZERO(rewinddir) ZERO(seekdir)
MINUS_ONE(telldir) MINUS_ONE(dirfd) MINUS_ONE(scandir) MINUS_ONE(closedir) MINUS_ONE(fdclosedir)
MINUS_ONE(scandirat) MINUS_ONE(chroot) ZERO(get_current_dir_name)

/* Programs, processor time, and setting the clock */
ZERO(popen) MINUS_ONE(pclose) MINUS_ONE(fork) MINUS_ONE(execve) MINUS_ONE(wait) MINUS_ONE(waitpid)
MINUS_ONE(sigprocmask) MINUS_ONE(times) MINUS_ONE(getrusage) MINUS_ONE(settimeofday)
MINUS_ONE(clock_settime) MINUS_ONE(vfork) MINUS_ONE(execl) MINUS_ONE(execle) MINUS_ONE(execlp)
MINUS_ONE(execv) MINUS_ONE(execvp)
