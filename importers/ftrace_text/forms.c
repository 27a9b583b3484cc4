#include "importers/ftrace_text/forms.h"

#include "importers/common/tracefs/scan.h"

#define WAKE_UPS "sched_waking sched_wakeup sched_wakeup_new"
#define SOFTIRQS "softirq_entry softirq_exit softirq_raise"
#define BLOCK_REQUESTS "block_rq_issue block_rq_insert block_rq_merge block_io_start block_io_done"
#define BLOCK_ENDS "block_rq_complete block_rq_requeue block_rq_error"
#define BLOCK_BIOS "block_bio_queue block_bio_backmerge block_bio_frontmerge block_bio_bounce block_getrq"
#define WORK_RUNS "workqueue_execute_start workqueue_execute_end"
#define RSS_STATS "rss_stat rss_stat_throttled"

#define SWITCH_FROM "prev_comm={s} prev_pid={d} prev_prio={d} "
#define SWITCH_TO " next_comm={s} next_pid={d} next_prio={d}"

/* Fields have the names that they have in the kernel, which are not always those that it prints. */
static const struct printed_form forms[] = {
    {"sched_switch", SWITCH_FROM "prev_state={w} ==>" SWITCH_TO},
    {"sched_switch", SWITCH_FROM "prev_state={d}" SWITCH_TO},
    {"sched_switch", "{prev_comm:s}:{prev_pid:d} [{prev_prio:d}] {prev_state:t} ==> "
                     "{next_comm:s}:{next_pid:d} [{next_prio:d}]"},
    {WAKE_UPS, "comm={s} pid={d} prio={d} target_cpu={d}"},
    {WAKE_UPS, "comm={s} pid={d} prio={d} success={d} target_cpu={d}"},
    {WAKE_UPS, "{comm:s}:{pid:d} [{prio:d}] CPU:{target_cpu:d}"},
    {WAKE_UPS, "{comm:s}:{pid:d} [{prio:d}] success={d} CPU:{target_cpu:d}"},
    {WAKE_UPS, "{comm:s}:{pid:d} [{prio:d}]<CANT FIND FIELD success> CPU:{target_cpu:d}"},
    {"sched_stat_runtime", "comm={s} pid={d} runtime={d} [ns] vruntime={d} [ns]"},
    {"sched_stat_runtime", "comm={s} pid={d} runtime={d} [ns]"},
    {"sched_migrate_task", "comm={s} pid={d} prio={d} orig_cpu={d} dest_cpu={d}"},
    {"sched_blocked_reason", "pid={d} iowait={io_wait:d} caller={s}"},
    {"sched_process_fork", "comm={parent_comm:s} pid={parent_pid:d} child_comm={s} child_pid={d}"},
    {"sched_process_exec", "filename={s} pid={d} old_pid={d}"},
    {"sched_process_exit sched_process_free sched_process_wait", "comm={s} pid={d} prio={d}"},
    {"task_newtask", "pid={d} comm={s} clone_flags={c} oom_score_adj={d}"},
    {"task_rename", "pid={d} oldcomm={s} newcomm={s} oom_score_adj={d}"},
    {"signal_generate", "sig={d} errno={d} code={d} comm={s} pid={d} grp={group:d} res={result:d}"},
    {"signal_deliver", "sig={d} errno={d} code={d} sa_handler={x} sa_flags={x}"},
    {"sys_enter", "NR {id:d} ({args[0]:x}, {args[1]:x}, {args[2]:x}, {args[3]:x}, {args[4]:x}, {args[5]:x})"},
    {"sys_exit", "NR {id:d} = {ret:d}"},

    {SOFTIRQS, "vec={d} [action={_}]"},
    {"irq_handler_entry", "irq={d} name={s}"},
    {"irq_handler_exit", "irq={d} ret={unhandled|handled}"},
    {"ipi_entry ipi_exit", "({reason:s})"},
    {"ipi_raise", "target_mask={target_cpus:w} ({reason:s})"},
    {WORK_RUNS " workqueue_activate_work", "work struct {work:x}: function {function:s}"},
    {WORK_RUNS " workqueue_activate_work", "work struct {work:x}"},
    {"workqueue_queue_work", "work struct={work:x} function={w} workqueue={w}"},

    {"cpu_idle cpu_frequency", "state={d} cpu_id={d}"},
    {"cpu_frequency_limits", "min={min_freq:d} max={max_freq:d} cpu_id={d}"},
    {"clock_set_rate clock_enable clock_disable power_domain_target", "name={s} state={d} cpu_id={d}"},
    {"clock_set_rate clock_enable clock_disable power_domain_target", "{name:s} state={d} cpu_id={d}"},
    {"clk_set_rate clk_set_rate_complete", "{name:w} {rate:d}"},
    {"clk_enable clk_disable clk_prepare clk_unprepare", "name={s}"},
    {"clk_enable clk_disable clk_prepare clk_unprepare", "{name:s}"},
    {"suspend_resume", "{action:s}[{val:d}] {start:end|begin}"},
    {"thermal_temperature", "thermal_zone={s} id={d} temp_prev={d} temp={d}"},
    {"cdev_update", "type={s} target={d}"},

    {RSS_STATS,
     "mm_id={d} curr={d} type={member:MM_FILEPAGES|MM_ANONPAGES|MM_SWAPENTS|MM_SHMEMPAGES} size={d}B"},
    {RSS_STATS, "mm_id={d} curr={d} member={d} size={d}B"},
    {RSS_STATS, "member={d} size={d}B"},

    {BLOCK_REQUESTS, "{dev:v} {rwbs:w} {bytes:d} ({cmd:s}) {sector:d} + {nr_sector:d} [{comm:s}]"},
    {BLOCK_REQUESTS, "{dev:v} {rwbs:w} {bytes:d} ({cmd:s}) {sector:d} + {nr_sector:d} {ioprio:w} [{comm:s}]"},
    {BLOCK_ENDS, "{dev:v} {rwbs:w} ({cmd:s}) {sector:d} + {nr_sector:d} [{error:d}]"},
    {BLOCK_ENDS, "{dev:v} {rwbs:w} ({cmd:s}) {sector:d} + {nr_sector:d} {ioprio:w} [{error:d}]"},
    {BLOCK_BIOS, "{dev:v} {rwbs:w} {sector:d} + {nr_sector:d} [{comm:s}]"},
    {"block_bio_complete", "{dev:v} {rwbs:w} {sector:d} + {nr_sector:d} [{error:d}]"},

    {"net_dev_xmit", "dev={name:w} skbaddr={x} len={d} rc={d}"},
    {"net_dev_queue netif_receive_skb netif_rx", "dev={name:w} skbaddr={x} len={d}"},

    {"binder_transaction", "transaction={debug_id:d} dest_node={target_node:d} dest_proc={to_proc:d} "
                           "dest_thread={to_thread:d} reply={d} flags={d} code={d}"},
    {"binder_transaction_received binder_transaction_alloc_buf", "transaction={debug_id:d}"},
    {"binder_command binder_return", "cmd={d} {_}"},

    {"tracing_mark_write 0", "{buf:s}"},
    {"print bprint bputs", "ip={w} buf={s}"},
    {"print bprint bputs", "{ip:s}: {buf:s}"},
    {"print bprint bputs", "{buf:s}"},
    {"function", "{ip:w} <-- {parent_ip:s}"},
    {"function", "{ip:w} <-{parent_ip:s}"},
};

static bool lists(const char *events, struct bytes event)
{
    for (struct bytes rest = bytes_of_text(events); rest.size > 0;)
        if (bytes_equal(scan_until(&rest, ' '), event))
            return true;
    return false;
}

const struct printed_form *printed_form_next(struct bytes event, size_t *position)
{
    while (*position < COUNT_OF(forms)) {
        const struct printed_form *form = &forms[(*position)++];
        if (lists(form->events, event))
            return form;
    }
    return NULL;
}
