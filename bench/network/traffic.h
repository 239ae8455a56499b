/* What the board and `patina bench` agree on. */
#define PORT           5001
#define DATAGRAM_BYTES 64
