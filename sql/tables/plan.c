#include "sql/tables/plan.h"

#include "sql/tables/filter.h"
#include "sql/tables/profile.h"
#include "sql/tables/totals.h"
#include "sql/virtual_table.h"

/* In SQLite's units, where reading one row of an ordinary table costs 3. */
#define COST_TO_START 4.0
#define COST_TO_SEARCH 6.0
#define COST_TO_DELIVER_ROW 3.0
#define COST_TO_SCAN_ROW 0.1
#define COST_TO_FETCH_ROW 0.6
#define COST_TO_SORT_ROW 1.0
#define COST_TO_ADD_UP_ROW 0.4
#define COST_FOR_SQLITE_TO_GROUP_ROW 30.0
/* Dearer, as it also gives up the chance to stop at a LIMIT. */
#define COST_FOR_SQLITE_TO_ORDER_ROW 100.0

/* The share of rows taken to pass a condition whose value is not known yet. */
#define SHARE_PAST_BOUND 0.25
#define SHARE_BETWEEN_TIMES 0.001
#define SHARE_MATCHING 0.1
#define VALUES_IN_LIST 10.0
/* With a fixed value that more rows than this have, an index is no quicker than a scan. */
#define SHARE_WORTH_INDEX 0.125

/* Totals are worth having if they leave at most this share of the rows. */
#define SHARE_WORTH_TOTALS 0.125

struct candidate {
    int constraint;
    struct field *field;
    int op;
    sqlite3_value *constant; /* NULL unless the value is a literal */
    double share;            /* of the rows, that pass */
};

struct candidates {
    struct candidate all[PLAN_MAX_CONDITIONS];
    size_t count;
};

static bool takes_no_value(int op)
{
    return op == SQLITE_INDEX_CONSTRAINT_ISNULL || op == SQLITE_INDEX_CONSTRAINT_ISNOTNULL;
}

static bool is_equality(int op)
{
    return op == SQLITE_INDEX_CONSTRAINT_EQ || op == SQLITE_INDEX_CONSTRAINT_IS;
}

static bool is_bound(int op)
{
    return op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE ||
           op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE;
}

static bool is_constant(const struct candidate *candidate)
{
    return candidate->constant || takes_no_value(candidate->op);
}

static bool has_literal_text(const struct candidate *candidate)
{
    return candidate->constant && sqlite3_value_type(candidate->constant) == SQLITE_TEXT;
}

/* Whether the filter passes just the rows that SQLite would, whatever value comes. */
static bool is_exact(const struct candidate *candidate)
{
    const int op = candidate->op;

    if (takes_no_value(op))
        return true;
    if (candidate->field->kind == COLUMN_REAL)
        return !is_bound(op);
    /* The collation of != is not reported, and a pragma can change LIKE. */
    if (candidate->field->kind == COLUMN_TEXT)
        return has_literal_text(candidate) &&
               (is_equality(op) || is_bound(op) || op == SQLITE_INDEX_CONSTRAINT_GLOB);
    return true;
}

static double measure_share(const struct candidate *candidate)
{
    uint32_t rows[SAMPLE_ROWS];
    const uint32_t sampled = sample_rows(candidate->field->rows, rows);
    struct filter filter;

    filter_init(&filter, candidate->field, candidate->op, candidate->constant);
    const uint32_t passed = filter_keep(&filter, rows, sampled);
    filter_free(&filter);
    return MAX_OF(passed, 0.25) / MAX_OF(sampled, 1);
}

static double estimate_share(const struct candidate *candidate)
{
    const int op = candidate->op;
    const bool is_lookup = is_equality(op) || op == OPERATOR_IN;

    if (is_constant(candidate) && !(is_lookup && candidate->field->kind == COLUMN_ROW))
        return measure_share(candidate);
    if (is_lookup) {
        const double rows = field_profile(candidate->field)->rows_per_value;
        return MIN_OF(rows * (op == OPERATOR_IN ? VALUES_IN_LIST : 1) / MAX_OF(candidate->field->rows, 1), 1);
    }
    return is_bound(op) ? SHARE_PAST_BOUND : op == SQLITE_INDEX_CONSTRAINT_NE ? 1 : SHARE_MATCHING;
}

static bool is_field(const struct sql_table *table, int column)
{
    return column >= 0 && (size_t)column < table->field_count;
}

