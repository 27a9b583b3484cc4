#include "tests/viewer/samples.h"

#define UI(time) "ui-10 (10) [000] .... 100." time ": "
#define DISK(time) "disk-11 (10) [001] .... 100." time ": "
#define BATCH(time) "batch-5 (5) [001] .... 100." time ": "
#define KWORKER(time) "kworker/0:1-3 (3) [000] .... 100." time ": "
#define IDLE(cpu, time) "<idle>-0 (-----) [00" cpu "] .... 100." time ": "
#define SWITCH(from, from_id, state, to, to_id)                                             \
    "sched_switch: prev_comm=" from " prev_pid=" from_id " prev_prio=120 prev_state=" state \
    " ==> next_comm=" to " next_pid=" to_id " next_prio=120\n"
#define WAKE(name, id) "sched_waking: comm=" name " pid=" id " prio=120 target_cpu=000\n"
#define MARK(text) "tracing_mark_write: " text "\n"

/* clang-format off */
const char kernel_sample[] =
    "# tracer: nop\n"
    IDLE("0", "000000") SWITCH("swapper/0", "0", "R", "ui", "10")
    IDLE("1", "000000") SWITCH("swapper/1", "0", "R", "disk", "11")
    DISK("000500") SWITCH("disk", "11", "D", "batch", "5")
    UI("001000") MARK("B|10|frame")
    UI("001500") MARK("B|10|load")
    UI("001600") MARK("C|10|queue|4")
    UI("002000") SWITCH("ui", "10", "S", "kworker/0:1", "3")
    KWORKER("002500") WAKE("disk", "11")
    KWORKER("002600") SWITCH("kworker/0:1", "3", "I", "swapper/0", "0")
    IDLE("0", "002600") "cpu_idle: state=1 cpu_id=0\n"
    BATCH("003500") SWITCH("batch", "5", "R+", "disk", "11")
    DISK("004000") WAKE("ui", "10")
    DISK("004200") WAKE("sleeper", "99")
    DISK("004500") SWITCH("disk", "11", "S", "batch", "5")
    IDLE("0", "005000") "cpu_idle: state=4294967295 cpu_id=0\n"
    IDLE("0", "005000") SWITCH("swapper/0", "0", "R", "ui", "10")
    UI("005500") MARK("E|10")
    UI("005600") MARK("C|10|queue|1")
    UI("006000") MARK("E|10")
    UI("007000") MARK("B|10|frame")
    UI("008000") MARK("E|10")
    UI("009000") SWITCH("ui", "10", "S", "swapper/0", "0")
    BATCH("010000") SWITCH("batch", "5", "S", "swapper/1", "0");

#define SLICE(tid, ts, dur, name) "{'ph':'X','pid':1,'tid':" #tid ",'ts':" #ts ",'dur':" #dur ",'name':'" name "'},"
#define NAME(tid, kind, name) "{'ph':'M','pid':1,'tid':" #tid ",'name':'" kind "_name','args':{'name':'" name "'}},"

const char json_sample[] = "["
    NAME(1, "process", "/usr/bin/shop") NAME(1, "thread", "main") NAME(2, "thread", "解码\\u001b[31m")
    SLICE(1, 0, 60, "d0") SLICE(1, 1, 58, "d1") SLICE(1, 2, 56, "d2") SLICE(1, 3, 54, "d3") SLICE(1, 4, 52, "d4")
    SLICE(1, 5, 50, "d5") SLICE(1, 6, 48, "d6") SLICE(1, 7, 46, "d7") SLICE(1, 8, 44, "d8") SLICE(1, 9, 42, "bottom")
    SLICE(1, 70, 10, "send") SLICE(2, 10, 30, "cafe\\u0301\\u001b]0;x\\u0007") SLICE(2, 50, 0.001, "blip")
    "{'ph':'X','pid':1,'tid':2,'ts':85,'dur':15,'name':'receive','args':{'url':'/cart/7'}},"
    "{'ph':'s','pid':1,'tid':1,'ts':75,'id':1,'name':'f','cat':'c'},"
    "{'ph':'f','pid':1,'tid':2,'ts':90,'id':1,'name':'f','cat':'c','bp':'e'},"
    "{'ph':'i','pid':1,'tid':2,'ts':60,'name':'tick'},"
    "{'ph':'C','pid':1,'ts':0,'name':'heap','args':{'size':20000}},"
    "{'ph':'C','pid':1,'ts':30,'name':'heap','args':{'size':90000}},"
    "{'ph':'C','pid':1,'ts':60,'name':'heap','args':{'size':50000}}]";
/* clang-format on */

struct screen *open_sample(void **state, const char *sample, int width, int height)
{
    char *text = memory_printf("%s", sample ? sample : "");

    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    close_sample(state);
    *state = sample ? screen_open_text(text, width, height) : screen_open_example(width, height);
    free(text);
    return *state;
}

int close_sample(void **state)
{
    if (*state)
        screen_close(*state);
    *state = NULL;
    return 0;
}

const struct selection *selection_of(struct screen *screen)
{
    return app_selection(screen_app(screen));
}

int line_of(struct screen *screen, const char *text)
{
    int y = 0;

    assert_screen_contains(screen, text);
    screen_find(screen, text, NULL, &y);
    return y;
}

const char *highlighted_label(struct screen *screen)
{
    for (int y = 1; y < screen_canvas(screen)->height; y++) {
        if (canvas_cell(screen_canvas(screen), 0, y)->style.background != COLOUR_DEFAULT)
            return screen_line(screen, y);
    }
    return "";
}
