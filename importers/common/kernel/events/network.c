/* Traffic on network devices, and the lives of TCP connections. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"
#include "importers/common/tracefs/scan.h"

static const struct track_kind receive_track = {"net_receive", TRACK_GLOBAL, true, NULL};
static const struct track_kind transmit_track = {"net_transmit", TRACK_GLOBAL, true, NULL};
static const struct track_kind drop_track = {"net_kfree_skb", TRACK_GLOBAL, true, NULL};
static const struct track_kind connection_track = {"net_socket_set_state", TRACK_GLOBAL, false, NULL};
static const struct track_kind retransmit_track = {"net_tcp_retransmit_skb", TRACK_GLOBAL, false, NULL};
static const struct track_kind receive_offload_track = {"cpu_napi_gro", TRACK_OF_CPU, false, NULL};

enum {
    ETHERNET_IPV4 = 0x0800,
    ETHERNET_IPV6 = 0x86dd,
    PROTOCOL_TCP = 6,
    ESTABLISHED = 1,
    SYN_SENT = 2
};

struct network {
    struct map totals;  /* by track */
    struct map streams; /* a number for each socket, by its address or its ports */
};

static void close_network(void *state)
{
    struct network *network = state;

    map_free(&network->totals);
    map_free(&network->streams);
}

static void sample_total(const struct event *event, uint64_t added, uint64_t unit)
{
    struct network *network = event->bound->state;
    const uint32_t track = event_track(event);
    const uint64_t units = (*map_slot(&network->totals, MAP_KEY(track, 0)) += added) / unit;

    counters_add(event->import->trace, track, event->ts, (double)units);
}

enum {
    LENGTH,
    ERROR_CODE = 2
};

static void count_bytes(const struct event *event)
{
    if (event_number(event, ERROR_CODE) == 0)
        sample_total(event, (uint32_t)event_number(event, LENGTH), 1024);
}

static void count_drop(const struct event *event)
{
    if (event_number(event, 0) == ETHERNET_IPV4 || event_number(event, 0) == ETHERNET_IPV6)
        sample_total(event, 1, 1);
}

enum {
    STATE,
    PROTOCOL,
    SOCKET,
    SOURCE_PORT,
    DESTINATION_PORT
};

static string_id tcp_state_name(const struct event *event)
{
    static const char *const names[] = {"UNKNOWN",   "ESTABLISHED", "SYN_SENT",    "SYN_RECV",   "FIN_WAIT1",
                                        "FIN_WAIT2", "TIME_WAIT",   "CLOSE",       "CLOSE_WAIT", "LAST_ACK",
                                        "LISTEN",    "CLOSING",     "NEW_SYN_RECV"};
    struct bytes printed = event_text(event, STATE);
    uint64_t state = (uint64_t)event_number(event, STATE);

    scan_literal(&printed, "TCP_");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (bytes_equal(printed, bytes_of_text(names[i])))
            state = i;
    if (state == ESTABLISHED)
        return event_intern_printf(event, "TCP_ESTABLISHED(sport=%u,dport=%u)",
                                   (uint16_t)event_number(event, SOURCE_PORT),
                                   (uint16_t)event_number(event, DESTINATION_PORT));
    if (state == SYN_SENT)
        return event_intern_printf(event, "TCP_SYN_SENT(pid=%d)", (int32_t)event->tid);
    return event_intern_printf(event, "TCP_%s", names[state < COUNT_OF(names) ? state : 0]);
}

static void follow_connection(const struct event *event)
{
    struct network *network = event->bound->state;
    struct import *import = event->import;

    if (event_number(event, PROTOCOL) != PROTOCOL_TCP && !text_is(event_text(event, PROTOCOL), "IPPROTO_TCP"))
        return;
    /* The printed event does not give the socket's address. */
    uint64_t *stream = map_slot(&network->streams, event_has(event, SOCKET)
                                                       ? MAP_KEY(event_number(event, SOCKET), -1)
                                                       : MAP_KEY(event_number(event, SOURCE_PORT),
                                                                 event_number(event, DESTINATION_PORT)));
    if (!*stream)
        *stream = network->streams.count;
    const string_id track_name = event_intern_printf(event, "TCP stream#%u", (unsigned)*stream);
    struct slice_event slice = {.ts = event->ts,
                                .track = tracks_intern(import->tracks, &connection_track, 0, track_name, 0),
                                .category = event->bound->category};

    if (slices_find_open(import->slices, &slice) != ROW_NONE)
        slices_end(import->slices, &slice);
    slice.name = tcp_state_name(event);
    slice.args = event_as_args(event);
    slices_begin(import->slices, &slice);
}

#define ON_OFFLOAD_TRACK \
    .track = &receive_offload_track, .track_name = "Napi Gro Cpu {}", .category = "napi_gro"

static const struct event_rule rules[] = {
    {"netif_receive_skb", count_bytes, {"len"}, &receive_track, .track_name = "{name|dev} Received KB"},
    {"net_dev_xmit",
     count_bytes,
     {"len", [ERROR_CODE] = "rc"},
     &transmit_track,
     .track_name = "{name|dev} Transmitted KB"},
    {"kfree_skb", count_drop, {"protocol"}, &drop_track, .track_name = "Kfree Skb IP Prot"},
    {"inet_sock_set_state",
     follow_connection,
     {"newstate", "protocol", "skaddr", "sport", "dport"},
     .category = "tcp_state"},
    {"tcp_retransmit_skb", mark_instant, .track = &retransmit_track, .track_name = "TCP Retransmit Skb",
     .name = "sport={sport},dport={dport}", .category = "tcp_event"},
    {"napi_gro_receive_entry", begin_slice, .name = "{name|dev}", ON_OFFLOAD_TRACK},
    {"napi_gro_receive_exit", end_slice, ON_OFFLOAD_TRACK},
};

const struct event_family network_events = {.rules = rules,
                                            .rule_count = COUNT_OF(rules),
                                            .state_size = sizeof(struct network),
                                            .close = close_network};