/* False if the constraint is left to SQLite. */
static bool consider(const struct sql_table *table, sqlite3_index_info *info, int i,
                     struct candidate *candidate)
{
    const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];

    if (!constraint->usable || !is_field(table, constraint->iColumn))
        return false;
    *candidate = (struct candidate){.constraint = i,
                                    .field = table->fields[constraint->iColumn].original,
                                    .op = sqlite3_vtab_in(info, i, -1) ? OPERATOR_IN : constraint->op};
    if (!filter_supports(candidate->field, candidate->op))
        return false;
    if (candidate->op != OPERATOR_IN && sqlite3_vtab_rhs_value(info, i, &candidate->constant) != SQLITE_OK)
        candidate->constant = NULL;
    /* Text is compared as bytes here. Against a column of numbers SQLite may compare it as a number. */
    if (candidate->field->kind == COLUMN_TEXT &&
        (sqlite3_stricmp(sqlite3_vtab_collation(info, i), "BINARY") != 0 ||
         (is_bound(candidate->op) && !has_literal_text(candidate))))
        return false;
    candidate->share = estimate_share(candidate);
    return true;
}

static void gather_candidates(const struct sql_table *table, sqlite3_index_info *info,
                              struct candidates *found)
{
    struct candidate candidate;

    found->count = 0;
    for (int i = 0; i < info->nConstraint && found->count < PLAN_MAX_CONDITIONS; i++) {
        if (!consider(table, info, i, &candidate))
            continue;
        size_t place = found->count++;

        for (; place && found->all[place - 1].share > candidate.share; place--)
            found->all[place] = found->all[place - 1];
        found->all[place] = candidate;
    }
}

static bool names_one_row(const struct candidate *candidate)
{
    return candidate->field->kind == COLUMN_ROW && is_equality(candidate->op);
}

/* A join's key comes before a fixed value, as fixed values can be dealt with once for all calls. */
static uint8_t choose_key(const struct candidates *found)
{
    uint8_t fixed = PLAN_NO_KEY;

    for (uint8_t i = 0; i < found->count; i++)
        if (names_one_row(&found->all[i]))
            return i;
    for (uint8_t i = 0; i < found->count; i++) {
        const struct candidate *candidate = &found->all[i];

        if (!is_equality(candidate->op) && candidate->op != OPERATOR_IN)
            continue;
        if (!is_constant(candidate))
            return i;
        if (fixed == PLAN_NO_KEY && candidate->share <= SHARE_WORTH_INDEX)
            fixed = i;
    }
    return fixed;
}

static bool has_one_value(const struct candidates *found, const struct field *field)
{
    for (size_t i = 0; i < found->count; i++)
        if (found->all[i].field == field && is_equality(found->all[i].op) && is_exact(&found->all[i]))
            return true;
    return false;
}

static void consider_distinct(const struct sql_table *table, struct plan *plan)
{
    uint64_t fields = 0;

    for (size_t i = 0; i < plan->order_count; i++)
        fields |= (uint64_t)1 << plan->order[i].field;
    if (totals_can_group_by(table, fields, false) &&
        estimate_groups(table, fields) <= table->rows * SHARE_WORTH_TOTALS) {
        plan->order_kind = ORDER_DISTINCT;
        plan->group_fields = fields;
    }
}

static bool choose_order(const struct sql_table *table, sqlite3_index_info *info,
                         const struct candidates *found, struct plan *plan)
{
    uint64_t ordered_columns = 0;

    if (plan->has_totals || !info->nOrderBy || info->nOrderBy > SORT_MAX_KEYS)
        return false;
    for (int i = 0; i < info->nOrderBy; i++)
        if (!is_field(table, info->aOrderBy[i].iColumn))
            return false;
    for (int i = 0; i < info->nOrderBy && !plan->is_one_row; i++) {
        const struct field *field = table->fields[info->aOrderBy[i].iColumn].original;

        ordered_columns |= (uint64_t)1 << info->aOrderBy[i].iColumn;
        if (!has_one_value(found, field))
            plan->order[plan->order_count++] =
                (struct order_term){(uint8_t)(field - table->fields), info->aOrderBy[i].desc};
        if (field->kind == COLUMN_ROW)
            break;
    }
    const int purpose = sqlite3_vtab_distinct(info);

    plan->order_kind = purpose == 0 ? ORDER_ROWS : ORDER_GROUPS;
    if (purpose >= 2 && !(info->colUsed & ~ordered_columns))
        consider_distinct(table, plan);
    return true;
}

