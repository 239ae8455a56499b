#include "clients.h"

int main(void)
{
    char byte;
    int file = open("/../old", O_RDONLY);
    CHECK(read(file, &byte, 1) == 1 && byte == 'n');
    FAILS(write(file, "x", 1), EBADF);
    FAILS(open("old", O_RDWR), EROFS);
    FAILS(open("old", O_RDONLY | O_TRUNC), EROFS);
    FAILS(open("more", O_RDONLY | O_CREAT, 0666), EROFS);
    FAILS(truncate("old", 0), EROFS);
    FAILS(unlink("old"), EROFS);
    FAILS(rename("old", "other"), EROFS);
    FAILS(mkdir("more", 0777), EROFS);
    FAILS(rmdir("d/deeper"), EROFS);
    FAILS(access("old", W_OK), EROFS);
    FAILS(socket(AF_INET, SOCK_STREAM, 0), ENOSYS);
    for (int opened = 1; opened < 8; opened++)
        CHECK(open("old", O_RDONLY) >= 0);
    FAILS(open("old", O_RDONLY), EMFILE);
    return 0;
}
