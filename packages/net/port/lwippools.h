/* lwIP's heap, which cannot be cut up since each size has a pool. It reads this file several times. */

/* clang-format off */
LWIP_MALLOC_MEMPOOL_START
/* Headers. */
LWIP_MALLOC_MEMPOOL((MEMP_NUM_TCP_SEG + MEMP_NUM_ARP_QUEUE + TCP_SND_QUEUELEN), 96)
/* Whole frames: for ARP to keep, for a window's worth on the loopback, and for segments that are split. */
LWIP_MALLOC_MEMPOOL((MEMP_NUM_ARP_QUEUE + TCP_WND / TCP_MSS + 3 + 2 * SOCKETS), 1552)
/* The longest datagram, on the loopback. */
LWIP_MALLOC_MEMPOOL(1, 4192)
LWIP_MALLOC_MEMPOOL_END