/* Whether this is an alias whose only use is in conditions, and the filters see to all of those. */
static bool is_only_filtered(const struct sql_table *table, const sqlite3_index_info *info, int column)
{
    bool has_condition = false;

    for (int i = 0; i < info->nConstraint; i++) {
        if (info->aConstraint[i].iColumn != column)
            continue;
        if (!info->aConstraintUsage[i].omit)
            return false;
        has_condition = true;
    }
    return has_condition && table->fields[column].is_for_conditions;
}

/* Has xFilter get the value that a column is set equal to, `place` after those of the conditions. */
static bool take_setting(const struct sql_table *table, sqlite3_index_info *info, const struct plan *plan,
                         enum total_column column, int place)
{
    const int found = virtual_table_find_equality(info, (int)(table->field_count + column), NULL);

    if (found >= 0)
        info->aConstraintUsage[found].argvIndex = plan->condition_count + place + 1;
    return found >= 0;
}

static uint64_t bits_from_to(enum total_column first, enum total_column last)
{
    return (UINT64_C(2) << last) - (UINT64_C(1) << first);
}

/* False if totals are asked for and cannot be had. */
static bool choose_totals(const struct sql_table *table, sqlite3_index_info *info, struct plan *plan)
{
    const uint64_t totals = info->colUsed >> table->field_count & bits_from_to(TOTAL_ROWS, TOTAL_COLUMNS - 1);

    plan->has_totals = totals != 0;
    plan->totals_measure = table->measure && totals & bits_from_to(TOTAL_VALUES, TOTAL_MAX);
    plan->groups_by_arg = totals & bits_from_to(TOTAL_ARG_SET_ID, TOTAL_ARG_KEY);
    plan->groups_by_bucket = totals & bits_from_to(TOTAL_BUCKET_TS, TOTAL_BUCKET_ORIGIN);
    for (int i = 0; plan->has_totals && is_field(table, i); i++)
        if (info->colUsed >> i & 1 && !is_only_filtered(table, info, i))
            plan->group_fields |= (uint64_t)1 << (table->fields[i].original - table->fields);
    if (!totals_can_group_by(table, plan->group_fields, plan->groups_by_arg || plan->groups_by_bucket))
        return false;
    if (plan->groups_by_bucket)
        return table->start_time && !plan->groups_by_arg &&
               take_setting(table, info, plan, TOTAL_BUCKET_SIZE, 0) &&
               take_setting(table, info, plan, TOTAL_BUCKET_ORIGIN, 1);
    return !plan->groups_by_arg || (table->arg_set_id && take_setting(table, info, plan, TOTAL_ARG_KEY, 0));
}

/* `groups` is how many there would be without conditions, if the plan has totals. */
static void estimate_cost(const struct sql_table *table, const struct candidates *found,
                          const struct plan *plan, double groups, sqlite3_index_info *info)
{
    double delivered = table->rows;
    double visited = table->rows;
    unsigned open_time_bounds = 0;
    bool searches = false;
    bool is_inner_loop = false;

    for (size_t i = 0; i < found->count; i++) {
        const struct candidate *candidate = &found->all[i];
        const struct field *field = candidate->field;
        const bool bounds_rows =
            is_bound(candidate->op) && (field->is_start_time || field->kind == COLUMN_ROW);
        double share = candidate->share;

        if (bounds_rows && !is_constant(candidate) && ++open_time_bounds == 2)
            share = SHARE_BETWEEN_TIMES / SHARE_PAST_BOUND;
        delivered *= share;
        groups *= is_constant(candidate) ? 1 : share;
        is_inner_loop |= !is_constant(candidate) && candidate->op != OPERATOR_IN;
        if (bounds_rows || (i == plan->key && (!is_constant(candidate) || field->kind == COLUMN_ROW))) {
            visited *= share;
            searches |= field->kind != COLUMN_ROW;
        }
    }
    const bool by_index = plan->key != PLAN_NO_KEY && !is_constant(&found->all[plan->key]);
    const bool sorts = plan->order_count && table->fields[plan->order[0].field].kind != COLUMN_ROW;

    double cost = COST_TO_START + searches * COST_TO_SEARCH +
                  visited * (by_index ? COST_TO_FETCH_ROW : COST_TO_SCAN_ROW);

    if (plan->has_totals) {
        cost += delivered * COST_TO_ADD_UP_ROW;
        delivered = MIN_OF(delivered, MAX_OF(groups, 1));
    }
    /* Only the outermost loop can give the order, and SQLite forgets to count the sorting that any other
     * needs. */
    if (is_inner_loop && info->orderByConsumed)
        cost += delivered * (plan->order_kind == ORDER_ROWS ? COST_FOR_SQLITE_TO_ORDER_ROW
                                                            : COST_FOR_SQLITE_TO_GROUP_ROW);
    info->estimatedRows = (sqlite3_int64)MAX_OF(delivered, 1);
    info->estimatedCost = cost + delivered * (COST_TO_DELIVER_ROW + sorts * COST_TO_SORT_ROW);
    if (plan->is_one_row)
        info->idxFlags = SQLITE_INDEX_SCAN_UNIQUE;
}

static const char *operator_name(int op)
{
    static const char *const names[] = {
        [OPERATOR_IN] = " IN",
        [SQLITE_INDEX_CONSTRAINT_EQ] = "=",
        [SQLITE_INDEX_CONSTRAINT_NE] = "!=",
        [SQLITE_INDEX_CONSTRAINT_LT] = "<",
        [SQLITE_INDEX_CONSTRAINT_LE] = "<=",
        [SQLITE_INDEX_CONSTRAINT_GT] = ">",
        [SQLITE_INDEX_CONSTRAINT_GE] = ">=",
        [SQLITE_INDEX_CONSTRAINT_IS] = " IS",
        [SQLITE_INDEX_CONSTRAINT_ISNULL] = " IS NULL",
        [SQLITE_INDEX_CONSTRAINT_ISNOTNULL] = " IS NOT NULL",
        [SQLITE_INDEX_CONSTRAINT_LIKE] = " LIKE",
        [SQLITE_INDEX_CONSTRAINT_GLOB] = " GLOB",
        [SQLITE_INDEX_CONSTRAINT_REGEXP] = " REGEXP",
    };

    return names[op];
}

static char *describe(const struct sql_table *table, const struct plan *plan)
{
    sqlite3_str *text = sqlite3_str_new(NULL);

    sqlite3_str_appendall(text, plan->condition_count ? "" : "all");
    for (size_t i = 0; i < plan->condition_count; i++)
        sqlite3_str_appendf(text, "%s%s%s", i ? ", " : "", table->fields[plan->conditions[i].field].name,
                            operator_name(plan->conditions[i].op));
    for (size_t i = 0; i < plan->order_count; i++)
        sqlite3_str_appendf(text, "%s%s%s", i ? ", " : " ORDER BY ", table->fields[plan->order[i].field].name,
                            plan->order[i].descending ? " DESC" : "");
    sqlite3_str_appendall(text, plan->has_totals ? " TOTALS" : "");
    return memory_checked(sqlite3_str_finish(text));
}

enum plan_outcome plan_choose(const struct sql_table *table, sqlite3_index_info *info, struct plan *plan)
{
    struct candidates found;

    gather_candidates(table, info, &found);
    *plan = (struct plan){.condition_count = (uint8_t)found.count, .key = choose_key(&found)};
    plan->is_one_row = plan->key != PLAN_NO_KEY && names_one_row(&found.all[plan->key]);
    for (size_t i = 0; i < found.count; i++) {
        const struct candidate *candidate = &found.all[i];

        plan->conditions[i] = (struct condition){(uint8_t)(candidate->field - table->fields),
                                                 (uint8_t)candidate->op, is_constant(candidate)};
        info->aConstraintUsage[candidate->constraint].argvIndex = (int)i + 1;
        info->aConstraintUsage[candidate->constraint].omit = is_exact(candidate);
        if (candidate->op == OPERATOR_IN)
            sqlite3_vtab_in(info, candidate->constraint, true);
    }
    if (!choose_totals(table, info, plan))
        return PLAN_IMPOSSIBLE;
    const double groups = plan->has_totals ? estimate_groups(table, plan->group_fields) : 0;

    info->orderByConsumed = choose_order(table, info, &found, plan);
    estimate_cost(table, &found, plan, groups, info);
    info->idxStr = describe(table, plan);
    info->needToFreeIdxStr = true;
    return groups > table->rows * SHARE_WORTH_TOTALS ? PLAN_FUTILE : PLAN_GOOD;
}
